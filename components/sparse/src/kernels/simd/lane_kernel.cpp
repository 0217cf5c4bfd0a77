// Compiled for each WHERRY_VECTOR_BYTES, with the instruction set that has such vectors.

#include <cstring>
#include <utility>

#include "kernels/simd/lanes.hpp"
#include "kernels/system.hpp"

namespace wherry::detail::sparse {
namespace {

template <class T, int bytes>
struct VectorOf {
  using type [[gnu::vector_size(bytes)]] = T;
};
template <class T>
struct VectorOf<T, 0> {
  using type = T;
};

template <class Part, bool is_complex, int own>
class Lanes {
 public:
  using Element = Part;
  using Real = typename VectorOf<Part, WHERRY_VECTOR_BYTES>::type;
  using Value = ValueOf<Real, is_complex>;
  static constexpr bool is_one_thread = true;
  static constexpr bool may_refine = own == 1;
  static constexpr int own_columns = own;
  static constexpr int width = sizeof(Real) / sizeof(Part);

  class Cursor {
   public:
    Cursor() = default;
    WHERRY_SPARSE_INLINE Cursor(const Rows& rows, std::int64_t column, const std::int64_t* members)
        : first_(reinterpret_cast<Part*>(rows.data) + column * rows.column * parts),
          stride_(rows.element * parts),
          is_shared_(rows.member == 0) {
      for (int lane = 0; lane < width; ++lane) lanes_[lane] = members[lane] * rows.member * parts;
    }

    WHERRY_SPARSE_INLINE Value load(int i) const {
      const Part* const at = first_ + i * stride_;
      if constexpr (is_complex) {
        if (is_shared_) return {at[0] - Real{}, at[1] - Real{}};
        return {gather(at, each_lane), gather(at + 1, each_lane)};
      } else {
        return is_shared_ ? at[0] - Real{} : gather(at, each_lane);
      }
    }

    WHERRY_SPARSE_INLINE void store(int i, const Value& value) const {
      Part* const at = first_ + i * stride_;
      if constexpr (is_complex && width > 1) {
        const Real pairs[] = {interleave<0>(value, each_lane), interleave<1>(value, each_lane)};
        for (std::int64_t lane = 0; lane < width; ++lane) {
          std::memcpy(at + lanes_[lane],
                      reinterpret_cast<const Part*>(&pairs[lane % 2]) + lane / 2 * 2,
                      2 * sizeof(Part));
        }
      } else {
        const auto* const values = reinterpret_cast<const Part*>(&value);
        for (int k = 0; k < width * parts; ++k) at[lanes_[k / parts] + k % parts] = values[k];
      }
    }

   private:
    static constexpr int parts = is_complex ? 2 : 1;
    static constexpr auto each_lane = std::make_index_sequence<width>{};

    template <std::size_t... lane>
    WHERRY_SPARSE_INLINE Real gather(const Part* at, std::index_sequence<lane...> /*lanes*/) const {
      return Real{at[lanes_[lane]]...};
    }

    /// The even or the odd lanes' numbers, each with its two parts side by side.
    template <int parity, std::size_t... lane>
    WHERRY_SPARSE_INLINE static Real interleave(const Value& value,
                                                std::index_sequence<lane...> /*lanes*/) {
      return Real{(lane % 2 == 0 ? value.re : value.im)[lane / 2 * 2 + parity]...};
    }

    Part* first_;
    std::int64_t lanes_[width];  // from the first member, in parts
    std::int64_t stride_;
    bool is_shared_;
  };

  /// Lanes beyond the last member repeat it.
  Lanes(const Job& job, int begin, int end) : verdicts_(job.verdicts + begin), count_(end - begin) {
    for (int lane = 0; lane < width; ++lane)
      members_[lane] = job.member(lane < count_ ? begin + lane : end - 1);
    if (job.members != nullptr || count_ < 2 * width) return;
    values_ahead_ = packed_rows(job.values, begin + width, job.elimination.entries);
    x_ahead_ = packed_rows(job.x, begin + width, job.elimination.n * job.right_hand_sides);
  }

