// A plain CUDA kernel, because the threads of a transfer launch it at once, on any stream.

#include "cuda/strided_kernel.hpp"

#include <wherry/backends/detail/cuda_kernel.hpp>
#include <wherry/backends/detail/cuda_tile.hpp>

#include "device/tiling.hpp"

namespace wherry::detail {
namespace {

struct Job {
  StridedCopy copy;
  std::int64_t begin;
  std::int64_t end;
  PackedEnd packed;
};

template <class Word>
struct CopyWords {
  static constexpr CudaHints hints{};
  static constexpr auto word_size = static_cast<std::int64_t>(sizeof(Word));

  __device__ void run(const Job& job, std::byte* /*scratch*/) const {
    const std::int64_t thread = std::int64_t{blockIdx.x} * blockDim.y + threadIdx.y;
    const std::int64_t step = std::int64_t{gridDim.x} * blockDim.y * word_size;
    for (auto position = job.begin + thread * word_size; position < job.end; position += step)
      copy_at(position, job);
  }

  __device__ static void copy_at(std::int64_t position, const Job& job) {
    const StridedCopy& copy = job.copy;
    std::int64_t rest = copy.rank > 0 ? position / copy.run : 0;
    std::int64_t to = position - rest * copy.run;
    std::int64_t from = to;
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
};

/// For a copy whose runs are one word each, and whose source lies along its second dimension.
template <class Word>
struct CopyTiles {
  static constexpr CudaHints hints{};

  std::int64_t tiles[2];

  __device__ void run(const StridedCopy& copy, std::byte* /*scratch*/) const {
    const auto thread = static_cast<int>(threadIdx.y);
    unsigned rest = blockIdx.x;
    const auto digit = [&](std::int64_t extent) -> std::int64_t {
      const unsigned lowest = rest % static_cast<unsigned>(extent);
      rest /= static_cast<unsigned>(extent);
      return lowest;
    };
    const std::int64_t first[] = {digit(tiles[0]) * CudaTile::side,
                                  digit(tiles[1]) * CudaTile::side};
    std::byte* to = copy.to;
    const std::byte* from = copy.from;
    for (int d = 2; d < StridedCopy::max_rank; ++d) {
      if (d >= copy.rank) break;
      const std::int64_t index = digit(copy.extents[d]);
      to += index * copy.to_strides[d];
      from += index * copy.from_strides[d];
    }
    Word words[CudaTile::points_per_thread] = {};
    for (int point = 0; point < CudaTile::points_per_thread; ++point) {
      const std::int64_t i = first[0] + CudaTile::across(thread, point);
      const std::int64_t j = first[1] + CudaTile::along(thread);
      if (i < copy.extents[0] && j < copy.extents[1]) {
        words[point] = *reinterpret_cast<const Word*>(from + i * copy.from_strides[0] +
                                                      j * copy.from_strides[1]);
      }
    }
    CudaTile::transpose<sizeof(Word)>(thread, words);
    for (int point = 0; point < CudaTile::points_per_thread; ++point) {
      const std::int64_t i = first[0] + CudaTile::along(thread);
      const std::int64_t j = first[1] + CudaTile::across(thread, point);
      if (i < copy.extents[0] && j < copy.extents[1])
        *reinterpret_cast<Word*>(to + i * copy.to_strides[0] + j * copy.to_strides[1]) =
            words[point];
    }
  }
};

template <class Word>
cudaError_t start_tiles(StridedCopy copy, int crossing, cudaStream_t stream) {
  for (std::int64_t* each : {copy.extents, copy.to_strides, copy.from_strides})
    std::swap(each[1], each[crossing]);
  const CopyTiles<Word> plan{{cuda_blocks_for(copy.extents[0], CudaTile::side),
                              cuda_blocks_for(copy.extents[1], CudaTile::side)}};
  const std::int64_t planes = copy.bytes() / (copy.run * copy.extents[0] * copy.extents[1]);
  const auto blocks = static_cast<unsigned>(plan.tiles[0] * plan.tiles[1] * planes);
  CudaWorkspace unused(0);
  return start_cuda_kernel(stream, unused, {blocks, CudaTile::threads}, plan, copy);
}

template <class Word>
cudaError_t start(const Job& job, cudaStream_t stream) {
  const StridedCopy& copy = job.copy;
  if (job.packed == PackedEnd::none && copy.from != nullptr && copy.run == sizeof(Word) &&
      job.end - job.begin == copy.bytes()) {
    const int crossing = crossing_on_a_device(copy.rank, copy.extents, copy.from_strides, copy.run);
    if (crossing > 0) return start_tiles<Word>(copy, crossing, stream);
  }
  const std::int64_t words = (job.end - job.begin) / static_cast<std::int64_t>(sizeof(Word));
  CudaWorkspace unused(0);
  return start_cuda_kernel(stream, unused, {cuda_blocks_for(words, 256, 1 << 16), 256},
                           CopyWords<Word>{}, job);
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
  if (offsets % 2 == 0) return start<std::uint16_t>(job, stream);
  return start<std::uint8_t>(job, stream);
}

}  // namespace wherry::detail
