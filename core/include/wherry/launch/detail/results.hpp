#pragma once

// Lets the result of a reduction live anywhere, whichever space computes it.

#include <memory>
#include <wherry/diagnostics/error.hpp>
#include <wherry/launch/detail/hook_adapters.hpp>
#include <wherry/memory/detail/binding.hpp>
#include <wherry/memory/detail/source_traits.hpp>

namespace wherry::detail {

template <class T, class = void>
inline constexpr bool is_reducer = false;
template <class T>
inline constexpr bool
    is_reducer<T, std::void_t<typename T::reducer, typename T::result_view_type>> = true;

template <class T>
inline constexpr bool is_view = Kokkos::is_view<T>::value;

/// What a kernel accumulates for a result: `T`, or `T[]`.
template <class Result, class = void>
struct ResultValue {
  using Element = std::remove_extent_t<Result>;
  using type = std::conditional_t<std::is_same_v<Element, Result>, Result, Element[]>;
};
template <>
struct ResultValue<void> {
  using type = void;
};
template <class Result>
struct ResultValue<Result, std::enable_if_t<is_reducer<Result>>> {
  using type = typename Result::value_type;
};
template <class Result>
struct ResultValue<Result, std::enable_if_t<is_view<Result>>> {
  using Element = typename Result::non_const_value_type;
  using type = std::conditional_t<ViewFacts<Result>::rank == 0, Element, Element[]>;
};

template <class Result>
using ValueFor = typename ResultValue<std::remove_const_t<Result>>::type;

template <class Functor, class Tag, class... Results>
struct HookValueOf {
  using type = void;
};
template <class Functor, class Tag>
struct HookValueOf<Functor, Tag> {
  using type = OwnValue<Functor, Tag>;
};
template <class Functor, class Tag, class Result>
struct HookValueOf<Functor, Tag, Result> {
  using type = std::conditional_t<is_reducer<std::remove_const_t<Result>>, void, ValueFor<Result>>;
};

/// The type that the functor's own hooks work on, or void where reducers stand in for them.
template <class Functor, class Tag, class... Results>
using HookValueFor = typename HookValueOf<Functor, Tag, Results...>::type;

/// A temporary or const handle still leads to the caller's memory. A temporary scalar does not.
template <class Argument, class Object = std::remove_reference_t<Argument>,
          class Plain = std::remove_const_t<Object>>
inline constexpr bool is_writable_result = is_view<Plain> || is_reducer<Plain> ||
                                           (std::is_lvalue_reference_v<Argument> &&
                                            !std::is_const_v<Object> && !is_source<Plain>);

template <class T>
inline constexpr bool is_std_complex = false;
template <class Real>
inline constexpr bool is_std_complex<std::complex<Real>> = true;

/// Turns the results that Kokkos does not take everywhere into Views, and passes on the rest.
template <class Functor, class Argument>
decltype(auto) as_result([[maybe_unused]] const Functor& functor, Argument&& result) {
  using Object = std::remove_reference_t<Argument>;
  if constexpr (std::is_pointer_v<Object>) {
    return Kokkos::View<std::remove_const_t<Object>, Kokkos::AnonymousSpace>(result,
                                                                             functor.value_count);
  } else if constexpr (is_std_complex<Object> && std::is_lvalue_reference_v<Argument>) {
    return Kokkos::View<Element<Object>, Kokkos::AnonymousSpace>(
        reinterpret_cast<Element<Object>*>(&result));
  } else {
    return std::forward<Argument>(result);
  }
}

/// Stands for the View of one reducer among several. Old Kokkos needs its assignment to return
/// something, which that of its own located minima and maxima does not.
template <class T>
struct Cell {
  T* value;
  KOKKOS_FUNCTION T* data() const { return value; }
  KOKKOS_FUNCTION Cell operator()() const { return *this; }
  KOKKOS_FUNCTION Cell& operator=(const T& given) {
    *value = given;
    return *this;
  }
};

/// A reducer need have neither `init` nor `final`.
template <class Reducer, class Value>
KOKKOS_FORCEINLINE_FUNCTION void init_by([[maybe_unused]] const Reducer& reducer, Value& value) {
  if constexpr (is_valid<InitCall, Reducer, Value&>) {
    reducer.init(value);
  } else {
    value = Value();
  }
}
template <class Reducer, class Value>
KOKKOS_FORCEINLINE_FUNCTION void finish_by([[maybe_unused]] const Reducer& reducer,
                                           [[maybe_unused]] Value& value) {
  if constexpr (is_valid<FinalCall, Reducer, Value&>) reducer.final(value);
}

/// A reducer that writes to `View`, and that every Kokkos takes.
template <class Reducer, class View>
class Relay {
 public:
  using reducer = Relay;
  using value_type = typename Reducer::value_type;
  using result_view_type = View;

  Relay(Reducer inner, View view) : inner_(std::move(inner)), view_(std::move(view)) {}

