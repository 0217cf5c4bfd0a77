#include <limits>
#include <wherry/diagnostics/error.hpp>
#include <wherry/launch/detail/policy_checks.hpp>

#include "base/text.hpp"
#include "device/host_threads.hpp"
#include "transfer/geometry.hpp"

namespace wherry::detail {
namespace {

constexpr std::int64_t int_max = std::numeric_limits<int>::max();

void require_within(const Label& label, const char* what, std::int64_t value, std::int64_t least) {
  if (value >= least && value <= int_max) return;
  throw ShapeError(label.describe() + " has a " + what + " of " + std::to_string(value) +
                   ", but Kokkos takes " + std::to_string(least) + " to " +
                   std::to_string(int_max) + ".");
}

}  // namespace

void TeamShape::set_scratch(int level, std::int64_t per_team, std::int64_t per_thread) {
  if (level != 0 && level != 1) {
    throw ShapeError("Teams::scratch takes level 0 or 1, not " + std::to_string(level) + ".");
  }
  for (const std::int64_t bytes : {per_team, per_thread}) {
    if (bytes >= 0 && bytes <= int_max) continue;
    throw ShapeError("Teams::scratch takes 0 to " + std::to_string(int_max) + " bytes, not " +
                     std::to_string(bytes) + ".");
  }
  scratch_per_team[level] = per_team;
  scratch_per_thread[level] = per_thread;
}

bool has_iterations(const Label& label, const std::int64_t* lower, const std::int64_t* upper,
                    int rank) {
  const auto text = [&](const std::int64_t* bounds) {
    return rank == 1 ? std::to_string(*bounds) : tuple_text(bounds, rank);
  };
  std::int64_t iterations = 1;
  for (int d = 0; d < rank; ++d) {
    if (upper[d] < lower[d]) {
      throw ShapeError(label.describe() + " has a range that ends at " + text(upper) +
                       ", before it begins at " + text(lower) + ".");
    }
    std::int64_t length = 0;
    if (__builtin_sub_overflow(upper[d], lower[d], &length) ||
        __builtin_mul_overflow(iterations, length, &iterations)) {
      throw ShapeError(label.describe() + " has a range from " + text(lower) + " to " +
                       text(upper) + ", which is too many iterations to count in 64 bits.");
    }
  }
  return iterations > 0;
}

bool has_iterations(const Label& label, const TeamShape& teams) {
  require_within(label, "league size", teams.league, 0);
  require_within(label, "team size", teams.size.value_or(1), 1);
  const std::int64_t vector = teams.vector.value_or(1);
  require_within(label, "vector length", vector, 1);
  if ((vector & (vector - 1)) != 0) {
    throw ShapeError(label.describe() + " has a vector length of " + std::to_string(vector) +
                     ", which is not a power of two.");
  }
  std::int64_t scratch = 0;
  for (int level = 0; level < 2; ++level) {
    scratch +=
        teams.scratch_per_team[level] + teams.size.value_or(1) * teams.scratch_per_thread[level];
  }
  require_within(label, "team scratch size", scratch, 0);
  return teams.league > 0;
}

Region first_elements(const Label& label, const Region& result, std::int64_t count) {
  if (count < 0) {
    throw ShapeError(label.describe() + " has a value_count of " + std::to_string(count) + ".");
  }
  if (result.data == nullptr && count > 0) {
    throw Error(label.describe() + " has a result that is null, or was never allocated.");
  }
  if (result.size() < count) {
    throw ShapeError(label.describe() + " accumulates " + counted(count, "value") +
                     ", but its result has the shape " + result.shape() + ".");
  }
  Region first{result.data, result.memory, 1, result.element_size, {count}, {1}};
  if (result.rank == 1 && count > 1) first.strides[0] = result.strides[0];
  if (count > 1 && (result.rank == 1 ? overlaps_itself(first) : !is_packed(result, Order::any))) {
    throw ShapeError(label.describe() + " has a result of the shape " + result.shape() +
                     " and the strides " + tuple_text(result.strides, result.rank) +
                     ", which do not put its elements in one row.");
  }
  return first;
}

ResultSlot tracked_result(const Label& label, Source& array, std::int64_t count) {
  Region all = array.shape();
  all.data = reinterpret_cast<std::byte*>(&array);  // it has no address until it is leased
  Region first = first_elements(label, all, count);
  first.data = nullptr;
  return {first, count > 0 ? &array : nullptr};
}

std::string too_much_to_accumulate(Space space, std::int64_t bytes, std::int64_t most) {
  return "accumulates " + byte_count(bytes) + " in each thread, but " + space_name(space) +
         " has room for " + byte_count(most) + ". Reduce it in parts, or on the host.";
}

void refuse_team_size(const Launch& launch, Space space, std::int64_t size, int most) {
  launch.refuse("asks for teams of " + std::to_string(size) + " threads, but on " +
                space_name(space) + " it can have at most " + std::to_string(most) +
                ". Ask for fewer, or leave the size out so that each space picks its own.");
}

void refuse_scratch(const Launch& launch, Space space, int level, std::int64_t bytes,
                    std::int64_t most) {
  launch.refuse("asks for " + byte_count(bytes) + " of level " + std::to_string(level) +
                " scratch for each team, but " + space_name(space) + " has " + byte_count(most) +
                (level == 0 ? ". Ask for less, or use level 1." : ". Ask for less."));
}

void refuse_openmp_here(const Launch& launch) {
  if (is_forked_child()) {
    launch.refuse(
        "needs Kokkos::OpenMP, whose threads a forked process lacks. Launch it on Kokkos::Serial, "
        "or fork before Kokkos::initialize.");
  }
  launch.refuse("needs Kokkos::OpenMP, which this Kokkos cannot run from " +
                std::string(in_thread_team() ? "inside an OpenMP region" : "this thread") +
                ". Launch it from the thread that initialised Kokkos" +
                (is_built_in(Space::serial)
                     ? ", or name the space as wherry::Space::openmp with one of Wherry's policies."
                     : "."));
}

void refuse_team_member(const Launch& launch, Space space) {
  launch.refuse(
      std::string("runs on ") + space_name(space) +
      ", but its functor takes the team member of another space. Any of these fixes it:" +
      cure_table(
          {{"take any member", "template <class Member> void operator()(const Member&) const"},
           {"fix the space", "pass an execution space instance or a Kokkos::TeamPolicy"}}));
}

}  // namespace wherry::detail
