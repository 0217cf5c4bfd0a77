#include "tracking/sources/view_allocation.hpp"

#include <map>

#include "tracking/storage.hpp"

namespace wherry::detail {
namespace {

constexpr const char* unnamed_view = "an unnamed View";

/// The tracked allocations in host memory, by their start.
struct HostViews {
  std::mutex mutex;
  std::map<std::uintptr_t, ViewAllocation*> by_start;
};

HostViews& host_views() {
  static auto* const all = new HostViews;  // never destroyed: a static View may need it
  return *all;
}

/// A subview, for the length of a call or the life of an accessor.
template <class Base>
class PartOfView : public Base {
 public:
  template <class... Arguments>
  explicit PartOfView(ViewAllocation& whole, const Arguments&... arguments)
      : Base(arguments...), share_(&whole) {
    whole.add_owner();
  }

  std::string label() const override { return share_->label(); }
  ViewAllocation* allocation() override { return share_->allocation(); }

 private:
  SourceRef share_;
};

class TrackedPart final : public PartOfView<ArraySource> {
 public:
  TrackedPart(ViewAllocation& whole, const Part& part)
      : PartOfView(whole, whole, part, true, unnamed_view) {}

  void locate(Claim& claim) const override {
    if (shape().size() > 0) whole_.locate(claim);
    const Region whole = claim.part.shape;
    claim.part = {offset_, shape()};
    if (shape().size() == 0 || claim.storage != nullptr) return;
    claim.part.shape.data = whole.data + offset_;
    claim.part.shape.memory = whole.memory;
  }
};

}  // namespace

const Source* const always_on_host = [] {
  alignas(ViewAllocation) static std::byte room[sizeof(ViewAllocation)];  // never destroyed
  return ::new (room) ViewAllocation("", {Memory::host, false}, nullptr);
}();

ViewAllocation::ViewAllocation(std::string label, const Region& shape, ViewKind given, Block block)
    : ArraySource(shape, unnamed_view),
      kind(given),
      label_(std::move(label)),
      block_(std::move(block)) {
  if (shape.size() == 0) return;
  storage_ = std::make_shared<Storage>(*this, shape);
  if (block_.start != nullptr) {
    const std::lock_guard lock(host_views().mutex);
    host_views().by_start.emplace(reinterpret_cast<std::uintptr_t>(block_.start), this);
  }
  storage_->tell_host_code(host_starts, block_.start);
}

ViewAllocation::ViewAllocation(std::string label, ViewKind given,
                               std::shared_ptr<const void> tracker)
    : ArraySource(Region{nullptr, given.memory, 1, 1, {0}, {1}}, unnamed_view),
      kind(given),
      label_(std::move(label)),
      // NOLINTNEXTLINE(performance-no-int-to-ptr): it is only ever added to
      block_{"", reinterpret_cast<std::byte*>(anywhere), 0, std::move(tracker)} {
  open_pinned();
}

void ViewAllocation::unlist() noexcept {
  if (storage_ == nullptr || kind.memory != Memory::host || is_pinned()) return;
  const std::lock_guard lock(host_views().mutex);
  host_views().by_start.erase(reinterpret_cast<std::uintptr_t>(block_.start));
}

ViewAllocation* ViewAllocation::around(const void* pointer) {
  const auto address = reinterpret_cast<std::uintptr_t>(pointer);
  const std::lock_guard lock(host_views().mutex);
  const auto after = host_views().by_start.upper_bound(address);
  if (after == host_views().by_start.begin()) return nullptr;
  const auto [start, view] = *std::prev(after);
  return address - start < static_cast<std::uintptr_t>(view->shape().span()) ? view : nullptr;
}

ViewAllocation::~ViewAllocation() {
  unlist();
  if (storage_ != nullptr) storage_->stop_telling_host_code(std::move(block_.tracker));
}

void ViewAllocation::locate(Claim& claim) const {
  claim.part = {0, shape()};
  if (is_pinned()) {
    claim.part.shape.data = block_.start;
    claim.part.shape.memory = kind.memory;
  } else if (storage_ != nullptr && storage_->is_lost()) {
    throw Error("the values of " + name() + " ended with an earlier Kokkos::finalize.");
  } else {
    claim.storage = storage_;
  }
}

std::byte* ViewAllocation::address(std::int64_t offset) const {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the start may be `anywhere`
  return reinterpret_cast<std::byte*>(reinterpret_cast<std::uintptr_t>(block_.start) + offset);
}

SourceRef ViewAllocation::part(std::int64_t offset, Region shape) {
  if (is_pinned()) {
    shape.data = address(offset);
    shape.memory = kind.memory;
    return SourceRef(new PartOfView<Source>(*this, shape, unnamed_view));
  }
  return SourceRef(new TrackedPart(*this, {offset, shape}));
}

bool ViewAllocation::belongs_on(Side side) const {
  if (kind.memory == Memory::device) return side != Side::host;
  return kind.follows || side == Side::host;
}

void ViewAllocation::pin(Block block) {
  unlist();
  if (block_.start == nullptr) block_ = std::move(block);
  open_pinned();
  if (storage_ != nullptr) storage_->retire_to_memory_of_its_own();
}

void ViewAllocation::open_pinned() {
  for (Address& start : host_starts)
    set_host_start(start, reaches(Side::host, kind.memory) ? block_.start : nullptr);
  is_pinned_.store(true, std::memory_order_release);
}

SourceRef part_of_view(const ViewHandle& handle, const Length* lengths, const Demand& demand) {
  ViewAllocation& whole = allocation_of(handle);
  bool is_whole =
      handle.offset == Length{} && demand.rank == whole.shape().rank && !whole.is_pinned();
  for (int d = 0; is_whole && d < demand.rank; ++d) {
    is_whole = lengths[d] == Length{whole.shape().extents[d]} &&
               lengths[demand.rank + d] == Length{whole.shape().strides[d]};
  }
  if (is_whole) return {};

  Region shape;
  shape.rank = demand.rank;
  shape.element_size = demand.element_size;
  for (int d = 0; d < demand.rank; ++d) {
    shape.extents[d] = static_cast<std::int64_t>(lengths[d]);
    shape.strides[d] = static_cast<std::int64_t>(lengths[demand.rank + d]);
  }
  return whole.part(static_cast<std::int64_t>(handle.offset), shape);
}

}  // namespace wherry::detail
