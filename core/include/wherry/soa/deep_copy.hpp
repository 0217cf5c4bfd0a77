#pragma once

#include <wherry/diagnostics/mismatch.hpp>
#include <wherry/soa/detail/unchanged.hpp>
#include <wherry/soa/map.hpp>

namespace wherry {
namespace detail {

/// Where borrowed data lives, and the default space for data that can follow.
Space space_for_writing(const Source& destination);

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

template <class Value, class From>
Value as_element(const From& from) {
  // A pointer would convert to `bool`.
  constexpr bool fits =
      std::is_convertible_v<const From&, Value> && !std::is_pointer_v<std::decay_t<From>>;
  static_assert(fits,
                "wherry::deep_copy: give a source, or a value that converts to an element. Pass "
                "other memory as in(pointer, n), and a guard's source in its place");
  if constexpr (fits) {
    return static_cast<Value>(from);
  } else {
    return Value{};
  }
}

template <class From, class... Ts>
inline constexpr bool suits_every_column = (std::is_convertible_v<const From&, Ts> && ...);

/// One map for all columns, so that a refusal leaves them all as they were.
template <class Row, class Where, class To, class From, std::size_t... I>
void fill_columns(const Where& where, const Label& label, To& destination, const From& from,
                  std::index_sequence<I...> /*columns*/) {
  const auto fill = [&](const auto&... values) {
    map_to_given(where, label, destination, Gather<Row>{},
                 as_element<std::tuple_element_t<I, Row>>(values)...);
  };
  if constexpr (suits_every_column<From, std::tuple_element_t<I, Row>...> ||
                !Fields<From>::is_record) {
    fill((static_cast<void>(I), from)...);
  } else {
    const auto fields = Fields<From>::of(from);
    static_assert(FieldsOf<From>::size == sizeof...(I),
                  "wherry::deep_copy: a record must have one field for each column");
    fill(item<I>(fields)...);
  }
}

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
    fill_columns<Value>(where, label, destination, from,
                        std::make_index_sequence<std::tuple_size_v<Value>>{});
  } else {
    map_to_given(where, label, std::tie(destination), Unchanged{}, as_element<Value>(from));
  }
}

template <class Where, class To, class From>
void copy_or_fill([[maybe_unused]] const Where& where, CallSite site, To&& destination,
                  const From& from) {
  constexpr bool is_table = has_columns<std::decay_t<To>>;
  static_assert(is_source<To> || is_table,
                "wherry::deep_copy: the destination is a source or an SoA, so fetch one value with "
                "get(source)(), and pass a guard's source in its place");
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

/// @addtogroup accessors
/// @{

/// Copies one source to another, or fills a source with one value, on the given space.
///
/// The layouts and the memory spaces may differ, and the two may overlap. The copy never counts as
/// a mismatch.
/// @param where A `Space` or a Kokkos execution space instance.
/// @param destination A source that is not const, or an SoA.
/// @param from A source or an SoA with the same element type and shape, or one value. For an SoA,
///   the value may also be a record with one field for each column.
/// @param site The call site. Leave it out.
/// @throws ShapeError if the shapes differ.
/// @throws Error The errors of wherry::parallel_for() apply here too.
/// @par Example
/// @snippet core_test.cpp deep_copy
template <class Where, class To, class From, std::enable_if_t<detail::is_where<Where>, int> = 0>
void deep_copy(const Where& where, To&& destination, const From& from,
               CallSite site = CallSite::here()) {
  detail::copy_or_fill(where, site, std::forward<To>(destination), from);
}

/// Copies or fills on a space that suits the destination.
///
/// That is where the destination lives if it is borrowed, and the default space if it is tracked.
/// It is otherwise like the overload above.
template <class To, class From, std::enable_if_t<!detail::is_where<std::decay_t<To>>, int> = 0>
void deep_copy(To&& destination, const From& from, CallSite site = CallSite::here()) {
  detail::copy_or_fill(detail::Anywhere{}, site, std::forward<To>(destination), from);
}

/// @}

}  // namespace wherry
