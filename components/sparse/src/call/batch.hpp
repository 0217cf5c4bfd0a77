#pragma once

#include <array>
#include <optional>

#include "call/call.hpp"
#include "kernels/job.hpp"

namespace wherry::detail::sparse {

/// The region as (members, elements, columns).
Region as_batch(const Region& region);

/// The rows of a batch, of which a single one is shared.
Rows rows_of(const Region& batch);

/// Brings the arrays of one call within reach of its kernels, in chunks where they are not.
class Batch {
 public:
  static constexpr int most_arrays = 4;

  struct Chunk {
    std::int64_t first;
    int count;
    std::array<Rows, most_arrays> rows;  // by the numbers that `add` gave
  };

  /// The kernels will need `reserved` bytes for their tables.
  Batch(const Call& call, Scalar scalar, std::int64_t members, std::int64_t reserved);

  /// Returns the array's number. An input with `needs_copy` is read as it was before the call.
  int add(const Argument& argument, Access access, bool needs_copy = false);

  /// `start` queues a chunk's work, and `settle` completes it. The next chunk goes in between the
  /// two, and a settled one comes back while the next is at work. All is done on return.
  void run(const std::function<void(const Chunk&)>& start,
           const std::function<void(const Chunk&)>& settle);

 private:
  struct Operand {
    const Argument* argument;
    Access access;
    bool is_staged;
    bool stays_home = false;  // tracked, and too large for the device
    int number = 0;           // in the lease
    Region region{};
    std::int64_t offset = 0;  // in a slot
  };

  Operand* begin() { return operands_.data(); }
  Operand* end() { return operands_.data() + count_; }
  bool is_shared(const Operand& operand) const { return operand.region.extents[0] < members_; }

  void lease(std::int64_t room);
  void find_obstacles();
  void take_slots();
  std::int64_t lay_out_slot();
  Chunk chunk(std::int64_t number);
  Region staged(const Operand& operand, std::int64_t number) const;
  void cross(std::int64_t number, bool inward);

  const Call& call_;
  Scalar scalar_;
  std::int64_t members_;
  std::int64_t room_;
  std::array<Operand, most_arrays> operands_{};
  int count_ = 0;
  std::optional<Lease> lease_;
  std::int64_t chunk_members_;
  std::array<std::optional<ScopedBuffer>, 2> slots_;
};

}  // namespace wherry::detail::sparse
