#pragma once

#include <optional>

namespace wherry::sparse {

/// Which matrix a solve uses: A, its transpose, or its conjugate transpose.
enum class Op { none, transpose, adjoint };

enum class Method {
  automatic,  // `batched`, unless the factors are too large for it
  batched,    // one choice of pivots for many systems, on any space
  klu,        // KLU for each system by itself, on the host: the reference
};

struct Options {
  Method method = Method::automatic;

  /// The largest backward error of a solved system. The default is 1e-12, and 1e-5 in float.
  std::optional<double> tolerance{};
};

}  // namespace wherry::sparse
