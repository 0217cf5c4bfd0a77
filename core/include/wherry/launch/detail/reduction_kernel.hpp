#pragma once

// What Kokkos, or a kernel of Wherry's, is given for every reduction and scan. It states its type
// and has every hook in the form that this Kokkos looks for, so no version can overlook or misread
// one of the user's.

#include <wherry/launch/detail/carrier.hpp>
#include <wherry/launch/detail/device_box.hpp>
#include <wherry/launch/detail/reducers.hpp>
#include <wherry/space/detail/execution_spaces.hpp>

namespace wherry::detail {

template <class Owner, class Values>
struct ReducePieces;

template <class Functor>
inline constexpr bool runs_pieces = false;
template <class Owner, class Values>
inline constexpr bool runs_pieces<ReducePieces<Owner, Values>> = true;

// A rule says whose hooks a kernel uses.

template <class Value, class Tag>
struct ByFunctor {
  using value_type = Value;
  using hooks = Hooks<Value, Tag>;
  static constexpr bool spreads = false;
  static constexpr bool finds_places = false;
  static constexpr bool has_several = false;

  template <class Functor>
  KOKKOS_FORCEINLINE_FUNCTION static const Functor& owner(const Functor& functor) {
    return functor;
  }
  template <class Owner, class Values>
  KOKKOS_FORCEINLINE_FUNCTION static const Owner& owner(const ReducePieces<Owner, Values>& pieces) {
    return *pieces.owner_of_hooks;
  }
};

/// If it `spreads`, the functor takes each item of the value as an argument of its own.
template <class Reducer, bool spread = false>
struct ByReducer {
  using value_type = typename Reducer::value_type;
  using hooks = Hooks<value_type>;
  static constexpr bool spreads = spread;
  static constexpr bool finds_places = breaks_ties<Reducer>;
  static constexpr bool has_several = is_combined<Reducer>;

  Reducer reducer;

  template <class Functor>
  KOKKOS_FORCEINLINE_FUNCTION const Reducer& owner(const Functor& /*functor*/) const {
    return reducer;
  }
};

/// `hooks_only` runs no iteration of the functor.
enum class Combining { reduce, scan, hooks_only };

/// For a total that the host stores. Others are called with the rule and the total on the device.
struct NoDelivery {
  NoDelivery(const ResultSlot* /*results*/ = nullptr) {}
};

template <Combining how, class Policy, class Functor, class Rule, class Delivery = NoDelivery>
class ReductionKernel {
  using Value = typename Rule::value_type;
  using Hook = typename Rule::hooks;
  struct NoTag {};
  using Tag = std::conditional_t<std::is_void_v<typename Policy::work_tag>, NoTag,
                                 typename Policy::work_tag>;

  /// The user's code is compiled only for the side that runs it.
  static constexpr bool is_live =
      ExecutionTraits<typename Policy::execution_space>::is_device == compat::is_device_pass;

 public:
  using value_type = Carried<Value>;
  using reducer = std::conditional_t<compat::ignores_tagged_init && !std::is_same_v<Tag, NoTag>,
                                     ReductionKernel, void>;

 private:
  using To = Accumulator<value_type>;
  using Joined = std::conditional_t<compat::needs_volatile_join, volatile value_type, value_type>;

 public:
  ReductionKernel(const Functor& functor, const Rule& rule, const Delivery& delivery)
      : value_count(units_for(Hook::count(rule.owner(functor)))),
        functor_(functor),
        rule_(rule),
        delivery_(delivery) {}

