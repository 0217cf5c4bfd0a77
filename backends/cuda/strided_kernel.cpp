#include "cuda/strided_kernel.hpp"

namespace wherry::detail {

template <class Word>
struct CopyWords {
  StridedCopy copy;

  KOKKOS_FUNCTION void operator()(std::int64_t word) const {
    constexpr auto word_size = static_cast<std::int64_t>(sizeof(Word));
    const std::int64_t words_in_run = copy.run / word_size;
    std::int64_t to = word % words_in_run * word_size;
    std::int64_t from = to;
    std::int64_t rest = word / words_in_run;
    // A constant bound keeps the arrays out of local memory.
    for (int d = 0; d < StridedCopy::max_rank; ++d) {
      if (d >= copy.rank) continue;
      const std::int64_t index = rest % copy.extents[d];
      rest /= copy.extents[d];
      to += index * copy.to_strides[d];
      from += index * copy.from_strides[d];
    }
    *reinterpret_cast<Word*>(copy.to + to) = *reinterpret_cast<const Word*>(copy.from + from);
  }
};

namespace {

template <class Word>
void copy_words(const StridedCopy& copy, const Kokkos::Cuda& exec) {
  using Policy = Kokkos::RangePolicy<Kokkos::Cuda, Kokkos::IndexType<std::int64_t>>;
  const std::int64_t words = copy.bytes() / static_cast<std::int64_t>(sizeof(Word));
  Kokkos::parallel_for("wherry::strided_copy", Policy(exec, 0, words), CopyWords<Word>{copy});
}

}  // namespace

void copy_with_kernel(const StridedCopy& copy, const Kokkos::Cuda& exec) {
  std::uint64_t offsets = reinterpret_cast<std::uintptr_t>(copy.to) |
                          reinterpret_cast<std::uintptr_t>(copy.from) | copy.run;
  for (int d = 0; d < copy.rank; ++d) offsets |= copy.to_strides[d] | copy.from_strides[d];

  if (offsets % 16 == 0) return copy_words<uint4>(copy, exec);
  if (offsets % 8 == 0) return copy_words<std::uint64_t>(copy, exec);
  if (offsets % 4 == 0) return copy_words<std::uint32_t>(copy, exec);
  copy_words<std::uint8_t>(copy, exec);
}

}  // namespace wherry::detail
