#pragma once

#include <wherry/memory/host_guard.hpp>
#include <wherry/soa/detail/rows.hpp>

namespace wherry {

/// A `HostGuard` for each column of an `SoA`. An index gives a `Row`.
template <class... Guards>
class SoAGuard : public detail::Rows<Guards...> {
 public:
  /// Use `host_read` or `host_write`.
  template <class Table, class Open>
  SoAGuard(const Table& table, const Open& open) : detail::Rows<Guards...>(table, open) {}

  void release() { this->release_columns(); }
};

namespace detail {

template <class Table, class Open, std::size_t... I>
auto guard_columns(const Table& table, const Open& open, std::index_sequence<I...> /*columns*/) {
  return SoAGuard<decltype(open(table.template column<I>()))...>(table, open);
}

}  // namespace detail

template <class Table, std::enable_if_t<detail::has_columns<Table>, int> = 0>
[[nodiscard]] auto host_read(const Table& table, CallSite site = CallSite::here()) {
  return detail::guard_columns(
      table, [&](const auto& column) { return wherry::host_read(column, site); },
      detail::ColumnIndices<Table>{});
}

template <class Table, std::enable_if_t<detail::has_columns<Table>, int> = 0>
[[nodiscard]] auto host_write(const Table& table, CallSite site = CallSite::here()) {
  return detail::guard_columns(
      table, [&](const auto& column) { return wherry::host_write(column, site); },
      detail::ColumnIndices<Table>{});
}

}  // namespace wherry
