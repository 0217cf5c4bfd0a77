#pragma once

#include "support/spaces.hpp"

#ifdef KOKKOS_ENABLE_CUDA
#include "cuda/slow.hpp"
#endif

/// Where one thread launches: on a stream of its own for `cuda`, and else on the space itself.
/// Kokkos 3 makes an instance only on the thread that initialised it.
class OwnInstance {
 public:
  explicit OwnInstance(Space space) : space_(space) {}

  /// Calls `launch(where)`, and leaves its work queued.
  template <class Launch>
  void operator()(const Launch& launch) const {
#ifdef KOKKOS_ENABLE_CUDA
    if (space_ == Space::cuda) return launch(stream_.exec);
#endif
    launch(space_);
  }

 private:
  Space space_;
#ifdef KOKKOS_ENABLE_CUDA
  Stream stream_;
#endif
};
