// A function that returns a tuple, for callers that know neither tuples nor C++.

#include <cstdint>
#include <wherry/wherry.hpp>

struct AddSub {
  KOKKOS_FUNCTION std::tuple<int, int> operator()(int x, int y) const { return {x + y, x - y}; }
};

WHERRY_EXPORT_SOA(addsub, AddSub, (std::int32_t, float), (std::int32_t, std::int32_t))
