#pragma once

#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>

#include "stopwatch.hpp"

namespace wherry::cli {

/// While it lives, one line of a terminal says what the program is doing and since when. A short
/// run shows nothing, and so does one whose standard error is no terminal.
class ProgressLine {
 public:
  ProgressLine();
  ~ProgressLine();

  bool is_on() const { return printer_.joinable(); }

  void begin(const std::string& step);
  void set_detail(const std::string& detail);

  /// Erases the line for good, before other output.
  void end();

 private:
  void print_until_ended();

  std::mutex mutex_;
  std::condition_variable ended_;
  bool has_ended_ = false;
  std::string step_;
  std::string detail_;
  Stopwatch step_time_;
  std::thread printer_;  // a thread, since reading and factoring call nobody back
};

}  // namespace wherry::cli
