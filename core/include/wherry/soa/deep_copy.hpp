#pragma once

#include <wherry/diagnostics/mismatch.hpp>
#include <wherry/soa/detail/unchanged.hpp>
#include <wherry/soa/map.hpp>

namespace wherry {
namespace detail {

/// Where borrowed data lives, and the default space for data that can follow.
Space space_for_writing(const Source& destination);

/// Throws a `ShapeError` that names both unless they have one shape.
void require_same_shape(const Label& label, const Source& destination, const Source& source);

/// The source itself, or the first column, whose shape is that of all.
template <class Data>
SourceRef open_lead(const Data& data) {
  if constexpr (has_columns<Data>) {
    return open_lead(data.template column<0>());
  } else {
    return TraitsOf<Data>::open(data);
  }
}

/// Its elements and their rank, for a source or an SoA.
template <class Data>
using Contents = decltype(wherry::in(std::declval<const Data&>()));

template <class Where, class To, class From>
void copy_elements(const Where& where, const Label& label, To& destination, const From& from) {
  using Value = std::remove_const_t<typename Contents<To>::value_type>;
  if constexpr (is_source<From> || has_columns<From>) {
    constexpr bool are_alike =
        std::is_same_v<std::remove_const_t<typename Contents<From>::value_type>, Value> &&
        has_columns<From> == has_columns<std::remove_const_t<To>> &&
        Contents<From>::rank() == Contents<To>::rank();
    static_assert(
        are_alike,
        "wherry::deep_copy: both need one element type and rank, whereas map_into converts");
    require_same_shape(label, *open_lead(destination), *open_lead(from));
    if constexpr (are_alike && has_columns<From>) {
      map_to_given(where, label, destination, Gather<Value>{}, from);
    } else if constexpr (are_alike) {
      map_to_given(where, label, std::tie(destination), Unchanged{}, from);
    }
  } else if constexpr (has_columns<std::remove_const_t<To>>) {
    with_columns(destination,
                 [&](const auto&... each) { (copy_elements(where, label, each, from), ...); });
  } else {
    static_assert(std::is_convertible_v<const From&, Value>,
                  "wherry::deep_copy: give a source, or a value that converts to an element");
    map_to_given(where, label, std::tie(destination), Unchanged{}, static_cast<Value>(from));
  }
}

template <class Where, class To, class From>
void copy_or_fill([[maybe_unused]] const Where& where, Site site, To&& destination,
                  const From& from) {
  constexpr bool is_table = has_columns<std::decay_t<To>>;
  static_assert(is_source<To> || is_table,
                "wherry::deep_copy: the destination is a source or an SoA, so fetch one value with "
                "get(source)()");
  if constexpr (is_source<To>) {
    static_assert(is_writable_source<To>,
                  "wherry::deep_copy: the destination cannot be const, or a temporary std::vector");
  }
  const Label label("deep_copy", site.file, site.line);
  const MismatchScope copies_are_wanted(Mismatch::copy);
  if constexpr ((is_source<To> || is_table) && std::is_same_v<Where, Anywhere>) {
    copy_elements(space_for_writing(*open_lead(destination)), label, destination, from);
  } else if constexpr (is_source<To> || is_table) {
    copy_elements(where, label, destination, from);
  }
}

}  // namespace detail

/// Gives a source or an `SoA` the elements of another of its shape, or one value for all. The two
/// may overlap.
template <class Where, class To, class From, std::enable_if_t<detail::is_where<Where>, int> = 0>
void deep_copy(const Where& where, To&& destination, const From& from,
               detail::Site site = detail::Site::here()) {
  detail::copy_or_fill(where, site, std::forward<To>(destination), from);
}

/// Runs where a borrowed destination lives, and else on the default space.
template <class To, class From, std::enable_if_t<!detail::is_where<std::decay_t<To>>, int> = 0>
void deep_copy(To&& destination, const From& from, detail::Site site = detail::Site::here()) {
  detail::copy_or_fill(detail::Anywhere{}, site, std::forward<To>(destination), from);
}

}  // namespace wherry
