#pragma once

// What Kokkos is given for every reduction and scan. It states its type and has every hook in the
// form that this Kokkos looks for, so no version can overlook or misread one of the user's.

#include <memory>
#include <wherry/diagnostics/label.hpp>
#include <wherry/launch/detail/carrier.hpp>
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

  Reducer reducer;

  template <class Functor>
  KOKKOS_FORCEINLINE_FUNCTION const Reducer& owner(const Functor& /*functor*/) const {
    return reducer;
  }
};

/// `hooks_only` runs no iteration of the functor.
enum class Combining { reduce, scan, hooks_only };

template <Combining how, class Policy, class Functor, class Rule>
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
  ReductionKernel(const Functor& functor, const Rule& rule)
      : value_count(units_for(Hook::count(rule.owner(functor)))), functor_(functor), rule_(rule) {}

  template <class... Args>
  KOKKOS_FORCEINLINE_FUNCTION void operator()([[maybe_unused]] Args&&... args) const {
    constexpr std::size_t indices = sizeof...(Args) - (how == Combining::scan ? 2 : 1);
    if constexpr (is_live && runs_pieces<Functor> && Rule::finds_places) {
      join_piece(args...);
    } else if constexpr (is_live && how != Combining::hooks_only) {
      call(List<std::remove_reference_t<Args>*...>{{&args}...},
           std::make_index_sequence<indices>{});
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void init([[maybe_unused]] To value) const {
    if constexpr (is_live) Hook::init(rule_.owner(functor_), Opened<Value>(value).value);
  }
  KOKKOS_FORCEINLINE_FUNCTION void final([[maybe_unused]] To value) const {
    if constexpr (is_live && how != Combining::scan)
      Hook::final(rule_.owner(functor_), Opened<Value>(value).value);
  }
  KOKKOS_FORCEINLINE_FUNCTION void join([[maybe_unused]] Accumulator<Joined> to,
                                        [[maybe_unused]] Accumulator<const Joined> from) const {
    if constexpr (is_live && compat::is_device_pass && std::is_volatile_v<Joined> &&
                  !std::is_array_v<Value>) {
      value_type sum;
      value_type term;
      copy_volatile<Value>(sum, to);
      copy_volatile<Value>(term, from);
      join_carried(sum, term);
      copy_volatile<Value>(to, sum);
    } else if constexpr (is_live) {
      join_carried(const_cast<To>(to), const_cast<Accumulator<const value_type>>(from));
    }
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

  KOKKOS_FORCEINLINE_FUNCTION void join_carried(To to, Accumulator<const value_type> from) const {
    Hook::join(rule_.owner(functor_), Opened<Value>(to).value, Opened<const Value>(from).value);
  }

  /// Places rise within a piece, but not always from one to the next. A join keeps the lowest.
  KOKKOS_FORCEINLINE_FUNCTION void join_piece(std::int64_t piece, To total) const {
    value_type own;
    init(own);
    call(List<std::int64_t*, value_type*>{{&piece}, {&own}}, std::make_index_sequence<1>{});
    join_carried(total, own);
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
};

template <Combining how, class Policy, class Functor, class Rule>
auto kernel_for(const Policy& /*policy*/, const Functor& functor, const Rule& rule) {
  return ReductionKernel<how, Policy, Functor, Rule>(functor, rule);
}

/// Room on the host for what a kernel accumulates.
template <class Value>
class HostTotal {
 public:
  explicit HostTotal(unsigned /*units*/) {}

  /// Kokkos returns when it has written this.
  Carrier<Value>& target() { return carrier_; }
  template <class Exec>
  void wait(const Exec& /*exec*/) const {}

  Opened<Value> open() { return Opened<Value>(carrier_); }

 private:
  Carrier<Value> carrier_ = Carrier<Value>();
};

template <class Element>
class HostTotal<Element[]> {
  using Unit = std::remove_extent_t<Carried<Element[]>>;

 public:
  explicit HostTotal(unsigned units)
      : units_(std::make_unique<Unit[]>(units)), view_(units_.get(), units) {}

  auto& target() { return view_; }
  template <class Exec>
  void wait(const Exec& exec) const {
    exec.fence();
  }

  Opened<Element[]> open() { return Opened<Element[]>(units_.get()); }

 private:
  std::unique_ptr<Unit[]> units_;
  Kokkos::View<Unit*, Kokkos::HostSpace, Kokkos::MemoryUnmanaged> view_;
};

/// Calls `use(value)` on the host, with the kernel's result.
template <class Value, class Policy, class Kernel, class Use>
void reduce_to_host(const Label& label, const Policy& policy, const Kernel& kernel,
                    const Use& use) {
  HostTotal<Value> total(kernel.value_count);
  Kokkos::parallel_reduce(label.text(), policy, kernel, total.target());
  total.wait(policy.space());
  use(total.open().value);
}

}  // namespace wherry::detail
