#include <atomic>
#include <wherry/backends/cuda.hpp>
#include <wherry/diagnostics/error.hpp>

#include "cuda/cuda_graph.hpp"
#include "cuda/streams.hpp"
#include "cuda/strided_kernel.hpp"
#include "device/backend.hpp"
#include "device/kernel_trace.hpp"
#include "device/runtime.hpp"

namespace wherry::detail {
namespace {

constexpr const char* device_label = "wherry::device_buffer";
constexpr const char* pinned_label = "wherry::transfer_ring";

cudaEvent_t as_cuda(Event event) { return static_cast<cudaEvent_t>(event); }

/// What the backend keeps of Kokkos's default instance. The instance itself must not outlive
/// Kokkos.
struct DefaultInstance {
  int device;
  std::uintptr_t id;
  std::int64_t capacity;
};

const DefaultInstance& default_instance() {
  static const DefaultInstance facts{
      Kokkos::Cuda{}.cuda_device(), reinterpret_cast<std::uintptr_t>(Kokkos::Cuda{}.cuda_stream()),
      static_cast<std::int64_t>(Kokkos::Cuda{}.cuda_device_prop().totalGlobalMem)};
  return facts;
}

/// A new thread starts on device 0, which need not be Kokkos's.
void select_device() {
  int current = 0;
  check_cuda(cudaGetDevice(&current), "name the current device");
  const int wanted = default_instance().device;
  if (current != wanted) check_cuda(cudaSetDevice(wanted), "select Kokkos's device");
}

cudaStream_t stream_of(const Queue& queue) {
  select_device();
  if (touches_a_capture(stream_named_by(queue))) {
    throw CaptureError(
        "Wherry would have to copy or wait on a stream that is part of a CUDA graph's capture. "
        "Make this call before the capture begins, or after it ends.");
  }
  return stream_named_by(queue);
}

/// A failed allocation would replace an error that the application has yet to ask for.
bool would_hide_an_error(std::int64_t bytes) {
  std::size_t free = 0;
  std::size_t total = 0;
  constexpr std::size_t page = 2 << 20;
  return cudaPeekAtLastError() != cudaSuccess && cudaMemGetInfo(&free, &total) == cudaSuccess &&
         static_cast<std::size_t>(bytes) + 2 * page > free;
}

void record_on(cudaStream_t stream, Event& event, unsigned flags) {
  if (event == nullptr) {
    cudaEvent_t created = nullptr;
    check_cuda(cudaEventCreateWithFlags(&created, flags), "create an event");
    event = created;
  }
  check_cuda(cudaEventRecord(as_cuda(event), stream), "record an event");
}

class CudaBackend final : public Backend {
 public:
  Queue default_queue() override { return {Space::cuda, default_instance().id, nullptr}; }

  Queue copy_queue(CopyQueue which) override {
    static const auto streams = [] {  // they last as long as the context
      select_device();
      std::array<cudaStream_t, static_cast<int>(CopyQueue::count)> made{};
      for (cudaStream_t& stream : made) {
        check_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
      }
      return made;
    }();
    return {Space::cuda, reinterpret_cast<std::uintptr_t>(streams[static_cast<int>(which)]),
            nullptr};
  }

  int device_number() override { return default_instance().device; }
  std::int64_t capacity() override { return default_instance().capacity; }

  std::byte* allocate(Memory memory, std::int64_t bytes) override {
    select_device();
    const BesideCaptures beside_captures;
    if (memory == Memory::device && (bytes > capacity() || would_hide_an_error(bytes)))
      return nullptr;
    try {
      return static_cast<std::byte*>(
          memory == Memory::pinned ? Kokkos::CudaHostPinnedSpace().allocate(pinned_label, bytes)
                                   : Kokkos::CudaSpace().allocate(device_label, bytes));
    } catch (const std::exception&) {
      static_cast<void>(cudaGetLastError());
      check_cuda(cudaDeviceSynchronize(),
                 "allocate memory");  // an earlier fault is no lack of memory
      return nullptr;
    }
  }

  void deallocate(Memory memory, std::byte* data, std::int64_t bytes) noexcept override {
    try {
      select_device();
      const BesideCaptures beside_captures;
      if (memory == Memory::pinned) {
        Kokkos::CudaHostPinnedSpace().deallocate(pinned_label, data, bytes);
      } else {
        Kokkos::CudaSpace().deallocate(device_label, data, bytes);
      }
    } catch (const std::exception&) {
      // Only a context that has already failed refuses, and the next call reports that.
    }
  }

  void copy(const StridedCopy& copy, const Queue& queue) override {
    transfer(copy, 0, copy.bytes(), PackedEnd::none, queue);
  }

