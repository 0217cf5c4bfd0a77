#include "compare.hpp"

namespace {

std::string compiler() {
#ifdef __clang__
  const char* const host = "clang++ " __clang_version__;
#else
  const char* const host = "g++ " __VERSION__;
#endif
#ifdef __NVCC__
  return "nvcc " + std::to_string(__CUDACC_VER_MAJOR__) + '.' +
         std::to_string(__CUDACC_VER_MINOR__) + " over " + host;
#else
  return host;
#endif
}

}  // namespace

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  benchmark::AddCustomContext("kokkos", std::to_string(KOKKOS_VERSION));
  benchmark::AddCustomContext("compiler", compiler());
  for (const auto add_benchmarks : perf::suites()) add_benchmarks();
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  return perf::any_answer_wrong ? 1 : 0;
}
