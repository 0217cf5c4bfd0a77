#pragma once

// Policies that name no execution space, so that it can be chosen at run time.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <wherry/launch/detail/policy_checks.hpp>
#include <wherry/space/detail/kokkos_compat.hpp>

namespace wherry {

/// Any integer, taken without a narrowing error inside braces.
struct AnyInteger {
  template <class Integer,
            std::enable_if_t<std::is_integral_v<Integer> || std::is_enum_v<Integer>, int> = 0>
  AnyInteger(Integer integer) : value(static_cast<std::int64_t>(integer)) {}
  std::int64_t value;
};

/// An integer, or `Kokkos::AUTO`.
struct IntegerOrAuto {
  template <class Integer, std::enable_if_t<std::is_constructible_v<AnyInteger, Integer>, int> = 0>
  IntegerOrAuto(Integer integer) : value(AnyInteger(integer).value) {}
  IntegerOrAuto(const Kokkos::AUTO_t& /*automatic*/) {}
  std::optional<std::int64_t> value;
};

template <class Tag>
struct TaggedRange {
  TaggedRange(AnyInteger first, AnyInteger past_last) : begin(first.value), end(past_last.value) {}

  template <class NewTag>
  [[nodiscard]] TaggedRange<NewTag> tag() const {
    return {begin, end};
  }

  std::int64_t begin;
  std::int64_t end;
};

template <int N, class Tag>
class TaggedMDRange {
  static_assert(N >= 1 && N <= 6, "wherry::MDRange: the rank must be from one to six");

 public:
  TaggedMDRange(const AnyInteger (&first)[N], const AnyInteger (&past_last)[N]) {
    for (int d = 0; d < N; ++d) {
      lower[d] = first[d].value;
      upper[d] = past_last[d].value;
    }
  }

  template <class NewTag>
  [[nodiscard]] TaggedMDRange<N, NewTag> tag() const {
    TaggedMDRange<N, NewTag> range;
    range.lower = lower;
    range.upper = upper;
    return range;
  }

  Kokkos::Array<std::int64_t, N> lower{};
  Kokkos::Array<std::int64_t, N> upper{};

 private:
  template <int, class>
  friend class TaggedMDRange;
  TaggedMDRange() = default;
};

template <class Tag>
struct TaggedTeams {
  explicit TaggedTeams(AnyInteger league, IntegerOrAuto size = Kokkos::AUTO,
                       IntegerOrAuto vector = 1)
      : shape{league.value, size.value, vector.value} {}

  /// Scratch bytes at level 0 or 1.
  [[nodiscard]] TaggedTeams scratch(int level, AnyInteger per_team,
                                    AnyInteger per_thread = 0) const {
    TaggedTeams teams = *this;
    teams.shape.set_scratch(level, per_team.value, per_thread.value);
    return teams;
  }

  template <class NewTag>
  [[nodiscard]] TaggedTeams<NewTag> tag() const {
    TaggedTeams<NewTag> teams(0);
    teams.shape = shape;
    return teams;
  }

  detail::TeamShape shape;
};

/// `Range{begin, end}`
using Range = TaggedRange<void>;

/// `MDRange<2>{{0, 0}, {rows, columns}}`
template <int N>
using MDRange = TaggedMDRange<N, void>;

/// `Teams{league[, size[, vector]]}`. Kokkos picks the size unless one is given.
using Teams = TaggedTeams<void>;

}  // namespace wherry
