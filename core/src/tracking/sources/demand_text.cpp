#include "tracking/sources/demand_text.hpp"

#include "base/text.hpp"

namespace wherry::detail {
namespace {

std::string data_type_name(const Demand& demand) {
  // The signature ends in "[with Data = double*]" or "[Data = double *]".
  std::string name = demand.data_type_signature();
  const std::string marker = "Data = ";
  const std::size_t start = name.find(marker);
  if (start == std::string::npos) return "T*";
  name = name.substr(start + marker.size(), name.rfind(']') - start - marker.size());
  for (const char* spaced : {" *", " ["}) {
    if (const std::size_t gap = name.find(spaced); gap != std::string::npos) name.erase(gap, 1);
  }
  return name;
}

}  // namespace

const char* layout_name(Order order) { return order == Order::left ? "LayoutLeft" : "LayoutRight"; }

std::string type_arguments(const Demand& demand) {
  if (demand.order == Order::any) return '<' + data_type_name(demand) + ">";
  return '<' + data_type_name(demand) + ", Kokkos::" + layout_name(demand.order) + ">";
}

std::string describe(const Source& source, const Demand& demand, std::int64_t bytes) {
  const Access access = demand.access;
  const char* accessor = access == Access::in      ? "In"
                         : access == Access::inout ? "InOut"
                                                   : "Overwrite";
  if (demand.home != Home::none) accessor = access == Access::in ? "read-only View" : "View";
  return source.name() + " (" + accessor + type_arguments(demand) + ", " + byte_count(bytes) + ")";
}

}  // namespace wherry::detail