  void transfer(const StridedCopy& copy, std::int64_t begin, std::int64_t end, PackedEnd packed,
                const Queue& queue) override {
    cudaStream_t stream = stream_of(queue);
    // A graph replays only kernels.
    if (copy.rank > 0 || KernelTrace::listening() != nullptr) {
      return check_cuda(copy_with_kernel(copy, begin, end, packed, stream), "start a strided copy");
    }
    std::byte* to = copy.to + (packed == PackedEnd::to ? 0 : begin);
    if (copy.from == nullptr) {
      return check_cuda(cudaMemsetAsync(to, 0, end - begin, stream), "clear an array");
    }
    const std::byte* from = copy.from + (packed == PackedEnd::from ? 0 : begin);
    check_cuda(cudaMemcpyAsync(to, from, end - begin, cudaMemcpyDefault, stream), "copy");
  }

  void enter(const Queue& queue) override {
    thread_local bool has_entered = false;
    if (!has_entered) {
      select_device();
      CudaWorkspace::prepare(default_instance().id);
    }
    has_entered = true;
    if (queue.id == default_instance().id) return;
    if (!has_other_queues_.load(std::memory_order_relaxed)) has_other_queues_ = true;
    const auto* instance = static_cast<const Kokkos::Cuda*>(queue.instance);
    if (instance != nullptr && instance->cuda_device() != default_instance().device) {
      throw SpaceError("the instance is on GPU " + std::to_string(instance->cuda_device()) +
                       ", but Wherry uses only the GPU that Kokkos was initialised with, " +
                       std::to_string(default_instance().device) + ".");
    }
  }

  Memory locate(const void* pointer) override {
    cudaPointerAttributes attributes{};
    if (cudaPointerGetAttributes(&attributes, pointer) != cudaSuccess) {
      static_cast<void>(cudaGetLastError());
      return Memory::host;
    }
    if (attributes.type == cudaMemoryTypeDevice) return Memory::device;
    if (attributes.type == cudaMemoryTypeManaged) return Memory::managed;
    const bool mapped =
        attributes.type == cudaMemoryTypeHost && attributes.devicePointer == pointer;
    return mapped ? Memory::pinned : Memory::host;
  }

  void wait(const Queue& queue) override {
    const BesideCaptures beside_captures;
    check_cuda(cudaStreamSynchronize(stream_of(queue)), "finish queued work");
  }

  void wait_for_all_queues() override {
    stream_of(default_queue());  // refuses what captures it can see
    check_cuda(cudaDeviceSynchronize(), "finish queued work");
  }

  void wait_for_other_queues() override {
    if (has_other_queues_) wait_for_all_queues();
  }

  bool is_bound_to_thread(const Queue& queue) override {
    return stream_named_by(queue) == cudaStreamPerThread;
  }

  bool is_capturing(const Queue& queue) override {
    return queue.id != 0 && touches_a_capture(stream_named_by(queue));
  }

  void record(Event& event, const Queue& queue) override {
    record_on(stream_of(queue), event, cudaEventDisableTiming);
  }

  bool stamp(Event& event, const Queue& queue) override {
    select_device();
    // An event in a graph that is being captured could never be asked for its time.
    if (touches_a_capture(stream_named_by(queue))) return false;
    record_on(stream_named_by(queue), event, cudaEventDefault);
    return true;
  }

  double seconds_between(Event begin, Event end) override {
    const BesideCaptures beside_captures;
    float milliseconds = 0;
    check_cuda(cudaEventElapsedTime(&milliseconds, as_cuda(begin), as_cuda(end)), "time a kernel");
    return milliseconds * 1e-3;
  }

  bool has_passed(Event event) override {
    const BesideCaptures beside_captures;
    const cudaError_t status = cudaEventQuery(as_cuda(event));
    if (status != cudaErrorNotReady) check_cuda(status, "finish queued work");
    return status == cudaSuccess;
  }

  void wait_for(Event event) override {
    select_device();
    const BesideCaptures beside_captures;
    check_cuda(cudaEventSynchronize(as_cuda(event)), "finish queued work");
  }

  void order_after(Event event, const Queue& queue) override {
    check_cuda(cudaStreamWaitEvent(stream_of(queue), as_cuda(event), 0), "order two streams");
  }

  std::unique_ptr<DeviceGraph> make_graph() override { return make_cuda_graph(); }

  void destroy(Event event) noexcept override { cudaEventDestroy(as_cuda(event)); }

 private:
  std::atomic<bool> has_other_queues_{false};
};

}  // namespace

const DeviceNames device_names{"CUDA", "Cuda", "CudaHostPinned", "CudaUVM"};

Backend& device_backend() {
  static auto* const instance = new CudaBackend;  // never destroyed: static Arrays may need it
  return *instance;
}

void throw_cuda_launch_failed(const Label& label, const char* cause) {
  recover_from_failed_dispatch();
  std::string reason = cause;
  reason.erase(std::min(reason.find("\nTraceback"), reason.size()));
  throw Error(label.describe() + " failed on cuda: " + reason);
}

}  // namespace wherry::detail
