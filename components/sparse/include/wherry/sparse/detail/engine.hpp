#pragma once

// The compiled part of a Solver.

#include <memory>
#include <optional>
#include <wherry/memory/detail/slot.hpp>
#include <wherry/sparse/detail/outcome.hpp>
#include <wherry/sparse/detail/scalar.hpp>

namespace wherry::detail::sparse {

struct Structure;

/// An array that a call was given, or none.
struct Argument {
  SourceRef source{};
  const Demand* demand = nullptr;  // null for the solver's own Arrays

  explicit operator bool() const { return source.get() != nullptr; }
};

/// The `where` of a call.
struct Place {
  std::optional<Space> space{};
  std::optional<Queue> instance{};
};

/// What every call has.
struct Request {
  const Place& place;
  const Argument& active;
  CallSite site;
};

class Engine {
 public:
  Engine(std::shared_ptr<const Structure> structure, Scalar scalar, const Options& options);
  Engine(Engine&& other) noexcept;
  Engine& operator=(Engine&& other) noexcept;
  ~Engine();

  Outcome factor(const Request& request, const Argument& values);
  Outcome solve(const Request& request, const Argument& b, const Argument& x, Op op);
  Outcome factor_solve(const Request& request, const Argument& values, const Argument& b,
                       const Argument& x);
  Outcome gradient(const Request& request, const Argument& x, const Argument& x_bar,
                   const Argument& values_bar, const Argument& b_bar, Op op);

  /// The copy that `factor` has kept, in row-major order, or none.
  const Argument& factored_values() const;

 private:
  struct State;
  State& state(const Label& call) const;

  std::unique_ptr<State> state_;
};

}  // namespace wherry::detail::sparse
