#pragma once

#include "placement/history.hpp"
#include "support/spaces.hpp"

inline std::vector<Space> real_spaces_built_in() {
  std::vector<Space> spaces = wherry::available_spaces();
  spaces.pop_back();
  return spaces;
}

/// For its scope, the machine is one on which only `favourite` is any good, and nothing is known of
/// any workunit.
class Favouring {
 public:
  explicit Favouring(Space favourite) {
    wherry::detail::Machine machine;
    for (const Space space : real_spaces_built_in()) {
      const double latency = space == favourite ? 1e-9 : 1e6;
      machine.speeds[space] = {latency, latency, 0, 1e12, 0, 1e12, 1e-9, 1e3};
    }
    machine.upload.seconds.fill(1e-3);
    machine.download = machine.upload;
    start_anew(&machine);
  }
  ~Favouring() { start_anew(nullptr); }
  Favouring(const Favouring&) = delete;
  Favouring& operator=(const Favouring&) = delete;

 private:
  static void start_anew(const wherry::detail::Machine* machine) {
    wherry::detail::pretend_machine(machine);
    const auto lock = wherry::detail::lock_history();
    wherry::detail::forget_history();
  }
};

// NOLINTBEGIN(bugprone-macro-parentheses): the argument names a type
#define TEST_ON_EACH_REAL_SPACE(Suite)                                         \
  using Suite = OnEachSpace;                                                   \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(real_spaces_built_in()), \
                           testing::PrintToStringParamName())
// NOLINTEND(bugprone-macro-parentheses)
