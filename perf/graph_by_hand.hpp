#pragma once

#include <Kokkos_Core.hpp>
#include <stdexcept>
#include <vector>

namespace perf {

/// Plain Kokkos kernels, captured into a CUDA graph from a stream for each independent chain.
class GraphByHand {
 public:
  /// Calls `launch(instance, chain)` for each chain.
  template <class Launch>
  GraphByHand(int chains, const Launch& launch) : streams_(chains) {
    for (cudaStream_t& stream : streams_) {
      require(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
      instances_.emplace_back(stream);
    }
    // Kokkos readies its locks before a file's first kernel, which a capture would not allow.
    Kokkos::parallel_for("first", Kokkos::RangePolicy<Kokkos::Cuda>(0, 1), Nothing{});
    Kokkos::fence();
    require(cudaEventCreateWithFlags(&event_, cudaEventDisableTiming));
    require(cudaStreamBeginCapture(streams_[0], cudaStreamCaptureModeRelaxed));
    for (int chain = 1; chain < chains; ++chain) order(0, chain);
    for (int chain = 0; chain < chains; ++chain) launch(instances_[chain], chain);
    for (int chain = 1; chain < chains; ++chain) order(chain, 0);
    cudaGraph_t graph = nullptr;
    require(cudaStreamEndCapture(streams_[0], &graph));
    require(cudaGraphInstantiate(&graph_, graph, 0));
    require(cudaGraphDestroy(graph));
  }
  ~GraphByHand() {
    cudaGraphExecDestroy(graph_);
    cudaEventDestroy(event_);
    instances_.clear();
    for (cudaStream_t stream : streams_) cudaStreamDestroy(stream);
  }
  GraphByHand(const GraphByHand&) = delete;
  GraphByHand& operator=(const GraphByHand&) = delete;

  void run(int times) const {
    for (int made = 0; made < times; ++made) require(cudaGraphLaunch(graph_, streams_[0]));
  }

  struct Nothing {
    KOKKOS_FUNCTION void operator()(int /*i*/) const {}
  };

 private:
  static void require(cudaError_t status) {
    if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
  }

  void order(int earlier, int later) const {
    require(cudaEventRecord(event_, streams_[earlier]));
    require(cudaStreamWaitEvent(streams_[later], event_, 0));
  }

  std::vector<cudaStream_t> streams_;
  std::vector<Kokkos::Cuda> instances_;
  cudaEvent_t event_ = nullptr;
  cudaGraphExec_t graph_ = nullptr;
};

}  // namespace perf
