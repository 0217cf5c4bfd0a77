#pragma once

#include "device/backend.hpp"

namespace wherry::detail {

/// The memory of the serial and OpenMP spaces.
class HostBackend : public Backend {
 public:
  Queue default_queue() override;
  std::int64_t capacity() override;
  std::byte* allocate(Memory memory, std::int64_t bytes) override;
  void deallocate(Memory memory, std::byte* data, std::int64_t bytes) noexcept override;
  void copy(const StridedCopy& copy, const Queue& queue) override;
  void transfer(const StridedCopy& copy, std::int64_t begin, std::int64_t end, PackedEnd packed,
                const Queue& queue) override;
};

}  // namespace wherry::detail
