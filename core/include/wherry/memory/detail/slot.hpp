#pragma once

#include <cstddef>
#include <cstdint>
#include <wherry/memory/access.hpp>
#include <wherry/memory/detail/source.hpp>

namespace wherry::detail {

class Storage;

/// An extent or stride. As a type of its own it cannot alias a kernel's integer data, so the
/// compiler keeps it in a register and still vectorises.
enum class Length : std::int64_t {};

/// Who reaches the memory space in the type of a `wherry::kokkos::View`. An accessor has none.
enum class Home { none, host, device, both, unknown };

/// What an accessor's type asks of the memory behind it.
struct Demand {
  Access access;
  Order order;
  int rank;
  std::int64_t element_size;
  std::size_t alignment;
  bool elementwise;                    // a map's operand: iteration i touches element i alone
  bool checks_bounds;                  // its handle is a CheckedHandle
  const std::int64_t* stated_extents;  // 0 where the type leaves one open; null if it leaves all
  const char* (*data_type_signature)();
  bool (*clear_padding)(void* element);  // only for an Overwrite of a class type
  Home home = Home::none;
};

template <class Data>
const char* signature_with() {
  return __PRETTY_FUNCTION__;
}

/// The part of an accessor that a launch fills in. Unbound, it has a source and no data; bound,
/// data and no source, except that `emulated` gives it an `AccessChecker` as one. Mutable, because
/// the launch's copy may hold it as a const member.
struct Handle {
  mutable void* data = nullptr;
  mutable Source* source = nullptr;
};

/// One accessor in a launch's copy of the functor.
struct Slot {
  const Handle* handle;
  Length* lengths;  // the extents, and then the strides unless the type states a layout
  const Demand* demand;
  Source* source;
  const Region* region;  // gives the shape, and under a lease the place too
  Storage* storage;      // of an Array that is used in place
  int number;            // in the lease
  bool owns_source;      // mostly not: the caller's functor keeps it alive
  bool stays_home;       // a map's tracked operand that streams from the host, for want of room

  bool writes() const { return demand->access != Access::in; }
};

/// The memory that a bound accessor of this shape points at.
inline Region pointed_at(const Handle& handle, const Length* lengths, const Demand& demand,
                         const Region& shape) {
  Region region = demand.order == Order::any ? shape : packed(shape, demand.order);
  region.data = static_cast<std::byte*>(handle.data);
  if (demand.order != Order::any) return region;
  for (int d = 0; d < demand.rank; ++d) {
    region.strides[d] = static_cast<std::int64_t>(lengths[demand.rank + d]);
  }
  return region;
}

/// The elements that a reduction or a scan writes its result to.
struct ResultSlot {
  mutable Region region;      // the launch gives an Array's their place
  Source* tracked = nullptr;  // that Array. Any other result is written where it lies.
};

/// All the memory that a call names.
struct CallData {
  Slot* slots = nullptr;
  int slot_count = 0;
  const ResultSlot* results = nullptr;
  int result_count = 0;

  Slot* begin() const { return slots; }
  Slot* end() const { return slots + slot_count; }
};

/// Reports a new copy of an unbound accessor to the launch that is copying its functor on this
/// thread, or else gives it a share of the source.
void accessor_copied(const Handle& handle, Length* lengths, const Demand& demand);

/// Undoes `accessor_copied`.
void accessor_destroyed(const Handle& handle) noexcept;

}  // namespace wherry::detail
