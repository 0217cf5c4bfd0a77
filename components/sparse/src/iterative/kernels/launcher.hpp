#pragma once

#include <cstring>
#include <wherry/launch/parallel_for.hpp>
#include <wherry/launch/parallel_reduce.hpp>

#include "call/launches.hpp"
#include "iterative/kernels/types.hpp"

namespace wherry::detail::sparse {

/// Starts kernels over the n rows, on the instance of the current call.
template <class Exec>
struct Launcher {
  static constexpr bool is_device = ExecutionTraits<Exec>::is_device;
  using Memory = typename Exec::memory_space;

  bool has_own_instance() const {
    return call->queue.instance != nullptr && call->queue.space == ExecutionTraits<Exec>::space;
  }
  Exec exec() const {
    return has_own_instance() ? *static_cast<const Exec*>(call->queue.instance) : Exec{};
  }

  template <class Row>
  void for_each_row(const char* label, const Row& row) const {
    wherry::parallel_for(exec(), label, n, row);
  }

  /// With a View in the space's memory as the result, it does not wait.
  template <class Row, class Result>
  void reduce(const char* label, const Row& row, Result&& result) const {
    wherry::parallel_reduce(exec(), label, n, row, std::forward<Result>(result));
  }

  /// For Kokkos Kernels, which launches on the default instance.
  template <class Work>
  void on_default_instance(const Work& work) const {
    const bool waits = is_device && has_own_instance();
    if (waits) exec().fence();
    const auto lock = lock_instance(default_queue_of(ExecutionTraits<Exec>::space));
    work();
    if (waits) Exec{}.fence();
  }

  // For scalars, which the ledger no more counts than the results of reductions.
  template <class T>
  void put(T* to, const T* from, std::size_t count) const {
    copy<Memory, Kokkos::HostSpace>(to, from, count * sizeof(T));
  }
  template <class T>
  void get(T* to, const T* from, std::size_t count) const {
    copy<Kokkos::HostSpace, Memory>(to, from, count * sizeof(T));
    if constexpr (is_device) exec().fence();
  }

  const Call* call;
  int n;

 private:
  template <class To, class From>
  void copy(void* to, const void* from, std::size_t bytes) const {
    if constexpr (is_device) {
      Kokkos::deep_copy(exec(), Kokkos::View<char*, To>(static_cast<char*>(to), bytes),
                        Kokkos::View<const char*, From>(static_cast<const char*>(from), bytes));
    } else {
      std::memcpy(to, from, bytes);
    }
  }
};

}  // namespace wherry::detail::sparse
