#pragma once

#include <memory>

#include "call/call.hpp"
#include "pattern/structure.hpp"

namespace wherry::detail::sparse {

/// cuDSS's analysis of one pattern, and its factors of one matrix in double precision. It replaces
/// a pivot that is too small, so its answers need refinement and checks. It is defined only if
/// `config::has_cudss`.
class Cudss {
 public:
  /// On the device.
  struct Arrays {
    std::byte* values;
    std::byte* b;
    std::byte* x;
    int* places;    // in x, for each unknown
    double* units;  // of each unknown
    double* norms;  // of each row in those units, for the caller to fill
  };

  /// Takes column j as column `places[j]`, with units of 1. Like all calls, it throws `OutOfMemory`
  /// if the device has too little.
  static std::unique_ptr<Cudss> analyse(const Call& call, const Compressed& rows,
                                        const std::vector<int>& places, bool is_complex);

  virtual ~Cudss() = default;

  /// The most that the factors will take.
  virtual std::int64_t bytes() const = 0;

  virtual const Arrays& arrays() const = 0;

  // Each is queued on the call's instance.
  virtual void factor(const Call& call) = 0;
  virtual void solve(const Call& call) = 0;
};

}  // namespace wherry::detail::sparse
