#pragma once

// Between sources and the solver's own lists on the host.

#include <vector>
#include <wherry/memory/detail/array_storage.hpp>
#include <wherry/memory/detail/snapshot.hpp>

namespace wherry::detail::sparse {

/// The current elements of a source, packed.
inline std::vector<std::byte> bytes_of(Source& source, const Label& user) {
  Region region = packed(source.shape(), Order::right);
  std::vector<std::byte> bytes(region.bytes());
  region.data = bytes.data();
  region.memory = Memory::host;
  copy_to_host(region, source, user);
  return bytes;
}

/// A copy as an Array, which moves to a device once and can be evicted.
inline SourceRef array_of(const char* label, const void* data, std::int64_t bytes,
                          const Label& user) {
  const SourceRef own = borrow_pointer(data, 1, 1, &bytes, Order::right);
  return make_array(label, own->shape(), Order::right, *own, user.site());
}

}  // namespace wherry::detail::sparse