  /// Spread over the arithmetic, this hides the time that memory takes.
  WHERRY_SPARSE_INLINE void look_ahead() const {
    Bytes& ahead = values_ahead_.next < values_ahead_.end ? values_ahead_ : x_ahead_;
    if (width == 1 || ahead.next >= ahead.end) return;
    for (int line = 0; line < 3; ++line, ahead.next += 64) __builtin_prefetch(ahead.next, 0, 2);
  }

  WHERRY_SPARSE_INLINE static Share all() { return {0, 1}; }
  WHERRY_SPARSE_INLINE static Share in_column() { return all(); }
  WHERRY_SPARSE_INLINE static int column() { return 0; }
  WHERRY_SPARSE_INLINE static int columns() { return own; }
  WHERRY_SPARSE_INLINE static void barrier() {}
  WHERRY_SPARSE_INLINE static Real worst(Real size) { return size; }
  WHERRY_SPARSE_INLINE static Real worst_in_column(Real size) { return size; }
  WHERRY_SPARSE_INLINE static Real worst_in_row(Real size) { return size; }

  WHERRY_SPARSE_INLINE static void raise_to_rough_ratio(Real& largest, Real a, Real b) {
    raise_to_ratio(largest, a, b);
  }

  static bool any(const Real& flags) {
    for (int lane = 0; lane < width; ++lane) {
      if (reinterpret_cast<const Part*>(&flags)[lane] > 0) return true;
    }
    return false;
  }

  WHERRY_SPARSE_INLINE Cursor open(const Rows& rows, std::int64_t column) const {
    return {rows, column, members_};
  }

  void give(int offset, const Real& results) const {
    for (int lane = 0; lane < width && lane < count_; ++lane)
      verdicts_[offset + lane] = static_cast<float>(reinterpret_cast<const Part*>(&results)[lane]);
  }

 private:
  struct Bytes {
    const std::byte* next = nullptr;
    const std::byte* end = nullptr;
  };

  /// The rows of one group of members, if they are packed and fit the cache beside the workspace.
  static Bytes packed_rows(const Rows& rows, int first, std::int64_t length) {
    constexpr std::int64_t value_bytes = sizeof(Value) / width;
    if (rows.member != length || length * width * value_bytes > 512 << 10) return {};
    return {rows.data + first * length * value_bytes,
            rows.data + (first + width) * length * value_bytes};
  }

  mutable Bytes values_ahead_;
  mutable Bytes x_ahead_;
  std::int64_t members_[width];
  float* verdicts_;
  int count_;
};

template <class Team>
[[gnu::noinline]] void run_groups(const Job& given_job, const Workspace& given_layout,
                                  std::byte* space, int begin, int end) {
  // Copies, which the compiler knows that no store to the workspace can change.
  const Job job = given_job;
  const Workspace layout = given_layout;
  for (int first = begin; first < end; first += Team::width) {
    const Team team(job, first, end);
    System<Team>(job, team, layout, reinterpret_cast<typename Team::Real*>(space)).run();
  }
}

}  // namespace

#define WHERRY_KERNEL_NAME(bytes) WHERRY_JOIN(run_lanes_, bytes)
#define WHERRY_JOIN(a, b) a##b

void WHERRY_KERNEL_NAME(WHERRY_VECTOR_BYTES)(const Job& job, const Workspace& layout,
                                             std::byte* space, int begin, int end) {
  with_type_of(job.scalar, [&](auto type) {
    using Part = typename decltype(type)::real;
    constexpr bool is_complex = decltype(type)::is_complex;
    (layout.columns == 1
         ? run_groups<Lanes<Part, is_complex, 1>>
         : run_groups<Lanes<Part, is_complex, lane_columns>>)(job, layout, space, begin, end);
  });
}

}  // namespace wherry::detail::sparse
