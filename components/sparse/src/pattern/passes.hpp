#pragma once

// For the passes over a large pattern, which can take longer than a GPU needs to solve the system.

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

namespace wherry::detail::sparse {

using Indices = std::vector<std::int64_t>;

/// Before its first use. Faults on small pages cost more than a pass over them.
void ask_for_huge_pages(void* start, std::size_t bytes);

// These lie on huge pages.
Indices zeros(std::int64_t count);
std::unique_ptr<std::uint32_t[]> unwritten_words(std::int64_t count);

std::unique_ptr<std::uint32_t[]> as_words(const Indices& indices);

/// Calls `work(task, worker)` for each task, and rethrows the first exception. `start(workers,
/// each)` calls `each(worker)` on up to so many threads.
using StartWorkers = std::function<void(int, const std::function<void(int)>&)>;
void share_tasks(std::int64_t tasks, int workers, const StartWorkers& start,
                 const std::function<void(std::int64_t, int)>& work);

/// The same on all of the host's threads.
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
