#include <atomic>
#include <memory>

#include "device/host_threads.hpp"
#include "device/runtime.hpp"

namespace wherry::detail {
namespace {

thread_local const Label* own_kernel = nullptr;

// OpenMP keeps one set of workers for each thread that starts regions. Such a thread shares a
// board with its workers once, and from then on posts each threaded kernel there.
using Board = std::atomic<const Label*>;
thread_local std::shared_ptr<Board> team_board;
thread_local Board* posted_on = nullptr;

}  // namespace

void enter_kernel(const Label& label, bool threaded) {
  own_kernel = &label;
  if (!threaded) return;
  if (team_board == nullptr) {
    const auto board = std::make_shared<Board>(nullptr);
    run_on_host_threads(host_thread_count(), [&](int /*worker*/) { team_board = board; });
  }
  posted_on = team_board.get();
  posted_on->store(&label, std::memory_order_release);
}

void leave_kernel() {
  own_kernel = nullptr;
  if (posted_on != nullptr) posted_on->store(nullptr, std::memory_order_relaxed);
  posted_on = nullptr;
}

const Label* enclosing_kernel() {
  if (own_kernel != nullptr || team_board == nullptr) return own_kernel;
  const Label* const posted = team_board->load(std::memory_order_acquire);
  return posted != nullptr && in_thread_team() ? posted : nullptr;
}

}  // namespace wherry::detail
