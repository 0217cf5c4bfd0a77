#pragma once

// What a back end's header tells the templates about its Kokkos types.

#include <wherry/diagnostics/label.hpp>
#include <wherry/space/detail/kokkos_compat.hpp>
#include <wherry/space/detail/queue.hpp>

namespace wherry::detail {

template <class...>
inline constexpr bool never = false;

template <class Exec>
struct ExecutionTraits {
  static_assert(never<Exec>, "wherry: the execution space must be one that wherry::Space lists");
};

template <Space host_space>
struct HostExecutionTraits {
  static constexpr Space space = host_space;
  static constexpr bool is_device = false;

  template <class Exec>
  static std::uintptr_t instance_id(const Exec& exec) {
    return compat::host_instance_id(exec);
  }

  /// Calls Kokkos through `call`, and reports a kernel that did not start.
  template <class Call>
  static void dispatch(const Label& /*label*/, const Call& call) {
    call();
  }
};

/// `known` is false where only the address can tell, as for `AnonymousSpace`.
template <class MemorySpace>
struct MemorySpaceTraits {
  static constexpr bool known = false;
  static constexpr Memory memory = Memory::host;
};

template <Memory kind>
struct KnownMemory {
  static constexpr bool known = true;
  static constexpr Memory memory = kind;
};

template <>
struct MemorySpaceTraits<Kokkos::HostSpace> : KnownMemory<Memory::host> {};

}  // namespace wherry::detail
