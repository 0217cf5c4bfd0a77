// Which space a launch runs on.

#include "placement/placement.hpp"

#include <wherry/diagnostics/mismatch.hpp>
#include <wherry/launch/detail/launch.hpp>

#include "base/text.hpp"
#include "binding/raw_data.hpp"
#include "binding/selection.hpp"
#include "device/backend.hpp"
#include "device/runtime.hpp"
#include "placement/unfollowed.hpp"

namespace wherry::detail {
namespace {

std::string raw_view_cures(const Workunit& workunit, bool on_device) {
  // `explain` takes no space, and stands for a launch.
  const std::string function = workunit.function;
  return " Any of these fixes it:" +
         cure_table(
             {{"let Wherry move it", "hold the View as wherry::In, InOut or Overwrite"},
              {"fix the space",
               "wherry::" + (function == "explain" ? "parallel_for" : function) + "(Kokkos::" +
                   (on_device ? device_names.space : "DefaultHostExecutionSpace") + "{}, ...)"}});
}

const char* reason_for_tie(Tie tie) {
  return std::array{"",
                    "its Kokkos policy fixes the space",
                    "its functor's execution_space fixes the space",
                    "its functor's type of team member fixes the space",
                    "its policy's instance fixes the space",
                    "the size of its teams or their scratch memory fixes the space",
                    "a raw View or pointer in its functor fixes the space",
                    "its functor holds no data that Wherry can move",
                    "WHERRY_SINGLE_SPACE fixes the space"}
      .at(static_cast<int>(tie));
}

}  // namespace

Space Launch::place(const Space* where, RawViews raw_views, const KernelFacts& facts) {
  if (space_) return *space_;
  const bool is_named = where != nullptr && *where != Space::automatic;
  if (is_named && !is_built_in(*where)) require_built_in(*where, label().describe().c_str());
  if (!is_named && slots_.slot_count == 0)
    return space_.emplace(place_tied(where, kokkos_default_space(), Tie::no_data, false));

  const Space asked = where != nullptr ? *where : default_space();
  if (asked == Space::automatic) KernelTrace::note_obstacle("it is placed automatically");
  const bool has_raw_views = raw_views.on_host || raw_views.on_device;
  if (has_raw_views) require_raw_views_fit(asked, is_named, raw_views);
  if (has_raw_views || slots_.slot_count == 0) return space_.emplace(asked);
  return space_.emplace(Placement::place({label(), slots_, facts}, asked, placement_));
}

Explanation Launch::explain(RawViews raw_views, const KernelFacts& facts) const {
  if (slots_.slot_count == 0) {
    return {label().describe(),
            kokkos_default_space(),
            "its functor has no accessors, so it runs where Kokkos would run it",
            {}};
  }
  if (raw_views.on_host || raw_views.on_device)
    require_raw_views_fit(Space::automatic, false, raw_views);
  return Placement::preview({label(), slots_, facts});
}

void Launch::require_raw_views_fit(Space space, bool is_named, RawViews raw_views) const {
  const Side side = side_of(space);
  const bool device_is_lost = raw_views.on_device && side != Side::device;
  // On emulated, a host View would miss the writes that go to the accessors' separate buffers.
  const bool host_is_lost =
      raw_views.on_host && (slots_.slot_count > 0 ? side != Side::host : side == Side::device);
  if (space != Space::automatic && (device_is_lost || host_is_lost)) {
    refuse(std::string("runs on ") + space_name(space) + ", but its functor holds a raw View in " +
           memory_space_name(device_is_lost ? Side::device : Side::host) +
           ",\nand only accessors can be mirrored." + raw_view_cures(workunit_, device_is_lost));
  }
  if (!is_named) {
    refuse(std::string("would run on ") + space_name(space) +
           " or wherever the default space points, but its functor mixes accessors with a raw View "
           "in " +
           memory_space_name(raw_views.on_device ? Side::device : Side::host) +
           ",\nwhich cannot follow it there." + raw_view_cures(workunit_, raw_views.on_device));
  }
}

Space Launch::place_tied(const Space* where, Space fixed, Tie tie, bool may_emulate) {
  const bool is_named = where != nullptr && *where != Space::automatic;
  const Space asked = where != nullptr ? *where : default_space();
  if (asked == fixed) return fixed;
  if (may_emulate && asked == Space::emulated && side_of(fixed) == Side::host) {
    if (is_named || slots_.slot_count > 0) return asked;
    tie = Tie::no_data;
  }
  if (is_named) {
    refuse(std::string("was asked to run on ") + space_name(asked) + ", but " +
           reason_for_tie(tie) + " as " + space_name(fixed) +
           ". Drop one of the two, or make them agree.");
  }
  if (where == nullptr) note_unfollowed(label(), fixed, reason_for_tie(tie));
  return fixed;
}

Tie Launch::obstacle_to_following(Space asked, const KernelFacts& facts) const {
  if (slots_.slot_count == 0) return Tie::no_data;
  if (points_to_the_device(functor_, slots_)) return Tie::raw_data;
  Load load;
  const bool fits = facts.fit == nullptr || asked == Space::automatic || (*facts.fit)(asked, load);
  return fits ? Tie::none : Tie::team_size;
}

bool Launch::prepare_renamed(const RenamedFacts& renamed) {
  if (has_device && !has_stated_uses_ && !renamed.captures_foreign_view)
    leave_out_foreign_views(slots_, side_of(renamed.own));
  const Space asked = default_space();
  is_excused_ =
      renamed.names_space && asked == Space::emulated && side_of(renamed.own) == Side::host;
  // Automatic placement would have to move Views out of their own space.
  return asked == renamed.own ||
         (asked == Space::automatic && current_mismatch() != Mismatch::copy);
}

bool Launch::place_renamed(bool has_own_instance, const KernelFacts& facts, Space& space) {
  const Space own = space;
  const Tie tie = has_own_instance ? Tie::instance : obstacle_to_following(default_space(), facts);
  space = tie != Tie::none ? place_tied(nullptr, own, tie, true) : place(nullptr, {}, facts);
  return tie != Tie::none || space == own;
}

}  // namespace wherry::detail
