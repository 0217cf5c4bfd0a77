#pragma once

#include <functional>
#include <vector>
#include <wherry/memory/detail/slot_list.hpp>
#include <wherry/soa/detail/walk.hpp>

namespace wherry::detail {

class ChunkedTransfer;

/// An input or output of a map, without its type.
struct Operand {
  enum class Kind { array, scalar, indices, ignored };

  Kind kind;
  SourceRef source{};
  const Demand* demand = nullptr;
  std::int64_t count = 0;  // of indices
};

/// The shape of the results: that of the outputs, to which the inputs must broadcast, or else the
/// inputs' own. Throws a `ShapeError` that names every shape if there is none.
Region broadcast_shape(const Label& label, const Operand* operands, int inputs, int count,
                       int rank);

/// The compiled part of one map. The operands, inputs first, must outlive it.
class MapCall {
 public:
  MapCall(const Label& label, const Operand* operands, int inputs, int count, int rank);

  std::int64_t points() const { return shape_.size(); }

  /// Says that a scalar input points to this memory.
  void note_view(int input, const void* data);
  bool has_views() const { return has_views_; }

  /// Why the space cannot follow those pointers, or nothing.
  std::string refusal(Space space) const;

  /// Adds the arrays to a launch, as if they were accessors of its functor.
  void announce(SlotList& slots);

  /// Calls `kernel` for all points at once, or for one piece after another while the data streams.
  void run(ChunkedTransfer* stream, const std::function<void(const Walk&)>& kernel);

 private:
  struct Bound {
    Handle handle;
    Length lengths[2 * max_rank];
  };

  Region region_of(int number) const;

  const Operand* operands_;
  int inputs_;
  Region shape_;
  bool gathers_ = false;
  bool has_views_ = false;
  int input_out_of_reach_[side_count] = {};  // counted from 1
  std::vector<Bound> bound_;
};

}  // namespace wherry::detail
