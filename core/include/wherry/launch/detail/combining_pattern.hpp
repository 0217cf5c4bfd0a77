#pragma once

// What the patterns of reductions and scans share.

#include <array>
#include <wherry/launch/detail/accumulated.hpp>
#include <wherry/launch/detail/dispatch.hpp>
#include <wherry/launch/detail/reduction_kernel.hpp>
#include <wherry/launch/detail/results.hpp>

namespace wherry::detail {

template <std::size_t result_count>
struct CombiningPattern : LoopPattern {
  static constexpr bool combines_values = true;

  std::array<Region, result_count> results;
  std::int64_t value_bytes;

  template <class Exec>
  static constexpr bool stays_on_device() {
    return false;
  }

  void announce(SlotList& slots) const { slots.set_results(results.data(), result_count); }

  bool may_refuse() const { return value_bytes > 1024; }

  /// A device keeps a value for each thread of a block, and two more, in its team scratch.
  template <class Exec>
  std::string refusal([[maybe_unused]] Space space, [[maybe_unused]] const Exec& exec) const {
    if constexpr (ExecutionTraits<Exec>::is_device) {
      constexpr int threads =
          compat::reduces_in_whole_warps ? ExecutionTraits<Exec>::Warp::size : 1;
      const std::int64_t most = ExecutionTraits<Exec>::max_block_scratch(exec) / (threads + 2);
      if (value_bytes > most) return too_much_to_accumulate(space, value_bytes, most);
    }
    return {};
  }
};

/// The bytes of `count` elements of a `T[]`, or of a `T`.
template <class Value>
std::int64_t bytes_of_value(std::int64_t count) {
  return (count * static_cast<std::int64_t>(sizeof(std::remove_extent_t<Value>)) + 3) / 4 * 4;
}

template <class... Ts>
using OnlyOrVoid = std::tuple_element_t<0, std::tuple<Ts..., void>>;

template <class Functor>
using ValueCount = decltype(std::declval<const Functor&>().value_count);

/// What a kernel accumulates for a result if its functor does not say.
template <class Functor, class Result>
struct UsualValue {
  using T = Element<ResultElement<Result>>;
  using type = std::conditional_t<ResultTraits<std::remove_const_t<Result>>::has_several &&
                                      is_valid<ValueCount, Functor>,
                                  T[], T>;
};
template <class Functor>
struct UsualValue<Functor, void> : Found<void> {};

/// The rule of a functor that is launched with no reducer. It takes `After` behind its value.
template <class Functor, class Policy, class Result, class... After>
struct FunctorRule {
  using Tag = typename PolicyTraits<Policy>::tag;
  using Value = Accumulated<Functor, Tag, typename PolicyTraits<Policy>::indices,
                            typename UsualValue<Functor, Result>::type, After...>;
  static_assert(!std::is_void_v<Value>,
                "wherry: this functor does not tell what it accumulates, so give it a value_type");
  using type = ByFunctor<OrElse<Value, int>, Tag>;
};

}  // namespace wherry::detail
