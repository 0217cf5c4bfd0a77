#pragma once

// Runs a plan's programs.

#include "kernels/numbers.hpp"

namespace wherry::detail::sparse {

/// A thread's `own` columns, among `pitch` that are interleaved.
template <class Value, int own>
struct Columns {
  Value* data;
  int pitch;

  WHERRY_SPARSE_INLINE Value* operator[](int i) const { return data + i * pitch; }
};

/// The threads that share some work, and the place of this one among them.
struct Share {
  int rank;
  int size;
};

template <bool may_invert, class Value, int own>
WHERRY_SPARSE_INLINE void take_step(const Step& step, const Value* factors,
                                    Columns<Value, own> data) {
  Value* const target = data[step.target];
  Value sums[own];
  for (int c = 0; c < own; ++c) sums[c] = target[c];
  for (int t = 0; t < Step::most_terms; ++t) {
    if (step.left[t] == Step::none) break;
    const Value left = factors[step.left[t]];
    for (int c = 0; c < own; ++c) subtract(sums[c], left, data[step.right[t]][c]);
  }
  if (step.scale >= 0) {
    for (int c = 0; c < own; ++c) sums[c] = sums[c] * factors[step.scale];
  } else if (may_invert && step.scale == Step::invert) {
    sums[0] = reciprocal(sums[0]);
  }
  for (int c = 0; c < own; ++c) target[c] = sums[c];
}

/// Each step is fetched while the one before it runs, or a level would wait for memory twice.
template <bool may_invert, class Value, class Barrier>
WHERRY_SPARSE_INLINE void run_levels(Share share, const Program& program, const Value* factors,
                                     Columns<Value, 1> data, const Barrier& barrier) {
  int s = share.rank;
  int end = program.level_ends[0];
  int next_end = program.level_ends[1];
  Step step{};
  if (s < end) step = program.steps[s];
  WHERRY_SPARSE_ROLLED
  for (int level = 2; level < program.level_ends.count; ++level) {
    const int end_after_next = program.level_ends[level];
    const int next = end + share.rank;
    if (s < end) {
      const Step first = step;
      if (next < next_end) step = program.steps[next];
      take_step<may_invert>(first, factors, data);
      WHERRY_SPARSE_ROLLED
      for (s += share.size; s < end; s += share.size)
        take_step<may_invert>(Step(program.steps[s]), factors, data);
    } else if (next < next_end) {
      step = program.steps[next];
    }
    s = next;
    end = next_end;
    next_end = end_after_next;
    barrier();
  }
}

/// Ends with a barrier, unless the program is empty.
template <bool may_invert, class Team, class Value, int own>
WHERRY_SPARSE_INLINE void run_program(const Team& team, Share share, const Program& program,
                                      const Value* factors, Columns<Value, own> data) {
  if constexpr (Team::is_one_thread) {
    for (int s = 0; s < program.steps.count; ++s) {
      team.look_ahead();
      take_step<may_invert>(program.steps[s], factors, data);
    }
  } else if (program.steps.count > 0) {
    team.in_levels(program.widest_level * data.pitch, [&](const auto& barrier) {
      run_levels<may_invert>(share, program, factors, data, barrier);
    });
  }
}

}  // namespace wherry::detail::sparse
