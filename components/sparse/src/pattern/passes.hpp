#pragma once

// For the passes over a large pattern, which can take longer than a GPU needs to solve the system.

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

namespace wherry::detail::sparse {

using Indices = std::vector<std::int64_t>;

// Large lists lie on huge pages, since faults on small ones cost more than the passes.
Indices zeros(std::int64_t count);
std::unique_ptr<std::uint32_t[]> unwritten_words(std::int64_t count);

std::unique_ptr<std::uint32_t[]> as_words(const Indices& indices);

/// Calls `work(task)` for each task, on the host's threads, and rethrows an exception.
void run_tasks(std::int64_t tasks, const std::function<void(std::int64_t)>& work);

/// Adds up `work(begin, end)` over parts of the numbers below `count`.
std::int64_t sum_over_parts(std::int64_t count,
                            const std::function<std::int64_t(std::int64_t, std::int64_t)>& work);

/// The numbers below `count` for which `holds` is true.
template <class Test>
std::int64_t count_where(std::int64_t count, const Test& holds) {
  return sum_over_parts(count, [&](std::int64_t begin, std::int64_t end) {
    std::int64_t found = 0;
    for (std::int64_t k = begin; k < end; ++k) found += holds(k) ? 1 : 0;
    return found;
  });
}

}  // namespace wherry::detail::sparse
