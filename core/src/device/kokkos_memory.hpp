#pragma once

// Kokkos's own allocations, for files that need not include Kokkos.

#include <memory>
#include <string>
#include <vector>
#include <wherry/space/detail/functor_bytes.hpp>
#include <wherry/space/detail/queue.hpp>

namespace wherry::detail {

struct KokkosAllocation {
  std::string label;
  std::byte* start = nullptr;
  std::int64_t bytes = 0;
  std::shared_ptr<const void> tracker;  // null unless it is kept alive
};

/// In host or device memory, and not initialised. Throws `OutOfMemory`.
KokkosAllocation allocate_in_kokkos(const std::string& label, std::int64_t bytes, Memory memory);

/// Another share of what a View's tracker keeps. It has no tracker if that keeps nothing.
KokkosAllocation share_allocation(const void* tracker);

/// Whether Kokkos is copying a functor for a kernel, on the calling thread.
bool kokkos_is_copying_a_functor();

/// The allocations of the real Views inside it, wherever they are among its members.
std::vector<KokkosAllocation> allocations_in(const FunctorBytes& functor);

}  // namespace wherry::detail
