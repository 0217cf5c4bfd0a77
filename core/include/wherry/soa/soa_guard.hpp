#pragma once

#include <wherry/memory/host_guard.hpp>
#include <wherry/soa/detail/rows.hpp>

namespace wherry {

/// @addtogroup maps
/// @{

/// Gives host code access to all columns of an SoA, for as long as the guard lives.
///
/// host_read() and host_write() return one for an SoA. Indexing it with `()` or `[]` gives a Row,
/// and `column<I>()` gives the HostGuard of one column. It also has `extent`, `extent_int`, `size`,
/// `rank` and `column_count`, as the SoA does.
/// @tparam Guards The HostGuard type of each column.
/// @par Example
/// @snippet maps_test.cpp Particle
/// @snippet maps_test.cpp SoAGuard
template <class... Guards>
class SoAGuard : public detail::Rows<Guards...> {
 public:
  /// @cond
  /// Use `host_read` or `host_write`.
  template <class Table, class Open>
  SoAGuard(const Table& table, const Open& open) : detail::Rows<Guards...>(table, open) {}
  /// @endcond

  /// Ends the guard before its destructor does, as HostGuard::release() does for each column.
  void release() { this->release_columns(); }
};

namespace detail {

template <class Table, class Open, std::size_t... I>
auto guard_columns(const Table& table, const Open& open, std::index_sequence<I...> /*columns*/) {
  return SoAGuard<decltype(open(table.template column<I>()))...>(table, open);
}

}  // namespace detail

/// Lets the host read all columns of an SoA.
/// @param table An SoA, or an accessor of one.
/// @param site The call site. Leave it out.
/// @return An SoAGuard with const elements.
/// @throws AccessError if a guard from host_write() holds some of the same elements.
/// @throws ShapeError if one column was resized without the others.
template <class Table, std::enable_if_t<detail::has_columns<Table>, int> = 0>
[[nodiscard]] auto host_read(const Table& table, CallSite site = CallSite::here()) {
  return detail::guard_columns(
      table, [&](const auto& column) { return wherry::host_read(column, site); },
      detail::ColumnIndices<Table>{});
}

/// Lets the host read and write all columns of an SoA.
/// @param table An SoA, or an accessor of one that can write.
/// @param site The call site. Leave it out.
/// @return An SoAGuard.
/// @throws AccessError if another guard holds some of the same elements.
/// @throws ShapeError if one column was resized without the others.
template <class Table, std::enable_if_t<detail::has_columns<Table>, int> = 0>
[[nodiscard]] auto host_write(const Table& table, CallSite site = CallSite::here()) {
  return detail::guard_columns(
      table, [&](const auto& column) { return wherry::host_write(column, site); },
      detail::ColumnIndices<Table>{});
}

/// @}

}  // namespace wherry
