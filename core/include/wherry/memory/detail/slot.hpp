#pragma once

#include <cstddef>
#include <cstdint>
#include <wherry/memory/detail/source.hpp>

namespace wherry::detail {

enum class Access { in, inout, overwrite };

/// An extent or stride. As a type of its own it cannot alias a kernel's integer data, so the
/// compiler keeps it in a register and still vectorises.
enum class Length : std::int64_t {};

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
};

template <class Data>
const char* signature_with() {
  return __PRETTY_FUNCTION__;
}

/// The part of an accessor that a launch fills in. Unbound, it has a source and no data; bound,
/// data and no source, except that `emulated` gives it a watch as one. Mutable, because the
/// launch's copy may hold it as a const member.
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
  const Region* region;  // set once the source is acquired
  int number;            // in the lease
  bool owns_source;      // mostly not: the caller's functor keeps it alive
  bool stays_home;       // a map's tracked operand that streams from the host, for want of room
};

/// Reports a new copy of an unbound accessor to the launch that is copying its functor on this
/// thread, or else gives it a share of the source.
void accessor_copied(const Handle& handle, Length* lengths, const Demand& demand);

/// Undoes `accessor_copied`.
void accessor_destroyed(const Handle& handle) noexcept;

}  // namespace wherry::detail
