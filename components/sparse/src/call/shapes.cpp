#include "call/shapes.hpp"

#include <algorithm>
#include <wherry/diagnostics/error.hpp>

#include "base/text.hpp"
#include "call/batch.hpp"
#include "call/lists.hpp"
#include "transfer/geometry.hpp"

namespace wherry::detail::sparse {
namespace {

std::int64_t extent(const Named& named, int d) {
  return as_batch(named.source().shape()).extents[d];
}

/// For sources that share elements, whether each index means the same one in both.
bool coincide(Source& a, Source& b, const Label& call) {
  Claim claims[2];
  ResidentPart homes[2];
  const Part& of_a = locate(a, claims[0], &call, homes[0]);
  const Part& of_b = locate(b, claims[1], &call, homes[1]);
  return of_a.offset == of_b.offset && same_pattern(as_batch(of_a.shape), as_batch(of_b.shape));
}

}  // namespace

std::int64_t Named::members() const { return extent(*this, 0); }
std::int64_t Named::columns() const { return extent(*this, 2); }

std::string Named::describe() const {
  const std::string label = argument.demand != nullptr ? source().label() : "";
  return std::string(role) + " (" + (label.empty() ? "" : in_quotes(label) + ", ") + "of shape " +
         source().shape().shape() + ")";
}

void Shapes::refuse(const std::string& cause) const {
  throw ShapeError(call_.describe() + ": " + cause + ".");
}

void Shapes::require_values(const Named& values) const {
  if (extent(values, 1) == structure_.entries()) return;
  const std::string entries = std::to_string(structure_.entries());
  refuse(values.describe() + " must have the shape (" + entries + ") or (batch, " + entries +
         "), with one value for each entry of the pattern");
}

void Shapes::require_vectors(const Named& vectors) const {
  if (extent(vectors, 1) == structure_.n) return;
  const std::string n = std::to_string(structure_.n);
  const bool seems_columns =
      vectors.source().shape().rank == 2 && vectors.members() == structure_.n;
  refuse(vectors.describe() + " must have the shape (" + n + "), (batch, " + n + ") or (batch, " +
         n + ", rhs), for a matrix of size " + n +
         (seems_columns ? ". Two dimensions never mean (n, rhs): use (1, n, rhs)" : ""));
}

void Shapes::require_same_batch(const Named& input, const Named& result, bool may_share) const {
  if (input.members() == result.members() || (may_share && input.members() == 1)) return;
  refuse(input.describe() + " has a batch of " + std::to_string(input.members()) + ", but " +
         result.describe() + " has one of " + std::to_string(result.members()));
}

void Shapes::require_same_columns(const Named& a, const Named& b) const {
  if (a.columns() == b.columns()) return;
  refuse(a.describe() + " has " + counted(a.columns(), "right-hand side") + ", but " +
         b.describe() + " has " + std::to_string(b.columns()));
}

void Shapes::require_distinct_elements(const Named& result) const {
  if (!overlaps_itself(result.source().shape())) return;
  throw AccessError(call_.describe() + ": the elements of " + result.describe() +
                    " overlap each other. Give each result memory of its own.");
}

void Shapes::require_apart(const Named& result, const Named& other) const {
  if (!share_elements(result.source(), other.source())) return;
  throw AccessError(call_.describe() + ": " + result.describe() + " overlaps " + other.describe() +
                    ", which it would overwrite. Give it memory of its own.");
}

bool Shapes::is_in_place(const Named& result, const Named& input) const {
  if (!share_elements(result.source(), input.source())) return false;
  if (!coincide(result.source(), input.source(), call_)) require_apart(result, input);
  return true;
}

std::vector<char> Shapes::read_mask(const Argument& active, const Named& batch) const {
  if (!active) return {};
  const Region& region = active.source->shape();
  if (region.size() != batch.members()) {
    refuse(Named{"active", active}.describe() + " must have one element for each system, but " +
           batch.describe() + " has a batch of " + std::to_string(batch.members()));
  }
  const std::vector<std::byte> bytes = bytes_of(*active.source, call_);
  std::vector<char> mask(region.size());
  for (std::size_t k = 0; k < mask.size(); ++k) {
    const std::byte* const element = bytes.data() + k * region.element_size;
    mask[k] = static_cast<char>(std::any_of(element, element + region.element_size,
                                            [](std::byte byte) { return byte != std::byte{0}; }));
  }
  return mask;
}

}  // namespace wherry::detail::sparse
