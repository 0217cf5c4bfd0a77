// How the accessors in a functor make themselves known to the launch that copies it.

#include <algorithm>
#include <utility>
#include <wherry/memory/detail/binding.hpp>

namespace wherry::detail {
namespace {

thread_local Binding* discovering = nullptr;

}  // namespace

void accessor_copied(const Handle& handle, Length* lengths, const Demand& demand) {
  Binding* binding = discovering;
  if (binding == nullptr) return handle.source->add_owner();
  if (binding->count_ == binding->capacity_) binding->grow();
  binding->slots_[binding->count_++] = {&handle, lengths, &demand, handle.source,
                                        nullptr, 0,       false,   false};
}

void accessor_destroyed(const Handle& handle) noexcept {
  if (discovering == nullptr) return handle.source->drop_owner();
  discovering->forget(handle);
}

/// For a temporary that a functor's own copy constructor made. If it had a share, that may have
/// been the last, so it passes to a slot that needs the source.
void Binding::forget(const Handle& handle) noexcept {
  Slot* const own =
      std::find_if(begin(), end(), [&](const Slot& s) { return s.handle == &handle; });
  const bool had_share = own == end() || own->owns_source;
  if (own != end()) *own = slots_[--count_];
  if (!had_share) return;
  for (Slot& slot : *this) {
    if (slot.source == handle.source && !std::exchange(slot.owns_source, true)) return;
  }
  handle.source->drop_owner();
}

Binding::Discovery::Discovery(Binding& binding)
    : binding_(binding), outer_(std::exchange(discovering, &binding)) {}

Binding::Discovery::~Discovery() {
  discovering = outer_;
  // Without a source an accessor is plain bytes, which Kokkos may copy as it likes.
  for (const Slot& slot : binding_) slot.handle->source = nullptr;
}

void Binding::grow() {
  auto larger = std::make_unique<Slot[]>(std::size_t{2} * capacity_);
  std::copy(begin(), end(), larger.get());
  more_slots_ = std::move(larger);
  slots_ = more_slots_.get();
  capacity_ *= 2;
}

}  // namespace wherry::detail