  template <class... Args>
  KOKKOS_FORCEINLINE_FUNCTION void operator()([[maybe_unused]] Args&&... args) const {
    constexpr std::size_t indices = sizeof...(Args) - (how == Combining::scan ? 2 : 1);
    if constexpr (is_live && how != Combining::hooks_only) {
      const List<std::remove_reference_t<Args>*...> all{{&args}...};
      if constexpr (Rule::finds_places && (runs_pieces<Functor> || (device_rank<Policy>) > 1)) {
        call_apart(all, std::make_index_sequence<indices>{});
      } else {
        call(all, std::make_index_sequence<indices>{});
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void init([[maybe_unused]] To value) const {
    if constexpr (is_live) Hook::init(rule_.owner(functor_), Opened<Value>(value).value);
  }
  KOKKOS_FORCEINLINE_FUNCTION void final([[maybe_unused]] To value) const {
    if constexpr (is_live && how != Combining::scan)
      Hook::final(rule_.owner(functor_), Opened<Value>(value).value);
    if constexpr (is_live && !std::is_same_v<Delivery, NoDelivery>)
      delivery_(rule_, Opened<Value>(value).value);
  }
  KOKKOS_FORCEINLINE_FUNCTION void join([[maybe_unused]] Accumulator<Joined> to,
                                        [[maybe_unused]] Accumulator<const Joined> from) const {
    if constexpr (is_live && compat::is_device_pass && std::is_volatile_v<Joined> &&
                  !std::is_array_v<Value>) {
      value_type sum;
      value_type term;
      copy_volatile<Value>(sum, to);
      copy_volatile<Value>(term, from);
      combine(sum, term);
      copy_volatile<Value>(to, sum);
    } else if constexpr (is_live) {
      combine(const_cast<To>(to), const_cast<Accumulator<const value_type>>(from));
    }
  }

  /// `join` without old Kokkos's `volatile`, which would keep the values out of registers.
  KOKKOS_FORCEINLINE_FUNCTION void combine(
      [[maybe_unused]] To to, [[maybe_unused]] Accumulator<const value_type> from) const {
    if constexpr (is_live)
      Hook::join(rule_.owner(functor_), Opened<Value>(to).value, Opened<const Value>(from).value);
  }

  KOKKOS_FORCEINLINE_FUNCTION void init(Tag /*tag*/, To value) const { init(value); }
  KOKKOS_FORCEINLINE_FUNCTION void final(Tag /*tag*/, To value) const { final(value); }
  KOKKOS_FORCEINLINE_FUNCTION void join(Tag /*tag*/, Accumulator<Joined> to,
                                        Accumulator<const Joined> from) const {
    join(to, from);
  }

  std::size_t team_shmem_size(int team_size) const { return own_team_scratch(functor_, team_size); }

  unsigned value_count;

 private:
  static unsigned units_for(int count) {
    constexpr std::size_t unit = sizeof(std::remove_extent_t<value_type>);
    const std::size_t units = (count * sizeof(std::remove_extent_t<Value>) + unit - 1) / unit;
    return units > 0 ? static_cast<unsigned>(units) : 1;
  }

  /// Places need not rise from one piece or point of a box to the next. A join keeps the lowest.
  template <class Args, std::size_t... index>
  WHERRY_THIS_PASS_FUNCTION void call_apart(const Args& args,
                                            std::index_sequence<index...> indices) const {
    value_type own;
    init(own);
    call(list_of(item<index>(args)..., &own), indices);
    combine(*item<sizeof...(index)>(args), own);
  }

  template <class Args, std::size_t... index>
  WHERRY_THIS_PASS_FUNCTION void call(const Args& args,
                                      std::index_sequence<index...> /*indices*/) const {
    Opened<Value> opened(*item<sizeof...(index)>(args));
    if constexpr (how == Combining::scan) {
      functor_(*item<index>(args)..., opened.value, *item<sizeof...(index) + 1>(args));
    } else if constexpr (Rule::spreads) {
      spread(args, std::index_sequence<index...>{}, opened.value,
             std::make_index_sequence<Value::size>{});
    } else {
      functor_(*item<index>(args)..., opened.value);
    }
  }

  template <class Args, std::size_t... index, class Values, std::size_t... each>
  WHERRY_THIS_PASS_FUNCTION void spread(const Args& args, std::index_sequence<index...> /*indices*/,
                                        Values& values,
                                        std::index_sequence<each...> /*items*/) const {
    functor_(*item<index>(args)..., item<each>(values)...);
  }

  Functor functor_;
  Rule rule_;
  Delivery delivery_;
};

}  // namespace wherry::detail
