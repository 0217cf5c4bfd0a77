// Kernels for a real space. Their object code must not mention the checks of `emulated`.

#include <wherry/wherry.hpp>

struct Smooth {
  wherry::In<double**> from;
  wherry::Overwrite<float*> to;

  KOKKOS_FUNCTION double row_sum(std::int64_t i) const {
    double sum = 0;
    for (std::size_t j = 0; j < from.extent(1); ++j) sum += from(i, j);
    return sum;
  }
  KOKKOS_FUNCTION void operator()(std::int64_t i) const { to(i) = static_cast<float>(row_sum(i)); }
  KOKKOS_FUNCTION void operator()(std::int64_t i, double& sum) const {
    sum += row_sum(i) + from.data()[0];
  }
};

struct OverABox {
  wherry::InOut<double**> v;
  KOKKOS_FUNCTION void operator()(std::int64_t i, std::int64_t j) const { v(i, j) *= 2; }
  KOKKOS_FUNCTION void operator()(std::int64_t i, std::int64_t j, double& sum) const {
    sum += v(i, j);
  }
};

/// Too long for the compiler to inline of its own accord.
struct Long {
  wherry::InOut<double*> v;

  template <int... k>
  KOKKOS_FUNCTION void shift(std::int64_t i, std::integer_sequence<int, k...> /*all*/) const {
    ((v(i + k) += v(i + k + 1)), ...);
  }
  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    shift(i, std::make_integer_sequence<int, 40>{});
  }
};

void run(const Long& functor) {
  wherry::parallel_for(Kokkos::DefaultHostExecutionSpace{}, "long", 1, functor);
}

double run(const Smooth& smooth, std::int64_t n) {
  double sum = 0;
  wherry::parallel_for(Kokkos::DefaultHostExecutionSpace{}, "for", n, smooth);
  wherry::parallel_reduce(Kokkos::DefaultHostExecutionSpace{}, "reduce", n, smooth, sum);
  return sum;
}

double run(const OverABox& functor, const wherry::MDRange<2>& box) {
  double sum = 0;
  wherry::parallel_for(Kokkos::DefaultHostExecutionSpace{}, "for", box, functor);
  wherry::parallel_reduce(Kokkos::DefaultHostExecutionSpace{}, "reduce", box, functor, sum);
  return sum;
}
