#include <atomic>
#include <wherry/diagnostics/mismatch.hpp>

#include "base/environment.hpp"

namespace wherry {
namespace {

constexpr int no_choice = -1;
std::atomic<int> process_choice{no_choice};
thread_local std::optional<Mismatch> scope_choice;

}  // namespace

void set_mismatch(Mismatch choice) { process_choice = static_cast<int>(choice); }

MismatchScope::MismatchScope(Mismatch choice) : outer_(scope_choice) { scope_choice = choice; }

MismatchScope::~MismatchScope() { scope_choice = outer_; }

Mismatch detail::current_mismatch() {
  if (scope_choice) return *scope_choice;
  if (int unset = no_choice; process_choice == unset) {
    const auto chosen = choice_from_environment("WHERRY_MISMATCH", {"copy", "warn", "error"});
    process_choice.compare_exchange_strong(unset, chosen.value_or(0));
  }
  return static_cast<Mismatch>(process_choice.load());
}

}  // namespace wherry
