#pragma once

// How a total gets into the caller's results: from the host, or by the kernel's last thread.

#include <wherry/launch/detail/results.hpp>

namespace wherry::detail {

/// The first value for the `I`th result.
template <class Rule, std::size_t I, class Total>
KOKKOS_FORCEINLINE_FUNCTION auto* values_for(Total& total) {
  if constexpr (Rule::has_several) {
    return &item<I>(total);
  } else {
    return Rule::hooks::first(total);
  }
}

/// A conversion between classes may be for the host alone.
template <class T, class Value>
inline constexpr bool converts_anywhere = (std::is_same_v<T, Value> &&
                                           !std::is_same_v<T, long double>) ||
                                          (std::is_arithmetic_v<T> && std::is_arithmetic_v<Value> &&
                                           sizeof(T) <= 8 && sizeof(Value) <= 8);

template <class Rule, class Numbers, class... Results>
struct Delivery;

template <class Rule, std::size_t... I, class... Results>
struct Delivery<Rule, std::index_sequence<I...>, Results...> {
  using Total = Accumulator<typename Rule::value_type>;
  template <std::size_t number>
  using ValueFor = std::remove_pointer_t<decltype(values_for<Rule, number>(
      std::declval<std::add_lvalue_reference_t<Total>>()))>;

  static constexpr bool suits_a_device =
      ((ResultTraits<Results>::follows_a_device &&
        converts_anywhere<ResultElement<Results>, ValueFor<I>>)&&...);

  template <class T>
  struct Target {
    T* data;
    std::int64_t stride;
    std::int64_t count;

    template <class Value>
    KOKKOS_FORCEINLINE_FUNCTION void store(const Value* values) const {
      for (std::int64_t i = 0; i < count; ++i)
        ::new (static_cast<void*>(data + i * stride)) T(static_cast<T>(values[i]));
    }
  };

  /// For a device's kernel. Without results it does nothing.
  explicit Delivery([[maybe_unused]] const ResultSlot* results)
      : targets{{target<ResultElement<Results>>(results, I)}...}, is_wanted(results != nullptr) {}

  KOKKOS_FORCEINLINE_FUNCTION void operator()([[maybe_unused]] const Rule& rule,
                                              [[maybe_unused]] Total total) const {
    if (!is_wanted) return;
    if constexpr (Rule::has_several) rule.reducer.finish(total);
    (item<I>(targets).store(values_for<Rule, I>(total)), ...);
  }

  /// The same from the host.
  static void store([[maybe_unused]] const Rule& rule, [[maybe_unused]] Total total,
                    [[maybe_unused]] const ResultSlot* results, [[maybe_unused]] Launch& launch,
                    [[maybe_unused]] const Queue& queue) {
    if constexpr (Rule::has_several) rule.reducer.finish(total);
    (store_result<ResultElement<Results>>(values_for<Rule, I>(total), results[I].region, launch,
                                          queue),
     ...);
  }

  List<Target<ResultElement<Results>>...> targets;
  bool is_wanted;

 private:
  template <class T>
  static Target<T> target(const ResultSlot* results, std::size_t number) {
    if (results == nullptr) return {};
    const Region& region = results[number].region;
    return {reinterpret_cast<T*>(region.data), region.rank > 0 ? region.strides[0] : 0,
            region.size()};
  }
};

}  // namespace wherry::detail
