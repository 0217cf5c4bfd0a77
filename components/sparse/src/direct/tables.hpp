#pragma once

#include <cstring>
#include <vector>

#include "kernels/job.hpp"

namespace wherry::detail::sparse {

/// A plan's lists in one piece of memory, which moves to a device as a whole.
class Tables {
 public:
  struct alignas(32) Line {
    std::byte bytes[32];
  };

  template <class T>
  Table<T> add(const std::vector<T>& list) {
    const std::size_t first = lines_.size();
    const std::size_t bytes = list.size() * sizeof(T);
    lines_.resize(first + (bytes + sizeof(Line) - 1) / sizeof(Line));
    if (bytes > 0) std::memcpy(&lines_[first], list.data(), bytes);
    return {static_cast<std::int64_t>(first * sizeof(Line)), static_cast<int>(list.size())};
  }

  const std::byte* data() const { return reinterpret_cast<const std::byte*>(lines_.data()); }
  std::int64_t bytes() const { return static_cast<std::int64_t>(lines_.size() * sizeof(Line)); }

 private:
  std::vector<Line> lines_;
};

}  // namespace wherry::detail::sparse
