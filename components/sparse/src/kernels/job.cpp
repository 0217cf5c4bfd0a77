#include "kernels/job.hpp"

#include <initializer_list>

namespace wherry::detail::sparse {

void Job::find_tables_in(const std::byte* tables) {
  const auto find = [tables](auto&... lists) { ((lists.data = lists.in(tables)), ...); };
  find(elimination.destinations, elimination.next_duplicate, elimination.fill);
  find(sweep.row_starts, sweep.given_terms, sweep.copied_terms, sweep.position_of_equation,
       sweep.position_of_unknown);
  for (Program* program : {&elimination.program, &sweep.before_tail, &sweep.after_tail})
    find(program->steps, program->level_ends);
}

Workspace Workspace::of(const Job& job, int columns, bool copies_matrix) {
  const Elimination& plan = job.elimination;
  const std::int64_t reals = is_complex(job.scalar) ? 2 : 1;
  const std::int64_t vector = reals * plan.n * columns;
  Workspace layout{};
  layout.columns = columns;
  layout.copies_matrix = copies_matrix;
  layout.solution = reals * (plan.slots + (copies_matrix ? plan.copies : 0));
  layout.residual = layout.solution + vector;
  layout.scales = layout.residual + (job.refinements > 0 ? vector : 0);
  layout.size = (layout.scales + plan.n + reals - 1) / reals * reals;
  return layout;
}

}  // namespace wherry::detail::sparse
