#pragma once

#include <cuda_runtime_api.h>

#include <wherry/diagnostics/error.hpp>
#include <wherry/space/detail/queue.hpp>

namespace wherry::detail {

/// Throws an `Error` that names the action, as in "copy".
inline void check_cuda(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  static_cast<void>(cudaGetLastError());
  throw Error(std::string("CUDA failed to ") + action + ": " + cudaGetErrorString(status) + ".");
}

/// The id 0 is the legacy stream, whatever flags this file is compiled with.
inline cudaStream_t stream_named_by(const Queue& queue) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return queue.id == 0 ? cudaStreamLegacy : reinterpret_cast<cudaStream_t>(queue.id);
}

/// Also true for the legacy stream while one that it would wait for is being captured.
inline bool touches_a_capture(cudaStream_t stream) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  const cudaError_t answer = cudaStreamIsCapturing(stream, &status);
  if (answer != cudaErrorStreamCaptureImplicit) return status != cudaStreamCaptureStatusNone;
  static_cast<void>(cudaGetLastError());
  return true;
}

/// For its scope, calls that do not involve a captured stream leave every capture valid. By
/// default, merely asking for an event or for memory ends them all.
class BesideCaptures {
 public:
  BesideCaptures() { cudaThreadExchangeStreamCaptureMode(&mode_); }
  ~BesideCaptures() { cudaThreadExchangeStreamCaptureMode(&mode_); }
  BesideCaptures(const BesideCaptures&) = delete;
  BesideCaptures& operator=(const BesideCaptures&) = delete;

 private:
  cudaStreamCaptureMode mode_ = cudaStreamCaptureModeRelaxed;
};

}  // namespace wherry::detail
