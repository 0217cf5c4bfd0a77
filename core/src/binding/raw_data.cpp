#include "binding/raw_data.hpp"

#include <algorithm>
#include <cstring>

#include "binding/messages.hpp"
#include "device/runtime.hpp"
#include "tracking/sources/view_allocation.hpp"
#include "transfer/geometry.hpp"

namespace wherry::detail {
namespace {

/// Borrowed host memory that `emulated` takes for its own.
class UsedInPlace final : public Source {
 public:
  explicit UsedInPlace(Source& original)
      : Source("an unnamed View",
               [&](Region& region) {
                 region = original.shape();
                 region.memory = Memory::emulated;
               }),
        original_(share_or_empty(&original, 0, 0)) {}

  std::string label() const override { return original_->label(); }
  ViewAllocation* allocation() override { return original_->allocation(); }

 private:
  SourceRef original_;
};

/// Whether `test` holds for any word that could be a pointer, and is no part of a slot's handle.
template <class Test>
bool any_pointer(const FunctorBytes& functor, const SlotList& slots, const Test& test) {
  const auto* const first = static_cast<const std::byte*>(functor.object);
  for (std::size_t offset = 0; offset + sizeof(void*) <= functor.size; offset += sizeof(void*)) {
    const auto is_here = [&](const Slot& slot) {
      const std::size_t bytes =
          slot.demand->home != Home::none ? sizeof(ViewHandle) : sizeof(Handle);
      return reinterpret_cast<std::uintptr_t>(first + offset) -
                 reinterpret_cast<std::uintptr_t>(slot.handle) <
             bytes;
    };
    const std::byte* pointer = nullptr;
    std::memcpy(static_cast<void*>(&pointer), first + offset, sizeof pointer);
    if (could_be_an_address(pointer) && std::none_of(slots.begin(), slots.end(), is_here) &&
        test(pointer))
      return true;
  }
  return false;
}

/// Counts as part of the kernel, or a View that is copied here would think itself in one of
/// Kokkos's.
std::vector<KokkosAllocation> raw_views_of(const Label& user, const FunctorBytes& functor) {
  enter_kernel(user, false);
  const auto leave = [](const Label* /*user*/) { leave_kernel(); };
  const std::unique_ptr<const Label, decltype(leave)> inside(&user, leave);
  return allocations_in(functor);
}

}  // namespace

bool points_to_the_device(const FunctorBytes& functor, const SlotList& slots) {
  return has_device && any_pointer(functor, slots, [](const std::byte* pointer) {
           return locate(pointer) != Memory::host;
         });
}

void review_raw_data(const Label& user, const FunctorBytes& functor, SlotList& slots) {
  const std::vector<KokkosAllocation> raw = raw_views_of(user, functor);
  if (!raw.empty()) report_raw_views(user, raw);
  for (Slot& slot : slots) {
    const Region& region = slot.source->shape();
    if (!slot.source->is_plain() || region.memory != Memory::host || region.size() == 0) continue;
    const auto has_it = [&](const KokkosAllocation& view) {
      return overlap(region, {view.start, Memory::host, 1, 1, {view.bytes}, {1}});
    };
    const auto is_in_it = [&](const std::byte* pointer) {
      return std::less_equal<const void*>{}(region.data, pointer) &&
             std::less<const void*>{}(pointer, region.data + region.span());
    };
    const ViewAllocation* const view = slot.source->allocation();
    if (std::none_of(raw.begin(), raw.end(), has_it) &&
        (view == nullptr || !(view->kind.follows || any_pointer(functor, slots, is_in_it))))
      continue;
    Source* const original = std::exchange(slot.source, new UsedInPlace(*slot.source));
    if (std::exchange(slot.owns_source, true)) original->drop_owner();
  }
}

}  // namespace wherry::detail
