#pragma once

#include <algorithm>
#include <wherry/space/detail/queue.hpp>

#include "tracking/validity/box.hpp"
#include "tracking/validity/writer.hpp"

namespace wherry::detail {

/// Where some elements are current.
struct State {
  unsigned sides = 0;
  WriterRef writer;  // null for zeros that nobody wrote, which any side can make for itself

  static unsigned bit(Side side) { return 1U << static_cast<int>(side); }
  bool is_current_on(Side side) const { return (sides & bit(side)) != 0; }
  bool is_zero() const { return writer == nullptr; }
  bool operator==(const State& other) const {
    return sides == other.sides && writer == other.writer;
  }
};

struct Patch {
  Box box;
  State state;
};
using Patches = std::vector<Patch>;

/// Leaves out zeros, which need no copy.
inline std::int64_t elements_to_copy(const Patches& patches) {
  std::int64_t elements = 0;
  for (const Patch& patch : patches) {
    if (!patch.state.is_zero()) elements += patch.box.volume();
  }
  return elements;
}

/// The state of every element of an array, as disjoint boxes. It is exact: no box is rounded up.
class Validity {
 public:
  Validity(const Box& whole, const State& state) : whole_(whole), patches_{{whole, state}} {}

  /// `patches` must make up `whole`.
  Validity(const Box& whole, Patches patches) : whole_(whole), patches_(std::move(patches)) {}

  const Patches& patches() const { return patches_; }

  /// The state that all elements share, or null.
  const State* uniform() const { return patches_.size() == 1 ? &patches_.front().state : nullptr; }

  /// The parts of `boxes` that are not current on that side.
  Patches stale(const Boxes& boxes, Side side) const;

  /// Gives the elements of `box` the state `change(state)`. Changes nothing if it throws.
  template <class Change>
  void update(const Box& box, const Change& change) {
    if (patches_.size() == 1 && box == whole_) {
      patches_.front().state = change(patches_.front().state);
      return;
    }
    const auto changes = [&](const Patch& patch) {
      return patch.box.meets(box) && !(change(patch.state) == patch.state);
    };
    if (std::none_of(patches_.begin(), patches_.end(), changes)) return;
    Patches kept;
    Patches cut;
    for (const Patch& patch : patches_) {
      if (!changes(patch)) {
        kept.push_back(patch);
        continue;
      }
      cut.push_back({intersection(patch.box, box), change(patch.state)});
      for (const Box& rest : without(patch.box, box)) cut.push_back({rest, patch.state});
    }
    rebuild(std::move(kept), cut, box);
  }

  /// Joins neighbours that differ only in who wrote them.
  void forget_writers();

 private:
  void rebuild(Patches kept, const Patches& cut, const Box& changed);

  Box whole_;
  Patches patches_;
};

}  // namespace wherry::detail
