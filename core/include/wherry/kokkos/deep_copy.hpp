#pragma once

#include <wherry/kokkos/parallel.hpp>

namespace wherry {
namespace detail {

/// `from` is a View of the same extents, or one value.
template <class To, class From>
KOKKOS_FORCEINLINE_FUNCTION void copy_nth(const To& to, const From& from, std::size_t number) {
  const auto nth = static_cast<std::int64_t>(number);
  auto& element = to.data()[ViewAccess::mapping(to).offset_of_nth(nth)];
  if constexpr (is_view<From>) {
    using Mapped = Mapping<typename From::data_type, typename From::array_layout>;
    element = from.data()[Mapped::of(from).offset_of_nth(nth)];
  } else {
    element = from;
  }
}

/// For Views of two element types.
template <class To, class From>
struct ConvertElements {
  To to;
  From from;
  KOKKOS_FUNCTION void operator()(std::int64_t number) const { copy_nth(to, from, number); }
};

template <class To, class From>
void copy_elements(const To& to, const From& from, const Queue* instance, CallSite site) {
  using Element = typename To::value_type;
  static_assert(!std::is_const_v<Element>, "wherry: deep_copy cannot write to const elements");
  const SourceRef destination = SourceTraits<To>::open(to);
  if constexpr (!is_view<From> || std::is_same_v<From, Element>) {
    if constexpr (moves_as_bytes<Element>) {
      const auto value = static_cast<Element>(from);
      fill_view(*destination, std::addressof(value), instance, site);
    } else {
      Kokkos::deep_copy(Real<To>(to), from);
    }
  } else {
    static_assert(static_cast<int>(To::traits::rank) == static_cast<int>(From::traits::rank),
                  "wherry: deep_copy needs two Views of one rank");
    const SourceRef source = SourceTraits<From>::open(from);
    if constexpr (!moves_as_bytes<Element>) {
      Kokkos::deep_copy(Real<To>(to), Real<From>(from));
    } else if constexpr (std::is_same_v<Element, typename From::non_const_value_type>) {
      copy_view(*destination, *source, instance, site);
    } else {
      require_same_shape(Label::of_call("deep_copy", site), *destination, *source);
      using Exec = typename To::execution_space;
      wherry::fence();
      kokkos::parallel_for(
          {"deep_copy", site.file, site.line},
          Kokkos::RangePolicy<Exec, Kokkos::IndexType<std::int64_t>>(0, to.size()),
          ConvertElements<Renamed<To>, typename Renamed<From>::const_type>{to, from});
      wherry::fence();
    }
  }
}

template <class To, class From>
void copy_views(const To& to, const From& from, const Queue* instance, CallSite site) {
  if constexpr (is_like_a_view<To> || is_like_a_view<From>) {
    with_real_views(
        "deep_copy", [](const auto&... real) { in_kokkos::call_deep_copy(real...); }, to, from);
  } else {
    copy_elements(to, from, instance, site);
  }
}

template <class Where, class To, class From>
void copy_on([[maybe_unused]] const Where& where, const To& to, const From& from, CallSite site) {
  if constexpr (is_instance<Where>) {
    const Queue queue = queue_of(ExecutionTraits<Where>::space, where);
    copy_views(to, from, &queue, site);
  } else {
    copy_views(to, from, nullptr, site);
  }
}

template <class Where, class To, class From>
void copy_or_record(const Where& where, const To& to, const From& from, CallSite site) {
  if (!is_recording()) return copy_on(where, to, from, site);
  record(Label::of_call("deep_copy", site),
         [=](const Label& as) { copy_on(where, to, from, as.site()); });
}

template <class Value, class From>
void copy_to_variable(Value& to, const From& from, const Queue* instance, CallSite site) {
  static_assert(From::rank == 0, "wherry: only a View of rank 0 fits a variable");
  if (is_recording()) refuse_recorded_result(Label::of_call("deep_copy", site));
  if (!from.is_allocated()) {
    if (instance == nullptr) wherry::fence();
    return;
  }
  Source variable({reinterpret_cast<std::byte*>(&to), Memory::host, 0, sizeof to, {}, {}},
                  "a variable");
  copy_view(variable, *SourceTraits<From>::open(from), instance, site);
}

template <class To, class From>
inline constexpr bool copies_renamed = (is_view<To> || is_like_a_view<To>)&&(is_renamed_view<To> ||
                                                                             is_renamed_view<From>);

}  // namespace detail

namespace kokkos {

/// @addtogroup kokkos
/// @{

/// Copies one View to another, or fills a View with one value.
///
/// Unlike in Kokkos, the two Views may have any layouts and memory spaces. At least one of them is
/// a wherry::kokkos::View, and the other may be a `Kokkos::View`.
/// @param to The View to write.
/// @param from A View with the same extents, or one value.
/// @param site The call site. Leave it out.
/// @throws ShapeError if the extents differ.
/// @throws Error if it is called inside a kernel.
/// @par Example
/// @snippet kokkos_test.cpp deep_copy
template <class To, class From = typename To::value_type,
          std::enable_if_t<detail::copies_renamed<To, From>, int> = 0>
void deep_copy(const To& to, const From& from, CallSite site = CallSite::here()) {
  detail::copy_or_record(detail::Anywhere{}, to, from, site);
}

/// Copies or fills a View, in order with the other work on the execution space instance `exec`.
///
/// It is otherwise like the overload above.
template <class Exec, class To, class From,
          std::enable_if_t<detail::is_instance<Exec> && detail::copies_renamed<To, From>, int> = 0>
void deep_copy(const Exec& exec, const To& to, const From& from, CallSite site = CallSite::here()) {
  detail::copy_or_record(exec, to, from, site);
}

/// Copies the value of a View of rank 0 into a variable.
/// @param to The variable.
/// @param from The View.
/// @param site The call site. Leave it out.
/// @throws Error if it is called in the body of a Graph.
template <class Data, class... Properties>
void deep_copy(typename Kokkos::ViewTraits<Data, Properties...>::non_const_value_type& to,
               const View<Data, Properties...>& from, CallSite site = CallSite::here()) {
  detail::copy_to_variable(to, from, nullptr, site);
}

/// Copies the value of a View of rank 0 into a variable, in order with the work on `exec`.
template <class Exec, class Data, class... Properties,
          std::enable_if_t<detail::is_instance<Exec>, int> = 0>
void deep_copy(const Exec& exec,
               typename Kokkos::ViewTraits<Data, Properties...>::non_const_value_type& to,
               const View<Data, Properties...>& from, CallSite site = CallSite::here()) {
  const detail::Queue queue = detail::queue_of(detail::ExecutionTraits<Exec>::space, exec);
  detail::copy_to_variable(to, from, &queue, site);
}

/// @}

namespace Experimental {

/// @cond
using Kokkos::Experimental::local_deep_copy;
/// @endcond

/// @addtogroup kokkos
/// @{

/// Copies one View to another, or fills a View with one value, inside a kernel.
/// @param to The View to write.
/// @param from A View with the same extents, or one value. The extents are not checked.
/// @par Example
/// @snippet kokkos_test.cpp local_deep_copy
template <class Data, class... Properties, class From>
KOKKOS_FUNCTION void local_deep_copy(const View<Data, Properties...>& to, const From& from) {
  for (std::size_t number = 0; number < to.size(); ++number) detail::copy_nth(to, from, number);
}

/// Copies or fills a View with all threads of `team`, with a team barrier before and after.
template <class Member, class Data, class... Properties, class From>
KOKKOS_FUNCTION void local_deep_copy(const Member& team, const View<Data, Properties...>& to,
                                     const From& from) {
  team.team_barrier();
  Kokkos::parallel_for(Kokkos::TeamVectorRange(team, to.size()),
                       [&](std::size_t number) { detail::copy_nth(to, from, number); });
  team.team_barrier();
}

/// @}

}  // namespace Experimental
}  // namespace kokkos
}  // namespace wherry
