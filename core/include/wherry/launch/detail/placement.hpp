#pragma once

// Applies the rules for where a launch runs, as far as the types decide them.

#include <wherry/launch/detail/launch.hpp>
#include <wherry/launch/detail/raw_views.hpp>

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

/// The space that is chosen at run time.
template <class Functor, class Where>
Space place(Launch& launch, [[maybe_unused]] const Where& where, const KernelFacts& facts) {
  const Space* asked = nullptr;
  if constexpr (std::is_same_v<Where, Space>) asked = &where;
  return launch.place(asked, raw_views_in<Functor>(), facts);
}

/// The instance of a launch that the functor or `where` fixes to `Exec`.
template <class Exec, class Where>
Exec fixed_instance([[maybe_unused]] const Launch& launch, [[maybe_unused]] const Where& where) {
  if constexpr (std::is_same_v<Where, Space>) {
    launch.require_no_conflict(where, ExecutionTraits<Exec>::space,
                               "its functor's execution_space");
  }
  if constexpr (is_instance<Where>) {
    return where;
  } else {
    return Exec{};
  }
}

/// Throws unless `where` agrees with the instance of a Kokkos policy.
template <class Where, class Exec>
void require_policy_agrees([[maybe_unused]] const Launch& launch,
                           [[maybe_unused]] const Where& where, [[maybe_unused]] const Exec& exec) {
  using Traits = ExecutionTraits<Exec>;
  if constexpr (std::is_same_v<Where, Space>) {
    launch.require_no_conflict(where, Traits::space, "its Kokkos policy");
  } else if constexpr (is_instance<Where>) {
    if (Traits::instance_id(where) != Traits::instance_id(exec)) {
      launch.refuse(
          "was given one instance, but its Kokkos policy holds another. Drop one of the two, or "
          "make them agree.");
    }
  }
}

}  // namespace wherry::detail
