// One kernel for each size of word serves every type, so a program compiles none of its own.

#include "kokkos/fill.hpp"

#include <algorithm>
#include <cstring>
#include <wherry/launch/detail/flat_box.hpp>
#include <wherry/launch/detail/policy_traits.hpp>
#include <wherry/memory/detail/copy.hpp>

#include "launch/locks.hpp"
#include "transfer/geometry.hpp"

namespace wherry::detail {

template <class Word>
struct FillPacked {
  Word* to;
  Word value;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const { to[i] = value; }
};

/// Writes a piece of each element. The dimensions come fastest first.
template <class Word>
struct FillStrided {
  static constexpr std::int64_t most_words = 16;

  Word* to;
  int rank;
  std::int64_t words;
  std::int64_t extents[max_rank];
  std::int64_t strides[max_rank];
  Word value[most_words];

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    Word* element = to;
    for (int d = 0; d + 1 < rank; i /= extents[d++]) element += i % extents[d] * strides[d];
    if (rank > 0) element += i * strides[rank - 1];
    for (int w = 0; w < words; ++w) element[w] = value[w];
  }
};

namespace {

template <class Functor>
void run_fill(const Functor& functor, std::int64_t count, const Queue& queue) {
  constexpr std::int64_t worth_threads = 1 << 14;
  const bool is_threaded = count >= worth_threads && default_space() != Space::serial;
  const Space space = queues_work(side_of(queue.space))           ? queue.space
                      : is_threaded && is_built_in(Space::openmp) ? Space::openmp
                                                                  : Space::serial;
  on_space(space, [&](const auto& usual) {
    using Exec = std::decay_t<decltype(usual)>;
    const bool is_given = ExecutionTraits<Exec>::is_device && queue.instance != nullptr;
    const Exec& exec = is_given ? *static_cast<const Exec*>(queue.instance) : usual;
    const auto lock = lock_instance(queue_of(space, exec));
    if constexpr (ExecutionTraits<Exec>::is_device) {
      ExecutionTraits<Exec>::loop("wherry::fill", exec, FlatRange<>{0, count}, functor);
    } else {
      Kokkos::parallel_for("wherry::fill", KokkosRange<void, Exec>(exec, 0, count), functor);
    }
  });
}

template <class Word>
void fill_words(const Region& to, const std::byte* value, const Queue& queue) {
  auto* const first = reinterpret_cast<Word*>(to.data);
  const std::int64_t words = to.element_size / static_cast<std::int64_t>(sizeof(Word));
  if (words == 1 && is_packed(to, Order::any)) {
    FillPacked<Word> packed{first, {}};
    std::memcpy(&packed.value, value, sizeof(Word));
    return run_fill(packed, to.size(), queue);
  }
  FillStrided<Word> piece{first, to.rank, 0, {}, {}, {}};
  const auto order = fastest_first(to);
  for (int n = 0; n < to.rank; ++n) {
    piece.extents[n] = to.extents[order[n]];
    piece.strides[n] = to.strides[order[n]] * words;
  }
  for (std::int64_t done = 0; done < words; done += piece.words) {
    piece.to = first + done;
    piece.words = std::min(words - done, std::int64_t{piece.most_words});
    std::memcpy(piece.value, value + done * sizeof(Word), piece.words * sizeof(Word));
    run_fill(piece, to.size(), queue);
  }
}

}  // namespace

void fill(const Region& to, const std::byte* value, const Queue& queue) {
  if (is_all_zeros(value, to.element_size) && to.memory == own_memory(side_of(queue.space)))
    return fill_zero(to, queue);
  const std::uintptr_t alignment = reinterpret_cast<std::uintptr_t>(to.data) | to.element_size;
  if (alignment % 8 == 0) return fill_words<std::uint64_t>(to, value, queue);
  if (alignment % 4 == 0) return fill_words<std::uint32_t>(to, value, queue);
  fill_words<std::uint8_t>(to, value, queue);
}

}  // namespace wherry::detail
