#pragma once

#include "space/backend.hpp"

namespace wherry::detail {

/// The memory of the serial and OpenMP spaces.
class HostBackend : public Backend {
 public:
  Queue default_queue() override;
  std::int64_t capacity() override;
  std::byte* allocate(Memory memory, std::int64_t bytes) override;
  void deallocate(Memory memory, std::byte* data, std::int64_t bytes) noexcept override;
  void fill_zero(std::byte* data, std::int64_t bytes, const Queue& queue) override;
  void copy(const StridedCopy& copy, const Queue& queue) override;
  void transfer(std::byte* to, const std::byte* from, std::int64_t bytes,
                const Queue& queue) override;
};

}  // namespace wherry::detail
