#include "tracking/validity/validity.hpp"

namespace wherry::detail {
namespace {

void add_joining(Patches& patches, Patch patch) {
  detail::add_joining(patches, std::move(patch),
                      [](const Patch& a, const Patch& b) -> std::optional<Patch> {
                        const auto both = a.state == b.state ? united(a.box, b.box) : std::nullopt;
                        if (!both) return std::nullopt;
                        return Patch{*both, a.state};
                      });
}

/// Joining in pairs cannot undo a pinwheel, so this looks for a whole box of one state.
void join_within(Patches& patches, const Box& box) {
  const auto is_inside = [&](const Patch& patch) { return box.contains(patch.box); };
  const auto first = std::find_if(patches.begin(), patches.end(), is_inside);
  std::int64_t volume = 0;
  for (auto patch = first; patch != patches.end(); ++patch) {
    if (is_inside(*patch) && patch->state == first->state) volume += patch->box.volume();
  }
  if (volume != box.volume()) return;
  Patch whole{box, first->state};
  patches.erase(std::remove_if(first, patches.end(), is_inside), patches.end());
  add_joining(patches, std::move(whole));
}

}  // namespace

Patches Validity::stale(const Boxes& boxes, Side side) const {
  Patches found;
  for (const Patch& patch : patches_) {
    if (patch.state.is_current_on(side)) continue;
    for (const Box& box : boxes) {
      if (patch.box.meets(box)) found.push_back({intersection(patch.box, box), patch.state});
    }
  }
  return found;
}

void Validity::rebuild(Patches kept, const Patches& cut, const Box& changed) {
  for (const Patch& patch : cut) add_joining(kept, patch);
  join_within(kept, changed);
  join_within(kept, whole_);
  patches_ = std::move(kept);
}

void Validity::forget_writers() {
  static const WriterRef several =
      std::make_shared<const Writer>(Writer{"written in many parts, by several calls"});
  Patches alike = patches_;
  for (Patch& patch : alike) {
    const auto differs = [&](const Patch& other) {
      return other.state.sides == patch.state.sides && !other.state.is_zero() &&
             other.state.writer != patch.state.writer;
    };
    if (!patch.state.is_zero() && std::any_of(patches_.begin(), patches_.end(), differs)) {
      patch.state.writer = several;
    }
  }
  rebuild({}, alike, whole_);
}

}  // namespace wherry::detail
