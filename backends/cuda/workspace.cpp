#include <atomic>
#include <cstring>
#include <mutex>
#include <thread>
#include <vector>
#include <wherry/backends/detail/cuda_workspace.hpp>

#include "cuda/growing_block.hpp"
#include "device/backend.hpp"
#include "device/kernel_trace.hpp"
#include "device/runtime.hpp"

namespace wherry::detail {

struct CudaWorkspace::Blocks {
  GrowingBlock scratch;
  GrowingBlock functor;
  GrowingBlock result{Memory::pinned};

  /// By a call, or by a graph that the user has captured it into.
  std::atomic<bool> is_taken{false};
  bool is_captured = false;
  bool is_for_default_stream = false;  // which orders all of its uses with no event

  // Of the last use.
  std::uintptr_t stream = 0;
  std::thread::id thread;
  Event done = nullptr;
};

namespace {

using Blocks = CudaWorkspace::Blocks;

struct Workspaces {
  std::mutex mutex;
  std::vector<Blocks*> all;
};

Workspaces& workspaces() {
  static auto* const all = new Workspaces;  // never destroyed: a static's destructor may launch
  return *all;
}

/// Those of graphs stay, since the user may yet run or destroy them.
void free_workspaces() {
  const std::lock_guard lock(workspaces().mutex);
  for (Blocks* blocks : std::exchange(workspaces().all, {})) {
    if (blocks->is_taken) continue;
    if (blocks->done != nullptr) backend(Side::device).destroy(blocks->done);
    delete blocks;
  }
}

Queue queue_with(std::uintptr_t stream) { return {device_space, stream, nullptr}; }

/// The blocks come back when the captured graph, and all that was made of it, has ended.
void hand_to_capture(Blocks& blocks, cudaStream_t stream) {
  cudaStreamCaptureStatus status{};
  cudaGraph_t graph = nullptr;
  cudaUserObject_t owner = nullptr;
  const auto give_back = [](void* taken) { static_cast<Blocks*>(taken)->is_taken = false; };
  check_cuda(cudaStreamGetCaptureInfo(stream, &status, nullptr, &graph), "find a capture");
  check_cuda(cudaUserObjectCreate(&owner, &blocks, give_back, 1, cudaUserObjectNoDestructorSync),
             "keep a workspace for a capture");
  check_cuda(cudaGraphRetainUserObject(graph, owner, 1, cudaGraphUserObjectMove),
             "keep a workspace for a capture");
}

Blocks& take_for(std::uintptr_t stream) {
  Backend& device = backend(Side::device);
  const bool is_captured = device.is_capturing(queue_with(stream));
  const bool is_default = !is_captured && stream == device.default_queue().id;
  const auto suits = [&](const Blocks* blocks) {
    if (blocks->is_taken || blocks->is_for_default_stream != is_default) return false;
    return blocks->done == nullptr ||
           (!is_captured && blocks->stream == stream &&
            blocks->thread == std::this_thread::get_id()) ||
           device.has_passed(blocks->done);
  };
  auto& [mutex, all] = workspaces();
  const std::lock_guard lock(mutex);
  const auto found = std::find_if(all.begin(), all.end(), suits);
  if (found == all.end()) at_kokkos_finalize(FinalizeStep::workspaces, free_workspaces);
  Blocks& blocks = found != all.end() ? **found : *all.emplace_back(new Blocks);
  if (is_captured) {
    hand_to_capture(blocks, stream_named_by(queue_with(stream)));
  } else if (blocks.done != nullptr) {
    // The stream may be a new one, at the address of one that was destroyed while busy.
    device.order_after(blocks.done, queue_with(stream));
  }
  blocks.is_taken = true;
  blocks.is_captured = is_captured;
  blocks.is_for_default_stream = is_default;
  blocks.stream = stream;
  blocks.thread = std::this_thread::get_id();
  return blocks;
}

}  // namespace

void CudaWorkspace::prepare(std::uintptr_t default_stream) {
  CudaWorkspace workspace(default_stream);
  if (!backend(Side::device).is_capturing(queue_with(default_stream))) workspace.reserve(1 << 20);
}

Blocks& CudaWorkspace::blocks() {
  if (blocks_ == nullptr) blocks_ = &take_for(stream_);
  return *blocks_;
}

void CudaWorkspace::give_back() noexcept {
  if (blocks_->is_captured) return;
  try {
    if (!blocks_->is_for_default_stream)
      backend(Side::device).record(blocks_->done, queue_with(stream_));
    blocks_->is_taken = false;
  } catch (const Error&) {
    // Only a device that has already failed refuses, and the next call reports that.
  }
}

void* CudaWorkspace::reserve(std::size_t bytes) {
  GrowingBlock& block = blocks().scratch;
  scratch_bytes_ = zeroed_bytes + bytes;
  if (block.make_room(scratch_bytes_)) {
    // Not on the call's own stream, which may be captured into a graph that never runs.
    Backend& device = backend(Side::device);
    const Queue aside = device.copy_queue(CopyQueue::ready);
    check_cuda(cudaMemsetAsync(block.data(), 0, zeroed_bytes, stream_named_by(aside)),
               "clear a workspace");
    device.wait(aside);
  }
  scratch_ = block.data();
  return scratch_ + zeroed_bytes;
}

const void* CudaWorkspace::upload(const void* object, std::size_t bytes) {
  GrowingBlock& block = blocks().functor;
  block.make_room(bytes);
  // A captured copy would read the functor again each time that the graph runs.
  Backend& device = backend(Side::device);
  const Queue queue =
      blocks_->is_captured ? device.copy_queue(CopyQueue::ready) : queue_with(stream_);
  check_cuda(
      cudaMemcpyAsync(block.data(), object, bytes, cudaMemcpyHostToDevice, stream_named_by(queue)),
      "copy a functor");
  if (blocks_->is_captured) device.wait(queue);
  return block.data();
}

void* CudaWorkspace::room_for_result(std::size_t bytes) {
  if (bytes == 0) return nullptr;
  KernelTrace::note_obstacle("its result goes through the host");
  blocks().result.make_room(bytes);
  return blocks_->result.data();
}

void CudaWorkspace::fetch_result(void* to, std::size_t bytes, const Label& user) const {
  const BesideCaptures beside_captures;
  if (cudaStreamSynchronize(stream_named_by(queue_with(stream_))) != cudaSuccess)
    throw Error(user.describe() + " failed on cuda: " + cudaGetErrorString(cudaGetLastError()));
  std::memcpy(to, blocks_->result.data(), bytes);
}

}  // namespace wherry::detail
