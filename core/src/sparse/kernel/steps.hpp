#pragma once

// Runs a plan's programs.

#include "sparse/kernel/numbers.hpp"

namespace wherry::detail::sparse {

/// One column of several that are interleaved.
template <class Value>
struct Column {
  Value* data;
  int pitch;

  WHERRY_SPARSE_INLINE Value& operator[](int i) const { return data[i * pitch]; }
};

/// The threads that share some work, and the place of this one among them.
struct Share {
  int rank;
  int size;
};

template <bool may_invert, class Value>
WHERRY_SPARSE_INLINE void take_step(const Step& step, const Value* factors, Column<Value> data) {
  Value sum = data[step.target];
  for (int t = 0; t < Step::most_terms; ++t) {
    if (step.left[t] == Step::none) break;
    subtract(sum, factors[step.left[t]], data[step.right[t]]);
  }
  if (step.scale >= 0) {
    sum = sum * factors[step.scale];
  } else if (may_invert && step.scale == Step::invert) {
    sum = reciprocal(sum);
  }
  data[step.target] = sum;
}

/// Ends with a barrier, unless the program is empty.
template <bool may_invert, class Team, class Value>
WHERRY_SPARSE_INLINE void run_program(const Team& team, Share share, const Program& program,
                                      const std::byte* tables, const Value* factors,
                                      Column<Value> data) {
  const Step* const steps = program.steps.in(tables);
  const int count = program.steps.count;
  if constexpr (Team::is_one_thread) {
    for (int s = 0; s < count; ++s) {
      team.look_ahead();
      take_step<may_invert>(steps[s], factors, data);
    }
  } else if (count > 0) {
    // Each step is fetched while the one before it runs, or a level would wait for memory twice.
    const int* const ends = program.level_ends.in(tables);
    const int levels = program.level_ends.count;
    const auto fetch = [&](int s) { return steps[s < count ? s : count - 1]; };
    int s = share.rank;
    int end = ends[0];
    Step step = fetch(s);
    for (int level = 1; level <= levels; ++level) {
      const int next_end = ends[level < levels ? level : 0];
      const Step first_of_next = fetch(end + share.rank);
      while (s < end) {
        take_step<may_invert>(step, factors, data);
        s += share.size;
        if (s < end) step = steps[s];
      }
      s = end + share.rank;
      end = next_end;
      step = first_of_next;
      team.barrier();
    }
  }
}

}  // namespace wherry::detail::sparse
