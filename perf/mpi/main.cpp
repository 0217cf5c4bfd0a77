// Every rank runs every benchmark, and the first one prints.

#include "team.hpp"

namespace {

struct Silence : benchmark::BenchmarkReporter {
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& /*runs*/) override {}
};

}  // namespace

int main(int argc, char** argv) {
  const wherry::mpi::ScopeGuard guard(argc, argv);
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  for (const auto add_benchmarks : perf::suites()) add_benchmarks();
  Silence silence;
  benchmark::RunSpecifiedBenchmarks(perf::Team::world_rank() == 0 ? nullptr : &silence);
  benchmark::Shutdown();
  return perf::any_answer_wrong ? 1 : 0;
}
