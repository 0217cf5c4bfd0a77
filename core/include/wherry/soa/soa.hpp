#pragma once

#include <string>
#include <tuple>
#include <wherry/memory/array.hpp>

namespace wherry {

/// One `Array` for each element of a tuple, each tracked by itself. Copies are shallow.
template <class... Ts>
class SoA {
  static_assert(sizeof...(Ts) > 0, "wherry::SoA: there must be at least one column");
  using Columns = std::tuple<Array<detail::Element<Ts>*>...>;

 public:
  SoA() = default;

  /// Zeros. The columns are labelled `label[0]`, `label[1]` and so on.
  template <class Size, std::enable_if_t<std::is_integral_v<Size>, int> = 0>
  SoA(const std::string& label, Size size)
      : columns_(make_columns(label, size, std::index_sequence_for<Ts...>{})) {}

  template <std::size_t I>
  std::tuple_element_t<I, Columns> column() const {
    return std::get<I>(columns_);
  }

  /// For structured bindings. References, because nvcc crashes on a `get` that returns a value.
  template <std::size_t I>
  const std::tuple_element_t<I, Columns>& get() const& {
    return std::get<I>(columns_);
  }
  template <std::size_t I>
  std::tuple_element_t<I, Columns>& get() & {
    return std::get<I>(columns_);
  }
  template <std::size_t I>
  std::tuple_element_t<I, Columns>&& get() && {
    return std::move(std::get<I>(columns_));
  }

  /// A tuple of host snapshots, one for each column.
  auto get(detail::Site site = detail::Site::here()) const& {
    return std::apply([&](const auto&... each) { return std::make_tuple(each.get(site)...); },
                      columns_);
  }

  std::size_t size() const { return std::get<0>(columns_).size(); }

 private:
  template <class Size, std::size_t... I>
  static Columns make_columns(const std::string& label, Size size,
                              std::index_sequence<I...> /*columns*/) {
    return {std::tuple_element_t<I, Columns>(label + "[" + std::to_string(I) + "]", size)...};
  }

  Columns columns_;
};

template <class... Ts>
auto get(const SoA<Ts...>& soa, detail::Site site = detail::Site::here()) {
  return soa.get(site);
}

}  // namespace wherry

template <class... Ts>
struct std::tuple_size<wherry::SoA<Ts...>> : std::integral_constant<std::size_t, sizeof...(Ts)> {};

template <std::size_t I, class... Ts>
struct std::tuple_element<I, wherry::SoA<Ts...>> {
  using type = decltype(std::declval<wherry::SoA<Ts...>>().template column<I>());
};
