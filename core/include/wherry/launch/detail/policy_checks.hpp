#pragma once

#include <cstdint>
#include <wherry/launch/detail/launch.hpp>

namespace wherry::detail {

struct TeamShape {
  std::int64_t league = 0;
  std::optional<std::int64_t> size;
  std::optional<std::int64_t> vector;
  std::int64_t scratch_per_team[2] = {};
  std::int64_t scratch_per_thread[2] = {};

  /// Throws a `ShapeError` for a level other than 0 or 1, or a negative size.
  void set_scratch(int level, std::int64_t per_team, std::int64_t per_thread);
};

// Each throws a `ShapeError` for an invalid policy, and returns whether it has any iterations.
bool has_iterations(const Label& label, const std::int64_t* lower, const std::int64_t* upper,
                    int rank);
bool has_iterations(const Label& label, const TeamShape& teams);

/// The first `count` elements of a result. Throws a `ShapeError` if there are fewer.
Region first_elements(const Label& label, const Region& result, std::int64_t count);

/// The same for an Array, which has to outlive the launch.
ResultSlot tracked_result(const Label& label, Source& array, std::int64_t count);

/// Ends a sentence that begins with the workunit.
std::string too_much_to_accumulate(Space space, std::int64_t bytes, std::int64_t most);

[[noreturn]] void refuse_team_size(const Launch& launch, Space space, std::int64_t size, int most);
[[noreturn]] void refuse_scratch(const Launch& launch, Space space, int level, std::int64_t bytes,
                                 std::int64_t most);
[[noreturn]] void refuse_openmp_here(const Launch& launch);
[[noreturn]] void refuse_team_member(const Launch& launch, Space space);

}  // namespace wherry::detail
