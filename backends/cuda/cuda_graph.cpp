// Graphs are built node by node. A stream capture would make any other thread's fence an error.

#include "cuda/cuda_graph.hpp"

#include <map>
#include <wherry/backends/detail/cuda_kernel.hpp>

#include "cuda/growing_block.hpp"

namespace wherry::detail {
namespace {

struct TracedCudaKernel final : TracedKernel {
  CudaKernel kernel{};
  std::vector<std::byte> plan;
};

std::vector<std::byte> bytes_of(const void* object, std::size_t count) {
  const auto* const first = static_cast<const std::byte*>(object);
  return {first, first + count};
}

template <class Kernel>
TracedCudaKernel& as_cuda(const Kernel& kernel) {
  return static_cast<TracedCudaKernel&>(*kernel);
}

/// Where in the graph's memory a kernel has its scratch, and its functor if that is large.
struct Places {
  std::size_t scratch;
  std::size_t functor;
};

class CudaGraph final : public DeviceGraph {
 public:
  ~CudaGraph() override { drop(); }

  void build(const std::vector<GraphNode>& nodes, const Queue& queue) override {
    cudaGraph_t graph = nullptr;
    check_cuda(cudaGraphCreate(&graph, 0), "create a graph");
    const std::unique_ptr<CUgraph_st, decltype(&cudaGraphDestroy)> owner(graph, cudaGraphDestroy);
    const auto places = prepare_memory(nodes, stream_named_by(queue));
    std::vector<cudaGraphNode_t> ends;
    for (const GraphNode& node : nodes) {
      std::vector<cudaGraphNode_t> before;
      before.reserve(node.after.size());
      for (const int earlier : node.after) before.push_back(ends[earlier]);
      cudaGraphNode_t& end = ends.emplace_back();
      if (node.call->kernels.empty()) {
        check_cuda(cudaGraphAddEmptyNode(&end, graph, before.data(), before.size()),
                   "add a fence to a graph");
      }
      for (const auto& kernel : node.call->kernels) {
        end = add(graph, as_cuda(kernel), places.at(kernel.get()), before);
        before = {end};
      }
    }
    // An update is several times as fast as a new one, but needs the same kernels and edges.
    cudaGraphExecUpdateResultInfo why{};
    if (runnable_ != nullptr && cudaGraphExecUpdate(runnable_, graph, &why) == cudaSuccess) return;
    if (runnable_ != nullptr) static_cast<void>(cudaGetLastError());
    drop();
    const cudaError_t status = cudaGraphInstantiate(&runnable_, graph, 0);
    if (status == cudaErrorMemoryAllocation) {
      static_cast<void>(cudaGetLastError());
      throw OutOfMemory("the device has no room for a graph.");
    }
    check_cuda(status, "instantiate a graph");
  }

  void launch(const Queue& queue) override {
    check_cuda(cudaGraphLaunch(runnable_, stream_named_by(queue)), "launch a graph");
  }

 private:
  void drop() {
    if (runnable_ != nullptr) cudaGraphExecDestroy(std::exchange(runnable_, nullptr));
  }

  /// The kernels of a call share their scratch, and so do its repeats, which follow each other.
  std::map<const TracedKernel*, Places> prepare_memory(const std::vector<GraphNode>& nodes,
                                                       cudaStream_t stream) {
    std::map<const TracedKernel*, Places> places;
    std::size_t end = 0;
    const auto take = [&](std::size_t bytes) {
      return std::exchange(end, end + (bytes + 255) / 256 * 256);
    };
    for (const GraphNode& node : nodes) {
      const auto& kernels = node.call->kernels;
      if (kernels.empty() || places.count(kernels.front().get()) > 0) continue;
      const std::size_t scratch = take(as_cuda(kernels.back()).kernel.scratch_bytes);
      for (const auto& kernel : kernels) {
        const bool is_large = !as_cuda(kernel).kernel.takes_functor_by_value;
        places[kernel.get()] = {scratch, take(is_large ? kernel->functor.size() : 0)};
      }
    }
    if (end == 0) return places;
    memory_.make_room(end);
    check_cuda(cudaMemsetAsync(memory_.data(), 0, end, stream), "clear a graph's workspace");
    for (const auto& [kernel, place] : places) {
      if (static_cast<const TracedCudaKernel*>(kernel)->kernel.takes_functor_by_value) continue;
      check_cuda(cudaMemcpyAsync(memory_.data() + place.functor, kernel->functor.data(),
                                 kernel->functor.size(), cudaMemcpyHostToDevice, stream),
                 "copy a functor");
    }
    return places;
  }

  cudaGraphNode_t add(cudaGraph_t graph, TracedCudaKernel& traced, const Places& places,
                      const std::vector<cudaGraphNode_t>& before) const {
    const CudaKernel& kernel = traced.kernel;
    std::byte* scratch = memory_.data() + places.scratch;
    std::byte* functor = memory_.data() + places.functor;
    void* arguments[] = {
        kernel.takes_functor_by_value ? traced.functor.data() : static_cast<void*>(&functor),
        traced.plan.data(), static_cast<void*>(&scratch)};
    const cudaKernelNodeParams parameters{const_cast<void*>(kernel.function),
                                          dim3(kernel.grid.blocks),
                                          dim3(1, kernel.grid.threads),
                                          kernel.grid.shared_bytes,
                                          arguments,
                                          nullptr};
    cudaGraphNode_t node = nullptr;
    check_cuda(kernel.add_node(&node, graph, before.data(), before.size(), &parameters),
               "add a kernel to a graph");
    return node;
  }

  cudaGraphExec_t runnable_ = nullptr;
  GrowingBlock memory_;
};

}  // namespace

void trace_cuda_kernel(const CudaKernel& kernel, const void* functor, std::size_t functor_bytes,
                       const void* plan, std::size_t plan_bytes) {
  KernelTrace* const trace = KernelTrace::listening();
  if (trace == nullptr) return;
  auto traced = std::make_unique<TracedCudaKernel>();
  traced->kernel = kernel;
  traced->functor = bytes_of(functor, functor_bytes);
  traced->plan = bytes_of(plan, plan_bytes);
  trace->kernels.push_back(std::move(traced));
}

std::unique_ptr<DeviceGraph> make_cuda_graph() { return std::make_unique<CudaGraph>(); }

}  // namespace wherry::detail
