#pragma once

// Policies that name no execution space, so that it can be chosen at run time.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <wherry/launch/detail/policy_checks.hpp>
#include <wherry/space/detail/kokkos_compat.hpp>

namespace wherry {

/// A bound or a size in a policy. You pass any integer or enumerator, and it converts.
///
/// Unlike `std::int64_t`, it causes no narrowing error inside braces.
/// @ingroup parameters
/// @see TaggedRange, for an example.
struct AnyInteger {
  /// Converts from any integer or enumeration type.
  template <class Integer,
            std::enable_if_t<std::is_integral_v<Integer> || std::is_enum_v<Integer>, int> = 0>
  AnyInteger(Integer integer) : value(static_cast<std::int64_t>(integer)) {}
  std::int64_t value;  ///< The converted value.
};

/// A team size or a vector length. You pass an integer or `Kokkos::AUTO`, and it converts.
/// @ingroup parameters
/// @see TaggedTeams
struct IntegerOrAuto {
  /// Converts from any integer or enumeration type.
  template <class Integer, std::enable_if_t<std::is_constructible_v<AnyInteger, Integer>, int> = 0>
  IntegerOrAuto(Integer integer) : value(AnyInteger(integer).value) {}
  /// Converts from `Kokkos::AUTO`.
  IntegerOrAuto(const Kokkos::AUTO_t& /*automatic*/) {}
  std::optional<std::int64_t> value;  ///< The integer, or nothing for `Kokkos::AUTO`.
};

/// @addtogroup policies
/// @{

/// A one-dimensional range of 64-bit indices. Write it as #Range.
/// @tparam Tag The work tag, or `void` for none.
/// @par Example
/// @snippet core_test.cpp Scale
/// @snippet core_test.cpp Range
template <class Tag>
struct TaggedRange {
  /// Makes the range from `first` up to, but not including, `past_last`.
  ///
  /// A launch throws ShapeError if the range ends before it begins.
  TaggedRange(AnyInteger first, AnyInteger past_last) : begin(first.value), end(past_last.value) {}

  /// Returns the same range with the work tag `NewTag`.
  template <class NewTag>
  [[nodiscard]] TaggedRange<NewTag> tag() const {
    return {begin, end};
  }

  std::int64_t begin;  ///< The first index.
  std::int64_t end;    ///< One past the last index.
};

/// A multidimensional range of indices. Write it as #MDRange.
///
/// Wherry chooses the order of iteration to suit the layout of the data. To set the order yourself,
/// use a `Kokkos::MDRangePolicy`.
/// @tparam N The number of dimensions, from 1 to 6.
/// @tparam Tag The work tag, or `void` for none.
/// @par Example
/// @snippet core_test.cpp MDRange
template <int N, class Tag>
class TaggedMDRange {
  static_assert(N >= 1 && N <= 6, "wherry::MDRange: the rank must be from one to six");

 public:
  /// Makes the range from `first` up to, but not including, `past_last` in each dimension.
  ///
  /// A launch throws ShapeError if a dimension ends before it begins.
  TaggedMDRange(const AnyInteger (&first)[N], const AnyInteger (&past_last)[N]) {
    for (int d = 0; d < N; ++d) {
      lower[d] = first[d].value;
      upper[d] = past_last[d].value;
    }
  }

  /// Returns the same range with the work tag `NewTag`.
  template <class NewTag>
  [[nodiscard]] TaggedMDRange<N, NewTag> tag() const {
    TaggedMDRange<N, NewTag> range;
    range.lower = lower;
    range.upper = upper;
    return range;
  }

  Kokkos::Array<std::int64_t, N> lower{};  ///< The first index in each dimension.
  Kokkos::Array<std::int64_t, N> upper{};  ///< One past the last index in each dimension.

 private:
  template <int, class>
  friend class TaggedMDRange;
  TaggedMDRange() = default;
};

/// A league of thread teams, like `Kokkos::TeamPolicy`. Write it as #Teams.
///
/// To run on any space, the functor's `operator()` must be a template on the type of the team
/// member. A launch throws SpaceError if the space cannot provide the team size or the scratch
/// memory. On `Space::serial` and `Space::emulated`, a team has one thread.
/// @tparam Tag The work tag, or `void` for none.
/// @par Example
/// @snippet core_test.cpp NumberRows
/// @snippet core_test.cpp Teams
template <class Tag>
struct TaggedTeams {
  /// Makes a league of teams.
  /// @param league The number of teams.
  /// @param size The number of threads in a team. With `Kokkos::AUTO`, each space picks its own.
  /// @param vector The vector length, which is a power of two or `Kokkos::AUTO`.
  explicit TaggedTeams(AnyInteger league, IntegerOrAuto size = Kokkos::AUTO,
                       IntegerOrAuto vector = 1)
      : shape{league.value, size.value, vector.value} {}

  /// Returns the same policy with scratch memory.
  /// @param level The scratch level, 0 or 1.
  /// @param per_team The bytes for each team.
  /// @param per_thread The bytes for each thread.
  /// @throws ShapeError if the level is not 0 or 1, or a size is negative or does not fit an `int`.
  [[nodiscard]] TaggedTeams scratch(int level, AnyInteger per_team,
                                    AnyInteger per_thread = 0) const {
    TaggedTeams teams = *this;
    teams.shape.set_scratch(level, per_team.value, per_thread.value);
    return teams;
  }

  /// Returns the same policy with the work tag `NewTag`.
  template <class NewTag>
  [[nodiscard]] TaggedTeams<NewTag> tag() const {
    TaggedTeams<NewTag> teams(0);
    teams.shape = shape;
    return teams;
  }

  /// @cond
  detail::TeamShape shape;
  /// @endcond
};

/// A range without a work tag, as in `Range{begin, end}`.
using Range = TaggedRange<void>;

/// A multidimensional range without a work tag, as in `MDRange<2>{{0, 0}, {rows, columns}}`.
template <int N>
using MDRange = TaggedMDRange<N, void>;

/// A league of teams without a work tag, as in `Teams{league}` or `Teams{league, size, vector}`.
using Teams = TaggedTeams<void>;

/// @}

}  // namespace wherry
