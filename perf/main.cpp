#include "compare.hpp"

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  benchmark::AddCustomContext("kokkos", std::to_string(KOKKOS_VERSION));
  for (const auto add_benchmarks : perf::suites()) add_benchmarks();
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  return perf::any_answer_wrong ? 1 : 0;
}
