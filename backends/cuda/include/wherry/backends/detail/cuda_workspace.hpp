#pragma once

#include <cstddef>
#include <cstdint>
#include <wherry/diagnostics/label.hpp>

namespace wherry::detail {

/// The memory that the kernels of one call need besides its data. It is taken at the first use, and
/// no other stream gets it until those kernels are done.
class CudaWorkspace {
 public:
  /// Scratch begins with so many bytes that are zero, and that a kernel has to leave zero.
  static constexpr std::size_t zeroed_bytes = 64 << 10;

  /// `stream` is the id of a queue.
  explicit CudaWorkspace(std::uintptr_t stream) : stream_(stream) {}
  ~CudaWorkspace() {
    if (blocks_ != nullptr) give_back();
  }
  CudaWorkspace(const CudaWorkspace&) = delete;
  CudaWorkspace& operator=(const CudaWorkspace&) = delete;

  /// Gives the call's kernels so much scratch after the zeroed bytes, and returns where that
  /// begins.
  void* reserve(std::size_t bytes);
  std::byte* scratch() const { return scratch_; }
  std::size_t scratch_bytes() const { return scratch_bytes_; }

  /// A copy on the device, for the next kernel.
  const void* upload(const void* object, std::size_t bytes);

  /// Host memory that a kernel can write, or null for no bytes.
  void* room_for_result(std::size_t bytes);

  /// Waits for the kernels, and copies what they wrote there.
  void fetch_result(void* to, std::size_t bytes, const Label& user) const;

  /// Sets the default stream's aside, while the device is sure to have room.
  static void prepare(std::uintptr_t default_stream);

  struct Blocks;

 private:
  Blocks& blocks();
  void give_back() noexcept;

  std::uintptr_t stream_;
  Blocks* blocks_ = nullptr;
  std::byte* scratch_ = nullptr;
  std::size_t scratch_bytes_ = 0;
};

}  // namespace wherry::detail
