#pragma once

#include <wherry/soa/detail/unchanged.hpp>
#include <wherry/soa/map.hpp>

namespace wherry {
namespace detail {

template <class Where, class To, class From>
void copy_elements(const Where& where, Site site, To&& destination, const From& from) {
  using Traits = RequiredSource<To>;
  using Value = typename Traits::element;
  static_assert(is_writable_source<To>,
                "wherry::deep_copy: the destination cannot be const, or a temporary std::vector");
  const Label label("deep_copy", site.file, site.line);
  if constexpr (is_source<From>) {
    static_assert(
        std::is_same_v<typename TraitsOf<From>::element, Value> &&
            TraitsOf<From>::rank == Traits::rank,
        "wherry::deep_copy: both need one element type and rank, whereas map_into converts");
    require_same_shape(label, *Traits::open(destination), *TraitsOf<From>::open(from));
    map_to_given(where, label, "deep_copy", std::tie(destination), Unchanged{}, from);
  } else {
    static_assert(std::is_convertible_v<const From&, Value>,
                  "wherry::deep_copy: give a source, or a value that converts to an element");
    map_to_given(where, label, "deep_copy", std::tie(destination), Unchanged{},
                 static_cast<Value>(from));
  }
}

}  // namespace detail

/// Gives `destination` the elements of a source of its shape, or one value for all. It is a map, so
/// it runs on a space like any launch, and the two may overlap.
template <class Where, class To, class From, std::enable_if_t<detail::is_where<Where>, int> = 0>
void deep_copy(const Where& where, To&& destination, const From& from,
               detail::Site site = detail::Site::here()) {
  detail::copy_elements(where, site, std::forward<To>(destination), from);
}

template <class To, class From, std::enable_if_t<!detail::is_where<std::decay_t<To>>, int> = 0>
void deep_copy(To&& destination, const From& from, detail::Site site = detail::Site::here()) {
  detail::copy_elements(detail::Anywhere{}, site, std::forward<To>(destination), from);
}

}  // namespace wherry
