// Compiles as it stands. Each macro turns one line into a misuse that must not.

#include <Kokkos_DynRankView.hpp>
#include <Kokkos_OffsetView.hpp>
#include <string>
#include <vector>
#include <wherry/kokkos.hpp>
#include <wherry/sparse.hpp>

using wherry::In;
using wherry::InOut;
using HostExec = Kokkos::DefaultHostExecutionSpace;

struct Nothing {
  KOKKOS_FUNCTION void operator()(int /*i*/) const {}
  KOKKOS_FUNCTION void operator()(int /*i*/, int& /*sum*/) const {}
};
struct ByValue {
  KOKKOS_FUNCTION void operator()(int /*i*/, int /*sum*/) const {}
};
struct NarrowJoin {
  KOKKOS_FUNCTION void operator()(int /*i*/, long& /*sum*/) const {}
  KOKKOS_FUNCTION void join(int& /*to*/, const int& /*from*/) const {}
};
struct Pair {
  KOKKOS_FUNCTION std::tuple<int, int> operator()(int x) const { return {x, x}; }
};
struct Words {
  std::tuple<std::string, int> operator()(int x) const { return {"x", x}; }
};
struct Imaginary {
  KOKKOS_FUNCTION Kokkos::complex<double> operator()(int x) const { return {0, 1.0 * x}; }
};
struct DefaultTeam {
  KOKKOS_FUNCTION void operator()(const Kokkos::TeamPolicy<>::member_type& /*team*/) const {}
};

#ifdef EXPORT_COUNT
WHERRY_EXPORT_SOA(pair, Pair, (int, int, int), (int))
#endif

std::size_t misuse(std::vector<int>& v, const std::vector<int>& constant) {
#if defined(TEMPORARY_VECTOR)
  wherry::in(std::vector<int>(3));
#elif defined(WRITE_TO_CONST)
  wherry::inout(constant);
#elif defined(WRONG_ELEMENT)
  const In<double*> x = v;
#elif defined(WRONG_RANK)
  const In<int**> x = v;
#elif defined(MEMORY_SPACE)
  const In<int*, Kokkos::HostSpace> x = v;
#elif defined(NOT_A_SOURCE)
  wherry::in(v.data());
#elif defined(TEMPORARY_RESULT)
  wherry::parallel_reduce("sum", 1, Nothing{}, 0);
#elif defined(ACCUMULATOR_BY_VALUE)
  wherry::parallel_reduce("sum", 1, ByValue{}, Kokkos::Sum<int>(v[0]));
#elif defined(HOOKS_OF_ANOTHER_TYPE)
  wherry::parallel_reduce("sum", 1, NarrowJoin{}, v[0]);
#elif defined(NOT_A_POLICY)
  wherry::parallel_for("for", 1.5, Nothing{});
#elif defined(BARE_SOURCE)
  wherry::with_views(
      "views", [](auto, auto) {}, v);
#elif defined(NON_TRIVIAL_TUPLE)
  auto words = wherry::map(HostExec{}, "words", Words{}, v);
#elif defined(TOO_FEW_OUTPUTS)
  wherry::map_into("pair", std::tie(v), Pair{}, constant);
#elif defined(OUTPUT_WITHOUT_TIE)
  wherry::map_into("pair", v, Pair{}, constant);
#elif defined(OUTPUT_TYPE)
  wherry::map_into("complex", std::tie(v), Imaginary{}, constant);
#elif defined(WRONG_ARGUMENTS)
  auto pairs = wherry::map("pair", Pair{}, v, v);
#elif defined(TOO_FEW_REDUCERS)
  wherry::map_reduce("pair", std::tuple{Kokkos::Sum<int>(v[0])}, Pair{}, constant);
#elif defined(NOT_A_REDUCER)
  wherry::map_reduce("pair", std::tie(v[0], v[1]), Pair{}, constant);
#elif defined(WRONG_STRUCT)
  auto pairs = wherry::to_structs<std::pair<int, int>>("pairs", wherry::SoA<int, int, int>());
#elif defined(MIXED_RANKS)
  const wherry::SoA<int, float**> r;
#elif defined(WRITE_TO_READ_ROW)
  wherry::in(wherry::SoA<int, int>())(0) = std::make_tuple(1, 2);
#elif defined(SHORT_ROW)
  wherry::inout(wherry::SoA<int, int>())(0) = 1;
#elif defined(INDEX_COUNT)
  In<int*>{v}(0, 0);
#elif defined(INDEX_TYPE)
  wherry::host_read(v)(0.5);
#elif defined(COPY_CONVERTS)
  wherry::deep_copy(v, std::vector<double>(3));
#elif defined(COPY_FROM_POINTER)
  const bool flags[3] = {};
  wherry::deep_copy(Kokkos::View<bool*>("mask", 3), flags);
#elif defined(COPY_TO_NUMBER)
  wherry::deep_copy(v[0], Kokkos::View<int>("one"));
#elif defined(COPY_TO_TEMPORARY)
  wherry::deep_copy(std::vector<int>(3), v);
#elif defined(GUARD_ON_CONST)
  const auto guard = wherry::host_write(constant);
#elif defined(CONST_ARRAY)
  wherry::inout(wherry::Array<const int*>("a", v));
#elif defined(TEMPORARY_RESIDENT)
  const wherry::Resident keep(v, std::vector<int>(3));
#elif defined(EXTENT_COUNT)
  wherry::Array<int**>("a", 2, 3).resize(4);
#elif defined(SUBVIEW_ARGUMENTS)
  wherry::subview(wherry::Array<int**>("a", 2, 3), 1);
#elif defined(SHALLOW_LAYOUT)
  const wherry::Array<int**, Kokkos::LayoutLeft> a = wherry::Array<int**>("a", 2, 3);
#elif defined(PREFETCH_NOWHERE)
  wherry::Array<int*>("a", 2).prefetch("cuda");
#elif defined(SOLVER_TYPE)
  wherry::sparse::Solver<int>(wherry::sparse::Pattern::from_coo(1, v, v));
#elif defined(SOLVER_ELEMENT)
  wherry::sparse::Solver<float>(wherry::sparse::Pattern::from_coo(1, v, v)).factor(v).ok();
#elif defined(SOLVER_RESULT)
  const std::vector<float> b(1);
  wherry::sparse::Solver<float>(wherry::sparse::Pattern::from_coo(1, v, v)).solve(b, b).ok();
#elif defined(PATTERN_INDEX)
  wherry::sparse::Pattern::from_coo(1, v, std::vector<double>(1));
#elif defined(DYNAMIC_RANK)
  wherry::in(Kokkos::DynRankView<double>());
#elif defined(OFFSET_VIEW)
  const In<double*> offset = Kokkos::Experimental::OffsetView<double*>();
#elif defined(RENAMED_CONST)
  wherry::kokkos::deep_copy(wherry::kokkos::View<const int*>(), 1);
#elif defined(RENAMED_LAYOUT)
  const wherry::kokkos::View<int**, Kokkos::LayoutLeft> left =
      wherry::kokkos::View<int**, Kokkos::LayoutRight>();
#elif defined(TEAM_MEMBER)
  wherry::parallel_for(wherry::Space::serial, "teams", wherry::Teams{1}, DefaultTeam{});
#elif defined(CONFLICTING_INSTANCE)
  wherry::parallel_for(Kokkos::Serial{}, "for", Kokkos::RangePolicy<>(0, 1), Nothing{});
#endif
  return InOut<int*>(v).size() + In<int*>(constant).size();
}
