#include "device/backend.hpp"

#include <atomic>

namespace wherry::detail {

namespace {
std::atomic<bool (*)()> allocation_must_fail{nullptr};
}  // namespace

void fail_allocations_when(bool (*must_fail)()) { allocation_must_fail = must_fail; }

std::byte* allocate(Side side, Memory memory, std::int64_t bytes) {
  const auto must_fail = allocation_must_fail.load();
  return must_fail != nullptr && must_fail() ? nullptr : backend(side).allocate(memory, bytes);
}

Backend& backend(Side side) {
  if (side == Side::device) return device_backend();
  return side == Side::emulated ? emulated_backend() : host_backend();
}

void throw_captured(const Label& user, const std::string& step) {
  throw CaptureError(user.describe() + " would have to " + step +
                     ", but its stream is being captured into a " + device_names.toolkit +
                     " graph. Only a launch whose "
                     "data and results are on the device can be captured, so prefetch them first.");
}

Memory locate(const void* pointer) {
  return pointer == nullptr ? Memory::host : backend(Side::device).locate(pointer);
}

void wait_for_device() {
  Backend& device = backend(Side::device);
  device.wait(device.default_queue());
}

}  // namespace wherry::detail
