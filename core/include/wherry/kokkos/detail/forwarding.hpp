#pragma once

// A function in `wherry::kokkos` hides all of Kokkos's by that name. These pass on the calls that
// have no renamed argument. They look by argument, so the header of an overload may come later.

#include <wherry/kokkos/detail/view_types.hpp>

namespace wherry::detail {

template <class T>
inline constexpr bool is_renamed = is_renamed_view<T>;

template <class... Arguments>
using IfNoneRenamed = std::enable_if_t<!(is_renamed<std::decay_t<Arguments>> || ...), int>;
template <class... Arguments>
using IfAnyRenamed = std::enable_if_t<(is_renamed<Arguments> || ...), int>;

}  // namespace wherry::detail

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a name and specifiers
#define WHERRY_FORWARD(specifiers, name)                                           \
  namespace detail::in_kokkos {                                                    \
  void name();                                                                     \
  template <class... Arguments>                                                    \
  specifiers decltype(auto) call_##name(Arguments&&... arguments) {                \
    return name(static_cast<Arguments&&>(arguments)...);                           \
  }                                                                                \
  }                                                                                \
  namespace kokkos {                                                               \
  template <class... Arguments, detail::IfNoneRenamed<Arguments...> = 0>           \
  specifiers decltype(auto) name(Arguments&&... arguments) {                       \
    return detail::in_kokkos::call_##name(static_cast<Arguments&&>(arguments)...); \
  }                                                                                \
  }
// NOLINTEND(bugprone-macro-parentheses)

namespace wherry {

WHERRY_FORWARD(KOKKOS_FORCEINLINE_FUNCTION constexpr, rank)
WHERRY_FORWARD(KOKKOS_FORCEINLINE_FUNCTION, subview)
WHERRY_FORWARD(inline, create_mirror)
WHERRY_FORWARD(inline, create_mirror_view)
WHERRY_FORWARD(inline, create_mirror_view_and_copy)
WHERRY_FORWARD(inline, deep_copy)
WHERRY_FORWARD(inline, fill_random)
WHERRY_FORWARD(inline, realloc)
WHERRY_FORWARD(inline, resize)
WHERRY_FORWARD(inline, sort)

}  // namespace wherry

#undef WHERRY_FORWARD
