// A plain CUDA kernel, because the threads of a transfer launch it at once, on any stream.

#include "cuda/strided_kernel.hpp"

#include <algorithm>

namespace wherry::detail {
namespace {

struct Job {
  StridedCopy copy;
  std::int64_t begin;
  std::int64_t end;
  PackedEnd packed;
};

template <class Word>
__global__ void copy_words(const Job job) {
  constexpr auto word_size = static_cast<std::int64_t>(sizeof(Word));
  const StridedCopy& copy = job.copy;
  const std::int64_t thread = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const std::int64_t step = std::int64_t{gridDim.x} * blockDim.x * word_size;
  for (auto position = job.begin + thread * word_size; position < job.end; position += step) {
    std::int64_t to = position % copy.run;
    std::int64_t from = to;
    std::int64_t rest = position / copy.run;
    // A constant bound keeps the arrays out of local memory.
    for (int d = 0; d < StridedCopy::max_rank; ++d) {
      if (d >= copy.rank) continue;
      const std::int64_t index = rest % copy.extents[d];
      rest /= copy.extents[d];
      to += index * copy.to_strides[d];
      from += index * copy.from_strides[d];
    }
    if (job.packed == PackedEnd::to) to = position - job.begin;
    if (job.packed == PackedEnd::from) from = position - job.begin;
    *reinterpret_cast<Word*>(copy.to + to) =
        copy.from != nullptr ? *reinterpret_cast<const Word*>(copy.from + from) : Word{};
  }
}

template <class Word>
cudaError_t start(Job job, cudaStream_t stream) {
  constexpr std::int64_t threads = 256;
  const std::int64_t words = (job.end - job.begin) / static_cast<std::int64_t>(sizeof(Word));
  const std::int64_t blocks = std::min<std::int64_t>((words + threads - 1) / threads, 1 << 16);
  void* arguments[] = {&job};
  return cudaLaunchKernel(reinterpret_cast<const void*>(&copy_words<Word>), dim3(blocks),
                          dim3(threads), arguments, 0, stream);
}

}  // namespace

cudaError_t copy_with_kernel(const StridedCopy& copy, std::int64_t begin, std::int64_t end,
                             PackedEnd packed, cudaStream_t stream) {
  std::uint64_t offsets = reinterpret_cast<std::uintptr_t>(copy.to) |
                          reinterpret_cast<std::uintptr_t>(copy.from) | copy.run | begin | end;
  for (int d = 0; d < copy.rank; ++d) offsets |= copy.to_strides[d] | copy.from_strides[d];

  const Job job{copy, begin, end, packed};
  if (offsets % 16 == 0) return start<uint4>(job, stream);
  if (offsets % 8 == 0) return start<std::uint64_t>(job, stream);
  if (offsets % 4 == 0) return start<std::uint32_t>(job, stream);
  return start<std::uint8_t>(job, stream);
}

}  // namespace wherry::detail
