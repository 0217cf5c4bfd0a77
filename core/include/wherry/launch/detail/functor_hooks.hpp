#pragma once

// The optional members of a functor or a reducer: `init`, `join`, `final` and `team_shmem_size`.

#include <new>
#include <type_traits>
#include <utility>
#include <wherry/space/detail/kokkos_compat.hpp>

namespace wherry::detail {

template <class, template <class...> class Expression, class... Args>
inline constexpr bool detect = false;
template <template <class...> class Expression, class... Args>
inline constexpr bool detect<std::void_t<Expression<Args...>>, Expression, Args...> = true;

template <template <class...> class Expression, class... Args>
inline constexpr bool is_valid = detect<void, Expression, Args...>;

template <class... Ts>
struct Types {};

/// Whether a `const F` can be called with the tag, if there is one, and `Args`.
template <class F, class Tag, class... Args>
inline constexpr bool is_callable = std::is_invocable_v<const F&, Tag, Args...>;
template <class F, class... Args>
inline constexpr bool is_callable<F, void, Args...> = std::is_invocable_v<const F&, Args...>;

template <class F, class... Args>
using InitCall = decltype(std::declval<F&>().init(std::declval<Args>()...));
template <class F, class... Args>
using JoinCall = decltype(std::declval<F&>().join(std::declval<Args>()...));
template <class F, class... Args>
using FinalCall = decltype(std::declval<F&>().final(std::declval<Args>()...));

/// As in Kokkos, a tagged launch sees only the hooks that take its tag.
template <template <class...> class Hook, class F, class Tag, class... Args>
inline constexpr bool has_hook =
    std::is_void_v<Tag> ? is_valid<Hook, F, Args...> : is_valid<Hook, F, Tag, Args...>;

/// How a kernel receives a value: `T&`, or `T*` for the array `T[]`.
template <class Value>
using Accumulator = std::conditional_t<std::is_array_v<Value>, std::remove_extent_t<Value>*,
                                       std::add_lvalue_reference_t<Value>>;

/// Calls an owner's hooks for a `T` or a `T[]`. Without them, values start at zero and add.
template <class Value, class Tag = void>
struct Hooks {
  using To = Accumulator<Value>;
  using From = Accumulator<const Value>;
  using Element = std::remove_extent_t<Value>;

  /// Where `join` lacks its `const`, the hooks are called all the same, since adding would be
  /// wrong.
  template <class Owner>
  using Callee = std::conditional_t<has_hook<JoinCall, Owner, Tag, To, To> &&
                                        !has_hook<JoinCall, const Owner, Tag, To, To>,
                                    Owner, const Owner>;

  template <class Owner>
  static constexpr bool has_init = has_hook<InitCall, Callee<Owner>, Tag, To>;
  template <class Owner>
  static constexpr bool has_join = has_hook<JoinCall, Callee<Owner>, Tag, To, To>;
  template <class Owner>
  static constexpr bool has_final = has_hook<FinalCall, Callee<Owner>, Tag, To>;
  template <class Owner>
  static constexpr bool has_init_or_final = has_init<Owner> || has_final<Owner>;

  template <class Owner>
  KOKKOS_FORCEINLINE_FUNCTION static int count([[maybe_unused]] const Owner& owner) {
    if constexpr (std::is_array_v<Value>) {
      return static_cast<int>(owner.value_count);
    } else {
      return 1;
    }
  }

  template <class Owner>
  KOKKOS_FORCEINLINE_FUNCTION static void init(const Owner& owner, To value) {
    if constexpr (!has_init<Owner> || !std::is_trivially_default_constructible_v<Element>) {
      for (int i = 0; i < count(owner); ++i) ::new (static_cast<void*>(first(value) + i)) Element();
    }
    if constexpr (has_init<Owner> && std::is_void_v<Tag>) {
      callee(owner).init(value);
    } else if constexpr (has_init<Owner>) {
      callee(owner).init(Tag{}, value);
    }
  }

  template <class Owner>
  KOKKOS_FORCEINLINE_FUNCTION static void join(const Owner& owner, To to, From from) {
    if constexpr (!has_join<Owner>) {
      for (int i = 0; i < count(owner); ++i) first(to)[i] += first(from)[i];
    } else if constexpr (std::is_void_v<Tag>) {
      callee(owner).join(to, const_cast<To>(from));
    } else {
      callee(owner).join(Tag{}, to, const_cast<To>(from));
    }
  }

  template <class Owner>
  KOKKOS_FORCEINLINE_FUNCTION static void final([[maybe_unused]] const Owner& owner,
                                                [[maybe_unused]] To value) {
    if constexpr (has_final<Owner> && std::is_void_v<Tag>) {
      callee(owner).final(value);
    } else if constexpr (has_final<Owner>) {
      callee(owner).final(Tag{}, value);
    }
  }

  template <class Owner>
  KOKKOS_FORCEINLINE_FUNCTION static Callee<Owner>& callee(const Owner& owner) {
    return const_cast<Callee<Owner>&>(owner);
  }

  template <class Given>
  KOKKOS_FORCEINLINE_FUNCTION static auto first(Given& value) {
    if constexpr (std::is_array_v<Value>) {
      return value;
    } else {
      return &value;
    }
  }
};

template <class F>
using TeamScratchCall = decltype(std::declval<const F&>().team_shmem_size(0));
template <class F>
using OldTeamScratchCall = decltype(std::declval<const F&>().shmem_size(0));

/// The level 0 scratch that a functor asks for by itself.
template <class Functor>
std::size_t own_team_scratch([[maybe_unused]] const Functor& functor,
                             [[maybe_unused]] int team_size) {
  if constexpr (is_valid<TeamScratchCall, Functor>) {
    return functor.team_shmem_size(team_size);
  } else if constexpr (is_valid<OldTeamScratchCall, Functor>) {
    return functor.shmem_size(team_size);
  } else {
    return 0;
  }
}

}  // namespace wherry::detail
