#include "sparse/systems.hpp"
#include "support/pretend.hpp"

TEST_ON_EACH_REAL_SPACE(AutomaticSolves);

TEST_P(AutomaticSolves, GoToTheFastestSpace) {
  const Favouring machine(space());
  Systems<double> systems(network(40, 6), 50, 2);
  Solver<double> solver(systems.places.pattern());
  EXPECT_TRUE(systems.are_solved(
      solver.factor_solve(Space::automatic, systems.values_in(), systems.b_in(), systems.x_out())));
  EXPECT_TRUE(solver.factor(Space::automatic, systems.values_in()).ok());
  EXPECT_TRUE(systems.are_solved(solver.solve(Space::automatic, systems.b_in(), systems.x_out())));
  for (const char* call : {"factor_solve", "factor", "solve"}) {
    const wherry::Explanation why = wherry::explain(std::string("wherry::sparse::") + call);
    EXPECT_EQ(why.space, space()) << call;
    EXPECT_EQ(why.predictions.size(), real_spaces_built_in().size());
  }
}

TEST_P(AutomaticSolves, ByKluStayOnTheHost) {
  const Favouring machine(space());
  Systems<double> systems(full(3), 4, 1);
  Solver<double> solver(systems.places.pattern(), {Method::klu});
  EXPECT_TRUE(systems.are_solved(
      solver.factor_solve(Space::automatic, systems.values_in(), systems.b_in(), systems.x_out())));
  EXPECT_NE(wherry::explain("wherry::sparse::factor_solve").space, Space::cuda);
}
