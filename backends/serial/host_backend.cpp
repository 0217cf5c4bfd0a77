#include "serial/host_backend.hpp"

#include <Kokkos_Core.hpp>
#include <atomic>

#include "device/host_memory.hpp"
#include "device/host_threads.hpp"

namespace wherry::detail {
namespace {

constexpr const char* allocation_label = "wherry::host_buffer";

/// Calls `work(begin, end)` over `bytes`, on several threads when that pays for waking them. They
/// split it as Kokkos splits a loop, so each first touches the pages that it will compute on.
template <class Work>
void share_out(std::int64_t bytes, const Work& work) {
  if (bytes < 4 << 20) return work(0, bytes);
  const int shares = host_thread_count();
  const auto start_of = [&](int share) {
    return share == shares ? bytes : bytes / shares * share / 64 * 64;
  };
  std::atomic<int> done{0};
  const auto take = [&](int share) {
    work(start_of(share), start_of(share + 1));
    ++done;
  };
  run_on_host_threads(shares, std::cref(take));
  work(start_of(done), bytes);  // the shares of threads that did not start
}

}  // namespace

Queue HostBackend::default_queue() { return {Space::serial, 0, nullptr}; }

std::int64_t HostBackend::capacity() { return host_memory_size(); }

std::byte* HostBackend::allocate(Memory /*memory*/, std::int64_t bytes) {
  try {
    return static_cast<std::byte*>(Kokkos::HostSpace().allocate(allocation_label, bytes));
  } catch (const std::exception&) {
    return nullptr;
  }
}

void HostBackend::deallocate(Memory /*memory*/, std::byte* data, std::int64_t bytes) noexcept {
  Kokkos::HostSpace().deallocate(allocation_label, data, bytes);
}

void HostBackend::copy(const StridedCopy& copy, const Queue& /*queue*/) {
  share_out(copy.bytes(),
            [&](std::int64_t begin, std::int64_t end) { copy_part_on_host(copy, begin, end); });
}

void HostBackend::transfer(const StridedCopy& copy, std::int64_t begin, std::int64_t end,
                           PackedEnd packed, const Queue& /*queue*/) {
  copy_part_on_host(copy, begin, end, packed);
}

Backend& host_backend() {
  static auto* const instance = new HostBackend;  // never destroyed: static Arrays may need it
  return *instance;
}

}  // namespace wherry::detail
