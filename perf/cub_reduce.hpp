#pragma once

#include <Kokkos_Core.hpp>
#include <cub/device/device_reduce.cuh>
#include <limits>
#include <stdexcept>

namespace perf {

struct Summary {
  double sum;
  float least;
  float most;
};

struct Summarise {
  KOKKOS_FUNCTION Summary operator()(float x) const { return {x, x, x}; }
  KOKKOS_FUNCTION Summary operator()(const Summary& a, const Summary& b) const {
    return {a.sum + b.sum, b.least < a.least ? b.least : a.least,
            b.most > a.most ? b.most : a.most};
  }
};

/// CUB at its best: its scratch is allocated beforehand, and it writes straight to pinned memory.
class CubReduce {
 public:
  template <class T>
  T sum(const T* values, int n) {
    std::size_t bytes = scratch_.size();
    return finish<T>(cub::DeviceReduce::Sum(scratch_.data(), bytes, values, result<T>(), n));
  }

  Summary summary(const float* values, int n) {
    std::size_t bytes = scratch_.size();
    constexpr float most = std::numeric_limits<float>::max();
    return finish<Summary>(
        cub::DeviceReduce::TransformReduce(scratch_.data(), bytes, values, result<Summary>(), n,
                                           Summarise{}, Summarise{}, Summary{0, most, -most}));
  }

 private:
  template <class T>
  T* result() const {
    return reinterpret_cast<T*>(result_.data());
  }

  template <class T>
  T finish(cudaError_t status) const {
    if (status != cudaSuccess || cudaStreamSynchronize(nullptr) != cudaSuccess) {
      throw std::runtime_error("CUB failed");
    }
    return *result<T>();
  }

  Kokkos::View<char*> scratch_{"scratch", 1 << 20};
  Kokkos::View<char*, Kokkos::CudaHostPinnedSpace> result_{"result", sizeof(Summary)};
};

}  // namespace perf
