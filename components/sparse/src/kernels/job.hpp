#pragma once

// What a kernel is given: a plan's tables, and the systems to replay it on.

#include <cstddef>
#include <cstdint>
#include <wherry/sparse/detail/scalar.hpp>

// Always inlined, also because these headers are compiled for several instruction sets, whose
// out-of-line copies the linker would mix.
#ifdef __CUDACC__
#define WHERRY_SPARSE_INLINE __host__ __device__ __forceinline__
#else
#define WHERRY_SPARSE_INLINE [[gnu::always_inline]] inline
#endif

// Unrolling gives a GPU thread several loads in flight, but slows a short loop on the chip.
#ifdef __CUDA_ARCH__
#define WHERRY_SPARSE_UNROLL _Pragma("unroll 4")
#define WHERRY_SPARSE_ROLLED _Pragma("unroll 1")
#else
#define WHERRY_SPARSE_ROLLED
#define WHERRY_SPARSE_UNROLL
#endif

namespace wherry::detail::sparse {

/// target = (target - Σ factors[left] * data[right]) * factors[scale]
struct alignas(16) Step {
  static constexpr int most_terms = 3;
  static constexpr int none = -1;
  static constexpr int invert = -2;  // as a scale: pivots are kept as reciprocals

  int target;
  int scale;
  int left[most_terms];
  int right[most_terms];
};

/// One product in a row of the matrix.
struct alignas(8) Term {
  int source;  // the entry's number, or the slot of its copy
  int position;
};

/// The slots that an entry goes to. They are one if the elimination leaves it as it is.
struct alignas(8) Destination {
  int slot;  // Step::none for an entry that repeats an earlier one
  int copy;  // for the check
};

/// A list among a plan's tables.
template <class T>
struct Table {
  std::int64_t offset = 0;
  int count = 0;
  const T* data = nullptr;  // in a job, where its kernel reaches the list

  const T* in(const std::byte* tables) const { return reinterpret_cast<const T*>(tables + offset); }
  WHERRY_SPARSE_INLINE const T& operator[](int i) const { return data[i]; }
};

/// Steps in levels. Those of one level do not depend on each other.
struct Program {
  Table<Step> steps;
  Table<int> level_ends;  // the last one three times, for a kernel that reads ahead
  int widest_level = 0;
};

/// The last pivots of the largest block, where the factors are nearly full. It has the first slots.
struct DenseTail {
  int size = 0;
  int pitch = 0;     // of its rows
  int position = 0;  // of its first pivot
};

/// How values become factors, which are kept in slots.
struct Elimination {
  int n = 0;
  int entries = 0;
  int slots = 0;
  int copies = 0;  // of the entries that change, in slots after the factors
  DenseTail tail;
  Table<Destination> destinations;
  Table<int> next_duplicate;  // empty if there are none
  Table<int> fill;
  Program program;
};

/// How factors solve and check A or its transpose. A position is a place in the order of pivots.
struct Sweep {
  bool is_transposed = false;
  Table<int> row_starts;
  Table<Term> given_terms;
  Table<Term> copied_terms;
  Table<int> position_of_equation;
  Table<int> position_of_unknown;
  Program before_tail;
  Program after_tail;
};

/// An array of (members, elements, columns), with strides in elements.
struct Rows {
  std::byte* data = nullptr;
  std::int64_t member = 0;
  std::int64_t element = 0;
  std::int64_t column = 0;
};

struct Job {
  Scalar scalar = Scalar::float64;
  Elimination elimination;
  Sweep sweep;
  double tolerance = 0;  // of the backward error

  Rows values;
  Rows factors;  // read if `is_factored`, and else written unless null
  Rows b;
  Rows x;
  std::int64_t right_hand_sides = 0;
  bool is_factored = false;
  bool conjugates = false;  // b and x, which turns the transpose into the adjoint
  int refinements = 0;

  const int* members = nullptr;  // or null for all
  int count = 0;

  /// For each of `count`, the backward error. It is above the tolerance if x needs refining, NaN if
  /// the pivots do not suit the system, and negative if the system needs a closer look.
  float* verdicts = nullptr;

  /// Whether `count` estimates of the forward error follow the verdicts.
  bool estimates_error = false;

  /// Points the lists at a copy of the plan's tables.
  void find_tables_in(const std::byte* tables);

  WHERRY_SPARSE_INLINE std::int64_t member(int k) const {
    return members != nullptr ? members[k] : k;
  }
};

/// Where the parts of one system's workspace begin, counted in reals.
struct Workspace {
  int columns;
  bool copies_matrix;  // or else the check reads the caller's values again
  std::int64_t solution;
  std::int64_t residual;
  std::int64_t scales;
  std::int64_t size;

  /// The factors come first. `columns` right-hand sides are solved at once.
  static Workspace of(const Job& job, int columns, bool copies_matrix);
};

}  // namespace wherry::detail::sparse
