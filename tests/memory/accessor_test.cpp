#include "support/kernels.hpp"

TEST_ON_EACH_SPACE(Accessors);

struct Inner {
  In<int*> x;
};
struct Nested {
  Inner inner[2];
  struct {
    const InOut<int*> y;
  } deep;
  InOut<int*> unused;
  KOKKOS_FUNCTION void operator()(Index i) const { deep.y[i] += inner[0].x(i) * inner[1].x(i); }
};

TEST_P(Accessors, AreFoundInNestedStructsArraysAndConstMembers) {
  const std::vector<int> a{1, 2};
  const std::vector<int> b{10, 100};
  std::vector<int> y{5, 5};
  wherry::parallel_for(space(), "nested", 2, Nested{{{a}, {b}}, {y}, {}});
  EXPECT_EQ(y, (std::vector{15, 205}));
}

void add_in_lambda(Space space, const Inner& inner, std::vector<int>& sums) {
  const auto y = wherry::inout(sums);
  wherry::parallel_for(
      space, "lambda", sums.size(), KOKKOS_LAMBDA(Index i) { y(i) += inner.x(i); });
}

TEST_P(Accessors, CapturedByALambdaMoveOnce) {
  const std::vector<int> x{1, 2, 3};
  std::vector<int> y{10, 10, 10};
  add_in_lambda(space(), Inner{x}, y);
  EXPECT_EQ(y, (std::vector{11, 12, 13}));
  EXPECT_EQ(moved(), Moved(24 * copies_host(), 12 * copies_host()));
}

struct CopiesByHand {
  InOut<int*> v;
  explicit CopiesByHand(const InOut<int*>& given) : v(given) {}
  KOKKOS_FUNCTION CopiesByHand(const CopiesByHand& other) {
    const InOut<int*> temporary = other.v;  // NOLINT(performance-unnecessary-copy-initialization)
    v = temporary;
  }
  KOKKOS_FUNCTION void operator()(Index i) const { v(i) += 1; }
};

TEST_P(Accessors, SurviveAHandWrittenCopyConstructor) {
  std::vector<int> v{1, 2};
  wherry::parallel_for(space(), "by hand", 2, CopiesByHand(v));
  EXPECT_EQ(v, (std::vector{2, 3}));
}

/// Makes its accessor anew in each copy that is not yet bound.
struct Remakes {
  const std::vector<int>* values;
  In<int*> v;
  explicit Remakes(const std::vector<int>& given) : values(&given) {}
  KOKKOS_FUNCTION Remakes(const Remakes& other) : values(other.values), v(other.v) {
    WHERRY_ON_HOST((if (v.data() == nullptr) v = wherry::in(*values);))
  }
  KOKKOS_FUNCTION void operator()(Index i, Index& sum) const { sum += v(i); }
};

TEST_P(Accessors, MadeByTheCopyConstructorLastForTheLaunch) {
  const std::vector<int> v{1, 2};
  Index sum = 0;
  wherry::parallel_reduce(HostExec{}, "remakes", 2, Remakes(v), sum);
  EXPECT_EQ(sum, 3);
}

struct ThrowsOnCopy {
  InOut<int*> v;
  explicit ThrowsOnCopy(const InOut<int*>& given) : v(given) {}
  ThrowsOnCopy(const ThrowsOnCopy& other) : v(other.v) { throw std::logic_error("no copy"); }
  void operator()(Index i) const { v(i) = 0; }
};

TEST_P(Accessors, AreLeftAloneWhenCopyingTheFunctorThrows) {
  const auto view = counted(HostView<int*>("v", 2));
  EXPECT_THROW(wherry::parallel_for(HostExec{}, "throws", 2, ThrowsOnCopy(view)), std::logic_error);
  EXPECT_EQ(view.use_count(), 1);
  wherry::parallel_for(space(), "twice", 2, Double<>{view});
  EXPECT_EQ(view(1), 2);
}

struct Many {
  InOut<int*>
      v[150];  // more than a launch holds inline, and more than a kernel's 4 kB of arguments
  KOKKOS_FUNCTION void operator()(Index i) const { v[i](0) += static_cast<int>(i); }
};

TEST_P(Accessors, MayBeVeryMany) {
  std::vector<int> values(150, 0);
  Many many;
  for (int i = 0; i < 150; ++i) many.v[i] = wherry::inout(&values[i], 1);
  wherry::parallel_for(space(), "many", 150, many);
  EXPECT_EQ(values, counting(150));
}

