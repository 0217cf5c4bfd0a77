#include "command.hpp"

#include <cstdio>
#include <wherry/config.hpp>
#include <wherry/diagnostics/error.hpp>

#include "device/host_threads.hpp"
#include "device/runtime.hpp"
#include "info/facts.hpp"
#include "runtime.hpp"

namespace wherry::cli {
namespace {

namespace config = detail::config;

Facts facts_of_the_build() {
  Facts facts;
  const int kokkos = detail::kokkos_version();
  facts.kokkos = std::to_string(kokkos / 10000) + '.' + std::to_string(kokkos / 100 % 100) + '.' +
                 std::to_string(kokkos % 100);
  for (const Space space : available_spaces()) facts.spaces.emplace_back(space_name(space));
  if (config::has_sparse) facts.components.emplace_back("sparse");
  if (config::has_kokkos_kernels) facts.components.emplace_back("iterative");
  if (config::has_cudss) facts.components.emplace_back("cudss");
  if (config::has_mpi) facts.components.emplace_back("mpi");
  return facts;
}

Threads threads_now() {
  return {detail::is_built_in(Space::openmp) ? detail::host_thread_count() : 1,
          detail::usable_cores(), detail::pinning_of_host_threads()};
}

void measure(Facts& facts) {
  try {
    const Runtime runtime;
    facts.threads = threads_now();  // Kokkos's own settings may have changed them
    facts.machine = detail::machine();
    facts.crossovers = crossovers_on(*facts.machine, facts.threads.count);
  } catch (const Error& error) {
    facts.advice.push_back({"error", true, error.what(), "Every call would throw this."});
  }
}

}  // namespace

Exit run_info(bool as_json) {
  Facts facts = facts_of_the_build();
  if (detail::has_device) {
    facts.devices = detail::survey_devices();
    if (const auto trouble = advice_on(*facts.devices)) facts.advice.push_back(*trouble);
  }
  facts.threads = threads_now();
  if (facts.advice.empty() || !facts.advice.front().is_fatal) measure(facts);
  for (const Advice& advice : advice_on(facts.threads)) facts.advice.push_back(advice);
  if (facts.machine && facts.machine->was_busy()) {
    facts.advice.push_back({"busy machine", false,
                            "the threads had to queue for their cores, so the times say little.",
                            "Measure again on cores that nothing else is using."});
  }
  std::fputs((as_json ? json_of(facts) + '\n' : text_of(facts)).c_str(), stdout);
  return facts.machine ? Exit::success : Exit::failure;
}

}  // namespace wherry::cli
