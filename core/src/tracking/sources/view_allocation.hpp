#pragma once

#include <wherry/memory/detail/view_handle.hpp>

#include "device/kokkos_memory.hpp"
#include "tracking/sources/array_source.hpp"

namespace wherry::detail {

/// What the copies and subviews of a `wherry::kokkos::View` share. It is tracked like an Array
/// until it is pinned, and is borrowed memory from then on.
class ViewAllocation final : public ArraySource {
 public:
  using Block = KokkosAllocation;

  /// Zeros. One in host memory comes with its block, so that its address there never changes.
  ViewAllocation(std::string label, const Region& shape, ViewKind given, Block block);

  /// Pinned from the start. It starts at `anywhere`.
  ViewAllocation(std::string label, ViewKind given, std::shared_ptr<const void> tracker);

  ~ViewAllocation() override;

  /// The one in host memory that has this address and is not pinned, or null.
  static ViewAllocation* around(const void* pointer);

  std::string label() const override { return label_; }
  bool is_allocated() const override { return true; }
  ViewAllocation* allocation() override { return this; }
  void locate(Claim& claim) const override;

  /// The elements that start so many bytes in.
  SourceRef part(std::int64_t offset, Region shape);

  /// Whether its data may be on that side without a mismatch.
  bool belongs_on(Side side) const;

  bool is_pinned() const { return is_pinned_.load(std::memory_order_acquire); }
  /// False for the one that all unmanaged Views share.
  bool is_owned() const { return storage_ != nullptr || block_.tracker != nullptr; }
  const Block& block() const { return block_; }
  std::byte* address(std::int64_t offset) const;

  /// The caller has claimed all of it for writing, and has put its values in the block.
  void pin(Block block);

  const ViewKind kind;
  std::atomic<bool> is_mirror{false};
  std::atomic<int> replacements{0};  // by a resize, in one of the Views that shared it

 private:
  void open_pinned();
  void unlist() noexcept;

  std::string label_;
  Block block_;
  std::atomic<bool> is_pinned_{false};
};

inline ViewAllocation& allocation_of(const ViewHandle& handle) {
  return static_cast<ViewAllocation&>(*handle.source);
}

}  // namespace wherry::detail
