#pragma once

// All that the Krylov methods ask of a space. They are compiled once, without Kokkos.

#include <complex>
#include <functional>
#include <vector>

#include "iterative/recurrence.hpp"

namespace wherry::detail::sparse {

/// Real operators ignore the imaginary part.
using Number = std::complex<double>;

/// n doubles, or complex doubles, in the space's memory.
using Vector = std::byte*;

/// Vectors that follow each other in one buffer.
struct Vectors {
  std::byte* data;
  std::int64_t bytes;  // of each

  Vector operator[](std::int64_t number) const { return data + number * bytes; }
  Vectors from(std::int64_t number) const { return {(*this)[number], bytes}; }
};

/// A new vector of GMRES, in terms of those before it.
struct HessenbergColumn {
  std::vector<Number> parts;
  double left;    // the norm of the rest
  double length;  // and of the whole
};

/// A matrix A, its preconditioner M, and their vectors. Only a call that returns something waits
/// for a device.
class Operator {
 public:
  virtual ~Operator() = default;

  /// y = a x + b y. A vector whose factor is 0 is not read.
  virtual void axpby(double a, Vector x, double b, Vector y) = 0;
  void copy(Vector from, Vector to) { axpby(1, from, 0, to); }
  void zero(Vector x) { axpby(0, x, 0, x); }

  virtual Sums sums(Vector u, Vector y) = 0;

  /// z = M r
  virtual void precondition(Vector r, Vector z) = 0;

  // The parts of an iteration, which take their scalars from the `Recurrence` of the running loop.
  // What involves a null vector is left out.

  /// p = r + β (p - ω v), and z = M p
  virtual void turn(Vector r, Vector v, Vector p, Vector z) = 0;

  /// image = A z, with the sums of u and image
  virtual void multiply(Vector z, Vector image, Vector u, Phase phase) = 0;

  /// x += length direction, r -= length image, and z = M r, with the sums of u and r
  struct Descent {
    Vector x;
    Vector direction;
    Vector r;
    Vector image;
    Vector z;
    Vector u;
  };
  virtual void descend(const Descent& vectors, Phase phase) = 0;

  /// Repeats `iteration`, which makes those three calls alone, until the recurrence stops.
  using Loop = std::function<void(Recurrence&)>;
  virtual Loop loop(const char* name, std::function<void()> iteration) = 0;

  /// Adds at least 1 and at most `most` vectors to an orthonormal basis of `count`, for A M.
  virtual std::vector<HessenbergColumn> extend(Vectors basis, int count, int most, Vector work) = 0;

  /// y = V h, for the first vectors of the basis
  virtual void combine(Vectors basis, std::vector<Number> h, Vector y) = 0;
};

}  // namespace wherry::detail::sparse
