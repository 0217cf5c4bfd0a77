#include "progress_line.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "base/text.hpp"

namespace wherry::cli {
namespace {

constexpr std::chrono::milliseconds first_paint{500};
constexpr std::chrono::milliseconds next_paint{100};

/// A line that wrapped could not be painted over.
std::size_t usable_columns() {
  winsize size{};
  return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col - 1 : 79;
}

}  // namespace

ProgressLine::ProgressLine() {
  if (::isatty(STDERR_FILENO) != 0) printer_ = std::thread([this] { print_until_ended(); });
}

ProgressLine::~ProgressLine() { end(); }

void ProgressLine::begin(const std::string& step) {
  const std::lock_guard lock(mutex_);
  step_ = step;
  detail_.clear();
  step_time_.lap();
}

void ProgressLine::set_detail(const std::string& detail) {
  const std::lock_guard lock(mutex_);
  detail_ = ": " + detail;
}

void ProgressLine::end() {
  if (!is_on()) return;
  {
    const std::lock_guard lock(mutex_);
    has_ended_ = true;
  }
  ended_.notify_one();
  printer_.join();
}

void ProgressLine::print_until_ended() {
  std::unique_lock lock(mutex_);
  std::size_t width = 0;
  for (auto pause = first_paint; !ended_.wait_for(lock, pause, [&] { return has_ended_; });) {
    const auto tenths = static_cast<std::int64_t>(step_time_.seconds() * 10);
    std::string line = step_ + ", " + detail::decimal(tenths, 1) + " s" + detail_;
    width = std::min(std::max(width, line.size()), usable_columns());
    line.resize(width, ' ');
    lock.unlock();  // a stopped terminal must not hold up the solver
    std::fprintf(stderr, "\r%s", line.c_str());
    lock.lock();
    pause = next_paint;
  }
  if (width > 0) std::fprintf(stderr, "\r%s\r", std::string(width, ' ').c_str());
}

}  // namespace wherry::cli
