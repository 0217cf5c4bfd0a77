#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <sstream>
#include <string>
#include <vector>
#include <wherry/wherry.hpp>

#include "assertions.hpp"

using wherry::In;
using wherry::InOut;
using wherry::Overwrite;
using wherry::Space;
using Index = std::int64_t;
using HostExec = Kokkos::DefaultHostExecutionSpace;

template <class Data, class Layout = Kokkos::LayoutRight>
using HostView = Kokkos::View<Data, Layout, Kokkos::HostSpace>;

/// Device memory in a CUDA build, and host memory otherwise.
template <class Data, class Layout = Kokkos::LayoutRight>
using DeviceView = Kokkos::View<Data, Layout, Kokkos::DefaultExecutionSpace>;

inline constexpr bool has_device = !std::is_same_v<Kokkos::DefaultExecutionSpace, HostExec>;

namespace wherry {
inline void PrintTo(Space space, std::ostream* stream) { *stream << space_name(space); }
}  // namespace wherry

/// Starts and leaves each test with the library's settings at their defaults.
class Clean : public testing::Test {
 protected:
  Clean() { wherry::reset_transfers(); }
  ~Clean() override {
    wherry::set_default_space(default_space_);
    wherry::set_mismatch(wherry::Mismatch::copy);
    wherry::set_device_memory_limit(0);
  }

 private:
  Space default_space_ = wherry::default_space();
};

class OnEachSpace : public Clean, public testing::WithParamInterface<Space> {
 protected:
  static Space space() { return GetParam(); }

  /// 1 if this space works on a copy of host data, and 0 if it works in place.
  static Index copies_host() {
    return space() == Space::cuda || space() == Space::emulated ? 1 : 0;
  }
};

// NOLINTBEGIN(bugprone-macro-parentheses): the argument names a type
#define TEST_ON_EACH_SPACE(Suite)                                                  \
  using Suite = OnEachSpace;                                                       \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(wherry::available_spaces()), \
                           testing::PrintToStringParamName())

/// The spaces that work on a copy of host data.
#define TEST_ON_EACH_DEVICE(Suite)                                      \
  using Suite = OnEachSpace;                                            \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(device_spaces()), \
                           testing::PrintToStringParamName())
// NOLINTEND(bugprone-macro-parentheses)

inline std::vector<Space> device_spaces() {
  if (wherry::detail::is_built_in(Space::cuda)) return {Space::cuda, Space::emulated};
  return {Space::emulated};
}

/// As messages name a line of the calling file.
inline std::string site(int line, const std::string& file = __builtin_FILE()) {
  return file.substr(file.rfind('/') + 1) + ':' + std::to_string(line);
}

inline std::string report_text(void (*write)(std::ostream&) = wherry::report) {
  std::ostringstream text;
  write(text);
  return text.str();
}

/// Bytes to the device and to the host, since the last call.
using Moved = std::pair<Index, Index>;
inline Moved moved() {
  const wherry::Transfers totals = wherry::transfers();
  wherry::reset_transfers();
  return {static_cast<Index>(totals.to_device_bytes), static_cast<Index>(totals.to_host_bytes)};
}

template <class T = int>
std::vector<T> counting(Index n, T first = 0) {
  std::vector<T> values(n);
  std::iota(values.begin(), values.end(), first);
  return values;
}

/// A contiguous View's memory, read by Kokkos alone.
template <class View>
auto memory_of(const View& view) {
  const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, view);
  return std::vector<typename View::non_const_value_type>(host.data(), host.data() + host.size());
}

/// Fills a contiguous View's memory with 0, 1, 2 and so on, by Kokkos alone.
template <class View>
View counted(const View& view) {
  const auto host = Kokkos::create_mirror_view(view);
  std::iota(host.data(), host.data() + host.size(), 0);
  Kokkos::deep_copy(view, host);
  return view;
}
