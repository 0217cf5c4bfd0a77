#include <wherry/diagnostics/error.hpp>
#include <wherry/memory/detail/source.hpp>

#include "base/per_thread.hpp"
#include "base/text.hpp"
#include "transfer/geometry.hpp"

namespace wherry::detail {

namespace {

/// A launch makes and drops a source for each View, and malloc would be a third of that cost.
struct FreeBlocks {
  static constexpr std::size_t block_bytes = 320;
  std::array<void*, 64> blocks;
  std::size_t count;
};

}  // namespace

void* Source::operator new(std::size_t bytes) {  // NOLINT(misc-new-delete-overloads)
  if (bytes > FreeBlocks::block_bytes) return ::operator new(bytes);
  FreeBlocks& kept = PerThread<FreeBlocks>::own();
  return kept.count > 0 ? kept.blocks[--kept.count] : ::operator new(FreeBlocks::block_bytes);
}

void Source::operator delete(void* block, std::size_t bytes) noexcept {
  FreeBlocks* const kept = PerThread<FreeBlocks>::own_if_any();
  if (bytes > FreeBlocks::block_bytes || kept == nullptr || kept->count == kept->blocks.size())
    return ::operator delete(block);
  kept->blocks[kept->count++] = block;
}

std::string Source::name() const {
  const std::string text = label();
  return text.empty() ? kind_ : in_quotes(text);
}

void Source::destroy() noexcept { delete this; }

SourceRef borrow_pointer(const void* data, std::int64_t element_size, int rank,
                         const std::int64_t* extents, Order order) {
  Region region = make_region(element_size, rank, extents, order);
  if (data == nullptr && region.size() > 0) {
    throw Error("a null pointer was given as data of shape " + region.shape() + ".");
  }
  region.data = static_cast<std::byte*>(const_cast<void*>(data));
  region.memory = locate(data);
  return SourceRef(new Source(region, "the data behind a pointer"));
}

SourceRef empty_source(std::int64_t element_size, int rank) {
  Region nothing{nullptr, Memory::host, rank, element_size, {}, {}};
  nothing.make_empty();
  return SourceRef(new Source(nothing, "an empty array"));
}

void require_same_shape(const Label& label, const Source& destination, const Source& source) {
  if (same_extents(destination.shape(), source.shape())) return;
  throw ShapeError(label.describe() + " needs one shape, but the destination (" +
                   destination.name() + ") has " + destination.shape().shape() +
                   " and the source (" + source.name() + ") has " + source.shape().shape() + ".");
}

void require_extents(const Source& source, const std::int64_t* stated) {
  const Region& region = source.shape();
  bool agree = true;
  for (int d = 0; d < region.rank; ++d) agree &= stated[d] == 0 || stated[d] == region.extents[d];
  if (agree || !source.is_allocated()) return;

  std::string wanted;
  for (int d = 0; d < region.rank; ++d) {
    wanted += (d > 0 ? ", " : "") + (stated[d] == 0 ? "*" : std::to_string(stated[d]));
  }
  throw ShapeError(source.name() + " has the shape " + region.shape() +
                   ", but the data type that takes it states (" + wanted + ").");
}

}  // namespace wherry::detail
