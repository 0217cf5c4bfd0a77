#include "arrays.hpp"

namespace wherry::python {

detail::sparse::Argument borrow(const detail::Region& region, Access access) {
  // The solver takes ranks and sizes from the sources, and these only go into messages.
  static constexpr auto demand_for = [](Access wanted) {
    return detail::Demand{
        wanted, detail::Order::any, 1, 1, 1, false, false, nullptr, [] { return "[Data = array]"; },
        nullptr};
  };
  static constexpr detail::Demand in = demand_for(Access::in);
  static constexpr detail::Demand out = demand_for(Access::overwrite);
  return {detail::SourceRef(new detail::Source(region, "an array")),
          access == Access::in ? &in : &out};
}

}  // namespace wherry::python
