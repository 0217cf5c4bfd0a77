#include "soa/broadcast.hpp"

#include <algorithm>
#include <optional>
#include <wherry/diagnostics/error.hpp>
#include <wherry/soa/detail/columns.hpp>

#include "base/text.hpp"
#include "transfer/geometry.hpp"

namespace wherry::detail {
namespace {

std::string account_of(const Operand& operand) {
  switch (operand.kind) {
    case Operand::Kind::scalar: return "is a scalar";
    case Operand::Kind::ignored: return "is ignored";
    case Operand::Kind::indices: return "(indices) has " + shape_of(operand).shape();
    default: return '(' + operand.source->name() + ") has " + shape_of(operand).shape();
  }
}

[[noreturn]] void refuse(const Label& label, const char* need, const Operand* operands, int inputs,
                         int count) {
  std::vector<std::string> accounts;
  accounts.reserve(count);
  for (int i = 0; i < count; ++i) {
    const std::string role =
        i < inputs ? "input " + std::to_string(i + 1) : "output " + std::to_string(i - inputs + 1);
    accounts.push_back(role + ' ' + account_of(operands[i]));
  }
  throw ShapeError(label.describe() + " needs " + need + ", but " + listed(accounts, "and") + ".");
}

/// Returns false if a dimension differs, and is 1 in neither.
bool widen(Region& shape, const Region& by) {
  for (int d = 0; d < by.rank; ++d) {
    std::int64_t& extent = shape.extents[shape.rank - by.rank + d];
    if (extent == 1) extent = by.extents[d];
    if (by.extents[d] != 1 && by.extents[d] != extent) return false;
  }
  return true;
}

}  // namespace

Region shape_of(const Operand& operand) {
  if (operand.kind == Operand::Kind::array) return operand.source->shape();
  const int rank = operand.kind == Operand::Kind::indices ? 1 : 0;
  return {nullptr, Memory::host, rank, 0, {operand.count}, {1}};
}

Region broadcast_shape(const Label& label, const Operand* operands, int inputs, int count,
                       int rank) {
  const auto require = [&](bool holds, const char* need) {
    if (!holds) refuse(label, need, operands, inputs, count);
  };
  Region ones{nullptr, Memory::host, rank, 1, {}, {}};
  std::fill_n(ones.extents, rank, 1);

  Region shape = ones;
  for (int i = 0; i < inputs; ++i) {
    require(operands[i].count >= 0, "a count of indices that is not negative");
    require(widen(shape, shape_of(operands[i])), "inputs that broadcast to one shape");
  }
  std::optional<Region> of_outputs;
  for (int i = inputs; i < count; ++i) {
    if (operands[i].kind == Operand::Kind::ignored) continue;
    if (of_outputs && same_extents(operands[i].source->shape(), *of_outputs)) continue;
    Region own = ones;
    widen(own, shape_of(operands[i]));
    require(!of_outputs || same_extents(own, *of_outputs), "outputs of one shape");
    require(widen(shape, own) && same_extents(shape, own),
            "inputs that broadcast to the shape of its outputs");
    of_outputs = own;
  }
  return make_region(1, rank, shape.extents, Order::right);
}

void require_equal_shapes(const SourceRef* columns, int count) {
  const auto is_like_first = [&](const SourceRef& column) {
    return same_extents(column->shape(), columns[0]->shape());
  };
  if (std::all_of(columns, columns + count, is_like_first)) return;
  std::vector<std::string> shapes;
  shapes.reserve(count);
  for (int i = 0; i < count; ++i) {
    shapes.push_back(columns[i]->name() + " has " + columns[i]->shape().shape());
  }
  throw ShapeError("the columns of an SoA need one shape, but " + listed(shapes, "and") + ".");
}

}  // namespace wherry::detail
