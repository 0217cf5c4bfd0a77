#pragma once

// Applies the rules for where a launch runs, as far as the types decide them.

#include <wherry/launch/detail/launch.hpp>
#include <wherry/launch/detail/raw_views.hpp>
#include <wherry/memory/detail/checking.hpp>

namespace wherry::detail {

/// The `where` of a call that gives none.
struct Anywhere {};

template <class Functor, class = void>
struct DeviceTypeExec {
  using type = void;
};
template <class Functor>
struct DeviceTypeExec<Functor, std::void_t<typename Functor::device_type::execution_space>> {
  using type = typename Functor::device_type::execution_space;
};

/// The execution space that a functor declares, or void.
template <class Functor, class = void>
struct DeclaredExec : DeviceTypeExec<Functor> {};
template <class Functor>
struct DeclaredExec<Functor, std::void_t<typename Functor::execution_space>> {
  using type = typename Functor::execution_space::execution_space;
};

template <class A, class B>
struct AgreedExec {
  static_assert(std::is_void_v<A> || std::is_void_v<B> || std::is_same_v<A, B>,
                "wherry: the instance, the Kokkos policy and the functor's execution_space must "
                "name the same space");
  using type = std::conditional_t<std::is_void_v<A>, B, A>;
};

/// The execution space that an instance, the policy or the functor fixes, or void.
template <class Where, class PolicyExec, class Functor>
using FixedExec = typename AgreedExec<
    std::conditional_t<is_instance<Where>, Where, void>,
    typename AgreedExec<PolicyExec, typename DeclaredExec<Functor>::type>::type>::type;

/// The space that a call names, or null.
template <class Where>
const Space* space_in([[maybe_unused]] const Where& where) {
  if constexpr (std::is_same_v<Where, Space>) {
    return &where;
  } else {
    return nullptr;
  }
}

/// The space that is chosen at run time.
template <class Functor, class Where>
Space place(Launch& launch, const Where& where, const KernelFacts& facts) {
  return launch.place(space_in(where), raw_views_in<Functor>(), facts);
}

/// The space of a launch that has to run on `exec`. Throws unless `where` agrees.
template <class Where, class Exec>
Space place_tied(Launch& launch, const Where& where, [[maybe_unused]] const Exec& exec, Tie tie) {
  using Traits = ExecutionTraits<Exec>;
  if constexpr (is_instance<Where>) {
    if (tie == Tie::policy && Traits::instance_id(where) != Traits::instance_id(exec)) {
      launch.refuse(
          "was given one instance, but its Kokkos policy holds another. Drop one of the two, or "
          "make them agree.");
    }
    return Traits::space;
  } else {
    return launch.place_tied(space_in(where), Traits::space, tie, !single_space);
  }
}

template <class Exec, class Where>
Exec instance_in([[maybe_unused]] const Where& where) {
  if constexpr (is_instance<Where>) {
    return where;
  } else {
    return Exec{};
  }
}

}  // namespace wherry::detail
