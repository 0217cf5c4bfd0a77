// What emulated tells of a port, and the ways to say what a launch uses.

#include <Kokkos_DualView.hpp>
#include <Kokkos_Random.hpp>
#include <Kokkos_ScatterView.hpp>
#include <Kokkos_UnorderedMap.hpp>
#include <array>

#include "support/spaces.hpp"

namespace porting {

using Ints = wherry::Array<int*>;

/// Its members are private, and it has a constructor, so no trait can see them.
template <class Raw>
class Beside {
 public:
  Beside(const InOut<int*>& v, const Raw& raw) : v_(v), raw_(raw) {}
  KOKKOS_FUNCTION void operator()(int i) const { v_(i) += 1; }

 private:
  InOut<int*> v_;
  Raw raw_;
};

template <class Call>
std::string warnings_of(const Call& call) {
  testing::internal::CaptureStderr();
  call();
  return testing::internal::GetCapturedStderr();
}

class Emulated : public Clean {
 protected:
  Emulated() { wherry::set_default_space(Space::emulated); }

  /// Warns and runs, and under `Mismatch::error` throws and runs nothing.
  template <class Raw>
  static void expect_named(const Raw& raw, const std::string& label) {
    const Ints v("v", 3);
    const auto launch = [&] { wherry::parallel_for("beside", 3, Beside<Raw>(v, raw)); };
    EXPECT_TRUE(holds(warnings_of(launch), {"\"beside\"", "raw View", label}));
    EXPECT_EQ(warnings_of(launch), "");
    const wherry::MismatchScope strict(wherry::Mismatch::error);
    EXPECT_TRUE(throws<wherry::MismatchError>(launch, {"raw View", label}));
    EXPECT_EQ(v.get()(2), 2);
    const wherry::MismatchScope fine(wherry::Mismatch::copy);
    EXPECT_EQ(warnings_of([&] { wherry::parallel_for("excused", 3, Beside<Raw>(v, raw)); }), "");
  }
};

TEST_F(Emulated, NamesEachRawViewBesideAnAccessor) {
  expect_named(HostView<const int*>(HostView<int*>("plain", 3)), "\"plain\"");
  expect_named(std::pair(HostView<int*>("one", 3), HostView<int>("two")), R"("one" and "two")");
  expect_named(Kokkos::Random_XorShift64_Pool<HostExec>(1), "Random_XorShift64");
  expect_named(Kokkos::UnorderedMap<int, int, HostExec>(4), "UnorderedMap");
  expect_named(Kokkos::DualView<int*>("dual", 3), "\"dual\"");
  expect_named(Kokkos::Experimental::create_scatter_view(HostView<int*>("bins", 3)), "bins\"");
}

TEST_F(Emulated, SaysNothingOfAFunctorWithNoRawView) {
  const Ints v("v", 3);
  const std::array<std::uintptr_t, 2> numbers{0x7f00'0000'1000, 0x7f00'0000'1001};
  EXPECT_EQ(warnings_of([&] { wherry::parallel_for("clean", 3, Beside(InOut<int*>(v), numbers)); }),
            "");
}

TEST_F(Emulated, ARawViewOfAnAccessorsMemoryIsNamedAndSeesItsWrites) {
  const HostView<int*> raw("aliased", 1);
  const auto v = wherry::inout(raw);
  const auto kernel = [=](int i) {
    v(i) += 1;
    raw(i) += 10;
  };
  EXPECT_TRUE(holds(warnings_of([&] {
                      wherry::parallel_for("both", Kokkos::RangePolicy<HostExec>(0, 1), kernel);
                    }),
                    {"raw View \"aliased\""}));
  EXPECT_EQ(raw(0), 11);
}

void team_lambda(const InOut<int*>& v) {
  wherry::parallel_for(
      "team lambda", wherry::Teams{3, 1},
      KOKKOS_LAMBDA(const Kokkos::TeamPolicy<>::member_type& team) { v(team.league_rank()) += 1; });
}

TEST_F(Emulated, ALaunchThatIsTiedToTheHostIsEmulatedThere) {
  std::vector<int> v(3);
  const Beside<int> functor(v, 0);
  wherry::parallel_for("policy", Kokkos::RangePolicy<HostExec>(0, 3), functor);
  EXPECT_EQ(moved(), Moved(12, 12));
  EXPECT_TRUE(throws<wherry::AccessError>(
      [&] { wherry::parallel_for("too far", Kokkos::RangePolicy<HostExec>(3, 4), functor); },
      {"the index (3)"}));
  moved();
  team_lambda(v);
  wherry::parallel_for("usual policy", Kokkos::RangePolicy<>(0, 3), functor);
  EXPECT_EQ(v, (std::vector<int>{3, 3, 3}));
  EXPECT_EQ(holds(report_text(), {"Not on the default space", "\"team lambda\"",
                                  "its Kokkos policy fixes the space"}),
            has_device);
  EXPECT_EQ(moved(), Moved(24, 24));
}

struct Fields {
  struct Step {};
  InOut<int*> x;
  InOut<int*> weights;
  InOut<int*> output;
  KOKKOS_FUNCTION void operator()(Step /*tag*/, int i) const { x(i) += weights(i); }
};

TEST_ON_EACH_SPACE(AccessScope);

TEST_P(AccessScope, MovesOnlyWhatItNamesAndOnlyReadsWhatIsIn) {
  const Ints x("x", counting(4));
  const Ints weights("weights", counting(4));
  const Ints output("output", counting(4));
  const Fields fields{x, weights, output};
  const auto step = [&] {
    wherry::parallel_for(space(), "step", wherry::Range{0, 4}.tag<Fields::Step>(), fields);
  };
  for (int n = 0; n < 3; ++n) {
    const wherry::AccessScope only(fields.x, wherry::in(weights));
    step();
    EXPECT_EQ(output.host_read()(3) + weights.host_read()(3), 6);
  }
  EXPECT_EQ(moved(), Moved(32 * copies_host(), 0));
  step();
  EXPECT_EQ(x.get()(3), 15);
  EXPECT_EQ(moved(), Moved(16 * copies_host(), 16 * copies_host()));
}

TEST_P(AccessScope, LetsWithViewsOnlyReadThroughViewsThatAreNotConst) {
  std::vector<int> v = counting(4);
  const wherry::AccessScope only(wherry::in(v));
  wherry::with_views(
      space(), "read",
      [](const auto& /*exec*/, const auto& view) {
        static_assert(!std::is_const_v<typename std::decay_t<decltype(view)>::value_type>);
      },
      wherry::inout(v));
  EXPECT_EQ(moved(), Moved(16 * copies_host(), 0));
}

TEST_F(Emulated, ChecksWhatAnAccessScopeSays) {
  const Ints x("x", 4);
  const Ints weights("weights", counting(4));
  const auto step = [&] {
    wherry::parallel_for("step", wherry::Range{0, 4}.tag<Fields::Step>(), Fields{x, weights, {}});
  };
  {
    const wherry::AccessScope only(x);
    EXPECT_TRUE(throws<wherry::AccessError>(step, {"\"weights\"", "AccessScope"}));
  }
  const wherry::AccessScope only(wherry::in(x), weights);
  EXPECT_TRUE(throws<wherry::AccessError>(step, {"wrote element (1) of \"x\""}));
  EXPECT_TRUE(throws<wherry::AccessError>(
      [&] {
        wherry::with_views(
            Space::emulated, "write",
            [](const auto& exec, const auto& view) { Kokkos::deep_copy(exec, view, 9); },
            wherry::inout(x));
      },
      {"wrote element (0) of \"x\""}));
}

/// As a `std::span`.
template <class T>
struct Span {
  T* first;
  std::size_t count;
  T* data() const { return first; }
  T* begin() const { return first; }
  std::size_t size() const { return count; }
};

TEST_ON_EACH_SPACE(Ranges);

TEST_P(Ranges, AreSources) {
  std::array<int, 4> array{1, 2, 3, 4};
  int built_in[] = {5, 6};
  wherry::parallel_for(space(), "array", 4, Beside<int>(array, 0));
  wherry::parallel_for(space(), "span", 2,
                       Beside<int>(wherry::inout(Span<int>{array.data() + 1, 2}), 0));
  wherry::parallel_for(space(), "built in", 2, Beside<int>(wherry::inout(built_in), 0));
  EXPECT_EQ(array, (std::array{2, 4, 5, 5}));
  EXPECT_EQ(built_in[1], 7);
  EXPECT_EQ(wherry::in(std::as_const(array)).size(), 4U);
  EXPECT_EQ(Ints("copy", Span<const int>{array.data(), 3}).get()(2), 5);
}

}  // namespace porting