TEST_P(Accessors, ShareOwnershipOfAView) {
  InOut<int*> kept;
  {
    const auto view = counted(DeviceView<int*>("v", 3));
    kept = view;
    EXPECT_EQ(view.use_count(), 2);
    wherry::parallel_for(space(), "twice", 3, Double<>{view});
    EXPECT_EQ(view.use_count(), 2);
  }
  wherry::parallel_for(space(), "twice", 3, Double<>{kept});
  EXPECT_EQ(memory_of(wherry::get(kept)), (std::vector{0, 4, 8}));
}

TEST_P(Accessors, HaveAShapeButNoDataOutsideALaunchsOwnCopy) {
  std::vector<int> v{1, 2, 3};
  const Double<> twice{v};
  wherry::parallel_for(space(), "twice", 3, twice);
  EXPECT_EQ(twice.v.data(), nullptr);
  EXPECT_EQ(twice.v.extent(0), 3U);

  const int* by_reference = v.data();
  wherry::parallel_for(HostExec{}, "by reference", 1,
                       [&](Index) { by_reference = twice.v.data(); });
  EXPECT_EQ(by_reference, nullptr);
}

KOKKOS_INLINE_FUNCTION int first_of(
    In<int**> matrix) {  // NOLINT(performance-unnecessary-value-param)
  return matrix(0, 0);
}

struct Describe {
  InOut<int* [3], Kokkos::LayoutRight> stated;
  In<int**> strided;
  Overwrite<Index*> facts;
  KOKKOS_FUNCTION void operator()(Index /*i*/) const {
    const auto row = Kokkos::subview(strided.view(), 1, Kokkos::ALL);
    const Index all[] = {Index(stated.extent(0)),  stated.extent_int(1),
                         Index(stated.extent(2)),  Index(stated.stride(0)),
                         Index(stated.size()),     Index(strided.stride(1)),
                         Index(In<int**>::rank()), row(2),
                         stated.view()(1, 2),      stated.data()[4],
                         first_of(stated)};
    for (int i = 0; i < 11; ++i) facts(i) = all[i];
  }
};

TEST_P(Accessors, IndexAndDescribeThemselvesLikeViews) {
  static_assert(In<int**>::rank == 2);
  static_assert(std::is_same_v<In<int*>::value_type, const int>);
  static_assert(std::is_same_v<Overwrite<int*>::value_type, int>);
  static_assert(std::is_same_v<In<int*>::view_type::memory_space, Kokkos::AnonymousSpace>);
  static_assert(sizeof(In<double*>) <= 32);
  std::vector<int> rows = counting(6, 10);
  const auto columns = counted(HostView<int**, Kokkos::LayoutLeft>("columns", 2, 3));
  std::vector<Index> facts(11);
  wherry::parallel_for(space(), "describe", 1,
                       Describe{wherry::inout(rows.data(), 2, 3), columns, facts});
  EXPECT_EQ(facts, (std::vector<Index>{2, 3, 1, 3, 6, 2, 2, 5, 15, 14, 10}));
}

template <class Counter>
struct Count {
  Counter total;
  KOKKOS_FUNCTION void operator()(Index /*i*/) const { total() += 1; }
};

TEST_P(Accessors, AreAtomicWhenTheyOrTheirViewsSaySo) {
  using Atomic = Kokkos::MemoryTraits<Kokkos::Atomic>;
  const HostView<int> total("total");
  const Kokkos::View<int, Kokkos::HostSpace, Atomic> atomic_view = total;
  static_assert(std::is_same_v<decltype(wherry::inout(atomic_view)), InOut<int, Atomic>>);
  wherry::parallel_for(space(), "count", 200'000, Count<InOut<int, Atomic>>{total});
  EXPECT_EQ(total(), 200'000);
}

class Solver {
 public:
  Solver(Space space, std::vector<int>& v) : space_(space), v_(v) {
    wherry::parallel_for(space_, "from a constructor", v_.size(), Double<>{v_});
    step();
  }

 private:
  void step() { wherry::parallel_for(space_, "from a private method", v_.size(), Double<>{v_}); }
  Space space_;
  InOut<int*> v_;
};

TEST_P(Accessors, LaunchFromConstructorsAndPrivateMethods) {
  std::vector<int> v{1, 2};
  const Solver solver(space(), v);
  EXPECT_EQ(v, (std::vector{4, 8}));
}
