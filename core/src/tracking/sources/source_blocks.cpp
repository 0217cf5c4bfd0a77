// A launch makes and drops a source for each accessor, and malloc would be a third of that cost.
// So each thread keeps a few blocks for them.

#include <new>
#include <utility>
#include <wherry/memory/detail/source.hpp>

namespace wherry::detail {
namespace {

constexpr std::size_t block_bytes = 320;
constexpr int most_kept = 64;

struct FreeBlock {
  FreeBlock* next;
};

// Trivially destructible, so still usable by accessors that die after the thread's `Cleanup`.
thread_local FreeBlock* kept = nullptr;
thread_local int room = 0;

struct Cleanup {
  Cleanup() { room = most_kept; }
  ~Cleanup() {
    room = 0;
    while (kept != nullptr) ::operator delete(std::exchange(kept, kept->next));
  }
};

}  // namespace

void* Source::operator new(std::size_t bytes) {  // NOLINT(misc-new-delete-overloads)
  if (bytes > block_bytes) return ::operator new(bytes);
  if (kept == nullptr) {
    thread_local const Cleanup cleanup;
    return ::operator new(block_bytes);
  }
  ++room;
  return std::exchange(kept, kept->next);
}

void Source::operator delete(void* block, std::size_t bytes) noexcept {
  if (bytes > block_bytes || room == 0) return ::operator delete(block);
  --room;
  kept = new (block) FreeBlock{kept};
}

}  // namespace wherry::detail