  KOKKOS_FUNCTION void join(value_type& to, const value_type& from) const { inner_.join(to, from); }
  template <class T = value_type,
            std::enable_if_t<compat::needs_volatile_join && sizeof(T) != 0, int> = 0>
  KOKKOS_FUNCTION void join(volatile value_type& to, const volatile value_type& from) const {
    join_volatile<void>(inner_, to, from);
  }
  KOKKOS_FUNCTION void init(value_type& value) const { init_by(inner_, value); }
  KOKKOS_FUNCTION void final(value_type& value) const { finish_by(inner_, value); }
  KOKKOS_FUNCTION value_type& reference() const { return *view_.data(); }
  KOKKOS_FUNCTION View view() const { return view_; }
  KOKKOS_FUNCTION bool references_scalar() const { return false; }

 private:
  Reducer inner_;
  View view_;
};

template <class Result>
Region result_region(Result& result) {
  if constexpr (is_view<std::remove_const_t<Result>>) {
    return region_of(result);
  } else if constexpr (is_reducer<std::remove_const_t<Result>>) {
    return region_of(result.view());
  } else {
    return {reinterpret_cast<std::byte*>(&result), Memory::host, 0, sizeof(Result), {}, {}};
  }
}

inline const Region& require_allocated(const Region& result) {
  if (result.data != nullptr) return result;
  throw Error("the result of a reduction or scan is a View that was never allocated.");
}

/// The View behind a result. Unless `in_place`, Kokkos writes a host stand-in, copied afterwards.
template <class View, bool in_place>
class ResultView {
  using Value = typename View::non_const_value_type;
  using Data = std::conditional_t<ViewFacts<View>::rank == 0, Value, Value*>;

 public:
  using Target = std::conditional_t<in_place, View,
                                    Kokkos::View<Data, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>>;

  explicit ResultView(const View& view) : region_(region_of(view)) {
    if constexpr (ViewFacts<View>::rank == 0) require_allocated(region_);
    if constexpr (in_place) {
      target_ = view;
    } else {
      stand_in_ = std::make_unique<Value[]>(view.size());
      if constexpr (ViewFacts<View>::rank == 0) {
        target_ = Target(stand_in_.get());
      } else {
        target_ = Target(stand_in_.get(), view.size());
      }
    }
  }

  Target& target() { return target_; }

  template <class Exec>
  void deliver(Binding& binding, const Exec& exec) const {
    if (region_.memory != Memory::device || !in_place) exec.fence();
    if constexpr (!in_place) {
      binding.deliver_result(region_, region_of(target_),
                             queue_of(ExecutionTraits<Exec>::space, exec));
    }
    binding.keep_result(region_);
  }

 private:
  Region region_;
  Target target_;
  std::unique_ptr<Value[]> stand_in_;
};

/// Whether Kokkos can be left to write the View. Its combined reductions write from the host.
template <class View, class Exec, bool several>
inline constexpr bool kokkos_writes = [] {
  using Space = MemorySpaceTraits<typename View::memory_space>;
  const bool from_device = ExecutionTraits<Exec>::is_device && !several;
  return Space::known && order_of<typename View::array_layout> != Order::any &&
         (Space::memory == Memory::host || from_device);
}();

/// A scalar or array result: Kokkos writes it on the host before it returns.
template <class Result, class Exec, bool several, class = void>
class Delivery {
 public:
  explicit Delivery(Result& result) : result_(result) {}
  Result& argument() { return result_; }
  void complete(Binding& binding, const Exec& /*exec*/) const {
    binding.keep_result(result_region(result_));
  }

 private:
  Result& result_;
};

template <class Result, class Exec, bool several>
class Delivery<Result, Exec, several, std::enable_if_t<is_view<std::remove_const_t<Result>>>> {
  using View = std::remove_const_t<Result>;

 public:
  explicit Delivery(const View& view) : view_(view) {}
  auto& argument() { return view_.target(); }
  void complete(Binding& binding, const Exec& exec) const { view_.deliver(binding, exec); }

 private:
  ResultView<View, kokkos_writes<View, Exec, several>> view_;
};

template <class Result, class Exec, bool several>
class Delivery<Result, Exec, several, std::enable_if_t<is_reducer<std::remove_const_t<Result>>>> {
  using Reducer = std::remove_const_t<Result>;
  using View = typename Reducer::result_view_type;
  static constexpr bool in_place = kokkos_writes<View, Exec, several>;
  static constexpr bool is_relayed =
      !in_place || (compat::needs_volatile_join && !std::is_array_v<typename Reducer::value_type>);

 public:
  explicit Delivery(const Reducer& reducer) : reducer_(reducer), view_(reducer.view()) {}
  auto argument() {
    using Value = typename Reducer::value_type;
    if constexpr (is_relayed && several && compat::needs_volatile_join) {
      return Relay<Reducer, Cell<Value>>(reducer_, {view_.target().data()});
    } else if constexpr (is_relayed) {
      return Relay<Reducer, typename decltype(view_)::Target>(reducer_, view_.target());
    } else {
      return reducer_;
    }
  }
  void complete(Binding& binding, const Exec& exec) const { view_.deliver(binding, exec); }

 private:
  const Reducer& reducer_;
  ResultView<View, in_place> view_;
};

}  // namespace wherry::detail
