#include "pattern/passes.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <exception>

#include "device/host_threads.hpp"

namespace wherry::detail::sparse {

namespace {

constexpr std::size_t huge_page = 2 << 20;

/// The system clears each page on the thread that first writes to it.
void take_huge_pages(void* start, std::size_t bytes) {
  ask_for_huge_pages(start, bytes);
  run_tasks(static_cast<std::int64_t>(bytes / huge_page),
            [&](std::int64_t page) { static_cast<volatile char*>(start)[page * huge_page] = 0; });
}

}  // namespace

void ask_for_huge_pages(void* start, std::size_t bytes) {
  if (std::align(huge_page, huge_page, start, bytes) != nullptr)
    madvise(start, bytes / huge_page * huge_page, MADV_HUGEPAGE);
}

Indices zeros(std::int64_t count) {
  Indices list;
  list.reserve(count + 1);  // KLU refuses a null pointer
  take_huge_pages(list.data(), count * sizeof(std::int64_t));
  list.resize(count);
  return list;
}

std::unique_ptr<std::uint32_t[]> unwritten_words(std::int64_t count) {
  std::unique_ptr<std::uint32_t[]> list(new std::uint32_t[count]);
  take_huge_pages(list.get(), count * sizeof(std::uint32_t));
  return list;
}

std::unique_ptr<std::uint32_t[]> as_words(const Indices& indices) {
  const auto count = static_cast<std::int64_t>(indices.size());
  auto words = unwritten_words(count);
  sum_over_parts(count, [&](std::int64_t begin, std::int64_t end) {
    std::copy(indices.begin() + begin, indices.begin() + end, words.get() + begin);
    return 0;
  });
  return words;
}

void share_tasks(std::int64_t tasks, int workers, const StartWorkers& start,
                 const std::function<void(std::int64_t, int)>& work) {
  std::atomic<std::int64_t> next{0};
  std::atomic<bool> has_failed{false};
  std::exception_ptr failure;
  const auto each = [&](int worker) {
    try {
      for (std::int64_t task = next++; task < tasks && !has_failed; task = next++)
        work(task, worker);
    } catch (...) {
      if (!has_failed.exchange(true)) failure = std::current_exception();
    }
  };
  const auto count = static_cast<int>(std::min<std::int64_t>(tasks, workers));
  count > 1 ? start(count, std::cref(each)) : each(0);
  if (failure) std::rethrow_exception(failure);
}

void run_tasks(std::int64_t tasks, const std::function<void(std::int64_t)>& work) {
  share_tasks(tasks, host_thread_count(), run_on_host_threads,
              [&](std::int64_t task, int /*worker*/) { work(task); });
}

std::int64_t sum_over_parts(std::int64_t count,
                            const std::function<std::int64_t(std::int64_t, std::int64_t)>& work) {
  constexpr std::int64_t part = 1 << 13;
  if (count < 8 * part) return work(0, count);
  std::atomic<std::int64_t> sum{0};
  run_tasks((count + part - 1) / part, [&](std::int64_t task) {
    sum += work(task * part, std::min(count, (task + 1) * part));
  });
  return sum;
}

}  // namespace wherry::detail::sparse
