// The host time that Wherry adds to a launch. Both sides build their functor from Views each time.

#include <array>

#include "launches.hpp"

namespace perf {

template <class Exec, class View>
void lambda_on_views(const View& total, const View& x, const View& y) {
  Kokkos::parallel_for(
      "gather", Kokkos::RangePolicy<Exec>(0, 1),
      KOKKOS_LAMBDA(std::int64_t i) { total(i) += x(i) + y(i); });
}

void lambda_on_accessors(wherry::Space space, const wherry::InOut<double*>& total,
                         const wherry::In<double*>& x, const wherry::In<double*>& y) {
  wherry::parallel_for(
      space, "gather", 1, KOKKOS_LAMBDA(std::int64_t i) { total(i) += x(i) + y(i); });
}

namespace {

enum class Form { functor, lambda, arrays };

template <class Exec, Form form, std::size_t... i>
void launch_cost(benchmark::State& state, wherry::Space space,
                 std::index_sequence<i...> /*inputs*/) {
  using View = Kokkos::View<double*, Exec>;
  constexpr std::size_t inputs = sizeof...(i);
  const View total("total", 1);
  const std::array<View, inputs> terms{View("term" + std::to_string(i), 1)...};
  for (const View& term : terms) Kokkos::deep_copy(term, 1.0);

  using Array = wherry::Array<double*>;
  const Array tracked_total("total", 1);
  const std::array<Array, inputs> tracked_terms{Array("term", terms[i])...};

  const auto peer = [&] {
    if constexpr (form == Form::lambda) {
      lambda_on_views<Exec>(total, terms[i]...);
    } else {
      // The hint gives the peer the fast launch path too, however large its functor.
      using Policy =
          Kokkos::RangePolicy<Exec, Kokkos::Experimental::WorkItemProperty::HintLightWeight_t>;
      Kokkos::parallel_for("gather", Policy(0, 1),
                           Gather<View, View, inputs>{total, {terms[i]...}});
    }
  };
  const auto ours = [&] {
    if constexpr (form == Form::lambda) {
      lambda_on_accessors(space, total, terms[i]...);
    } else if constexpr (form == Form::arrays) {
      wherry::parallel_for(space, "gather", 1,
                           GatherAccessors<inputs>{tracked_total, {tracked_terms[i]...}});
    } else {
      wherry::parallel_for(space, "gather", 1, GatherAccessors<inputs>{total, {terms[i]...}});
    }
  };
  const Medians medians = compare(
      state, [&] { return seconds_per_launch(peer); }, [&] { return seconds_per_launch(ours); });
  state.counters["added_us"] = medians.added * 1e6;
  check(state, wherry::get(total)(0) + tracked_total.get()(0) ==
                   2.0 * batch * inputs * static_cast<double>(state.max_iterations + 1));
}

const Suite suite([] {
  for_each_space([](auto type, wherry::Space space) {
    using Exec = typename decltype(type)::type;
    if (space == wherry::Space::openmp) return;  // waking its threads drowns the difference
    const std::string on = std::string("/") + wherry::space_name(space);
    add("launch_3" + on, 301, [=](auto& state) {
      launch_cost<Exec, Form::functor>(state, space, std::make_index_sequence<2>{});
    });
    add("launch_3_lambda" + on, 301, [=](auto& state) {
      launch_cost<Exec, Form::lambda>(state, space, std::make_index_sequence<2>{});
    });
    add("launch_3_arrays" + on, 301, [=](auto& state) {
      launch_cost<Exec, Form::arrays>(state, space, std::make_index_sequence<2>{});
    });
    add("launch_12" + on, 301, [=](auto& state) {
      launch_cost<Exec, Form::functor>(state, space, std::make_index_sequence<11>{});
    });
  });
});

}  // namespace
}  // namespace perf
