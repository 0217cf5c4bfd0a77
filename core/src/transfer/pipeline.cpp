#include "transfer/pipeline.hpp"

#include <algorithm>
#include <chrono>
#include <exception>
#include <thread>
#include <wherry/config.hpp>

#include "device/host_threads.hpp"
#include "device/profiler.hpp"
#include "device/runtime.hpp"
#include "transfer/geometry.hpp"

namespace wherry::detail {
namespace {

constexpr std::int64_t part_bytes = 128 << 10;
constexpr std::int64_t most_parts = ChunkedTransfer::most_slot_bytes / part_bytes;

/// With so many threads, one that only queues pieces gains more than it would copy.
constexpr int threads_to_spare_one = 8;

ChunkSlots& slots_of(Side side) {
  static auto* const all = [] {
    at_kokkos_finalize(FinalizeStep::streams, free_stream_slots);
    return new std::array<ChunkSlots, side_count>;
  }();
  return (*all)[static_cast<int>(side)];
}

}  // namespace

void free_stream_slots() {
  for (const Side side : {Side::device, Side::emulated}) {
    const std::lock_guard lock(slots_of(side).mutex);
    slots_of(side).free(side);
  }
}

Pipeline::Pipeline(const ChunkedTransfer& stream, const Region& order,
                   const ChunkedTransfer::Kernel& kernel)
    : stream_(stream),
      kernel_(kernel),
      device_(backend(side_of(stream.queue_.space))),
      pieces_(stream.piece_count()),
      parts_per_piece_(std::clamp<std::int64_t>(stream.slot_bytes_ / part_bytes, 1, most_parts)),
      slots_(slots_of(side_of(stream.queue_.space))),
      lock_(slots_.mutex) {
  slots_.reserve(side_of(stream.queue_.space),
                 std::max(stream.slot_count_ * stream.slot_bytes_,
                          ChunkedTransfer::most_slots * ChunkedTransfer::most_slot_bytes));
  for (const ChunkedTransfer::Channel& channel : stream.channels_) {
    const Region host = stretched(channel.on_host, order);
    Region wire = order;
    wire.element_size = host.element_size;
    routes_.push_back({plan_copy(wire, host, wire), plan_copy(host, wire, wire)});
  }
  // Without Serial, emulated kernels need the OpenMP threads themselves.
  if (stream.queue_.space != Space::emulated || config::kokkos_has_serial) {
    const std::int64_t bytes = pieces_ * stream.slot_bytes_;
    workers_ =
        static_cast<int>(std::clamp<std::int64_t>(bytes / part_bytes, 1, host_thread_count()));
  }
}

void Pipeline::run() {
  const auto start = std::chrono::steady_clock::now();
  const Queue& queue = stream_.queue_;
  // The device's slots may still be in use by earlier work.
  device_.record(slots_.computed(), queue);
  device_.order_after(slots_.computed(), device_.copy_queue(CopyQueue::stream_in));

  std::exception_ptr failure;  // only the calling thread can fail
  const auto each = [&](int worker) {
    try {
      work(worker == 0);
    } catch (...) {
      failure = std::current_exception();
      has_failed_ = true;
    }
  };
  run_on_host_threads(workers_, std::cref(each));
  record(std::chrono::nanoseconds(std::chrono::steady_clock::now() - start).count());
  if (!failure) return;
  device_.wait(device_.copy_queue(CopyQueue::stream_in));
  device_.wait(device_.copy_queue(CopyQueue::stream_back));
  std::rethrow_exception(failure);
}

void Pipeline::work(bool queues_pieces) {
  if (!queues_pieces) has_helpers_ = true;
  std::array<std::int64_t, most_parts * ChunkedTransfer::most_slots>
      own_parts;  // a ring, oldest first
  std::size_t oldest = 0;
  std::size_t next = 0;
  while (!has_failed_) {
    if (queues_pieces) queue_pieces();
    const bool only_queues = queues_pieces && workers_ >= threads_to_spare_one && has_helpers_;
    if (oldest < next && own_parts[oldest % own_parts.size()] / parts_per_piece_ < returned_) {
      copy_part(own_parts[oldest++ % own_parts.size()], false);
    } else if (const auto part = only_queues ? std::nullopt : claim_part()) {
      copy_part(own_parts[next++ % own_parts.size()] = *part, true);
    } else if (queues_pieces ? returned_ == pieces_ && oldest == next
                             : next_part_ == pieces_ * parts_per_piece_ && oldest == next) {
      return;
    } else {
      std::this_thread::yield();
    }
  }
}

/// How many parts go through the piece's slot, up to and including its own.
std::int64_t Pipeline::parts_through(std::int64_t piece) const {
  return (piece / stream_.slot_count_ + 1) * parts_per_piece_;
}

/// Never waits: the caller may be the one that has to free the slot.
std::optional<std::int64_t> Pipeline::claim_part() {
  for (std::int64_t part = next_part_;;) {
    const std::int64_t piece = part / parts_per_piece_;
    const Progress& slot = progress_[piece % stream_.slot_count_];
    if (piece == pieces_ || slot.unpacked < parts_through(piece) - parts_per_piece_) {
      return std::nullopt;
    }
    if (next_part_.compare_exchange_weak(part, part + 1)) return part;
  }
}

void Pipeline::copy_part(std::int64_t part, bool inward) {
  const ChunkedTransfer::Piece piece = stream_.piece(part / parts_per_piece_);
  const auto start_of = [&](std::int64_t number) {
    return (piece.end - piece.begin) * number / parts_per_piece_;
  };
  const std::int64_t begin = start_of(part % parts_per_piece_);
  const std::int64_t end = start_of(part % parts_per_piece_ + 1);
  for (std::size_t number = 0; number < routes_.size(); ++number) {
    const ChunkedTransfer::Channel& channel = stream_.channels_[number];
    if ((inward ? channel.inward : channel.back) == nullptr) continue;
    const std::int64_t size = channel.on_host.element_size;
    std::byte* const pinned =
        slots_.data + piece.slot * stream_.slot_bytes_ + channel.offset + begin * size;
    StridedCopy copy = inward ? routes_[number].pack : routes_[number].unpack;
    if (inward) {
      copy.to = pinned;
    } else {
      copy.from = pinned;
    }
    copy_part_on_host(copy, (piece.begin + begin) * size, (piece.begin + end) * size,
                      inward ? PackedEnd::to : PackedEnd::from);
  }
  ++(inward ? progress_[piece.slot].packed : progress_[piece.slot].unpacked);
}

/// Uploads come first, since the kernel of a reduction keeps this thread waiting.
void Pipeline::queue_pieces() {
  for (; uploaded_ < pieces_; ++uploaded_) {
    const ChunkedTransfer::Piece piece = stream_.piece(uploaded_);
    if (progress_[piece.slot].packed < parts_through(uploaded_)) break;
    cross(piece, true);
    device_.record(slots_.uploaded(piece.slot), device_.copy_queue(CopyQueue::stream_in));
  }
  if (launched_ < uploaded_) {
    const ChunkedTransfer::Piece piece = stream_.piece(launched_++);
    const Queue back = device_.copy_queue(CopyQueue::stream_back);
    device_.order_after(slots_.uploaded(piece.slot), stream_.queue_);
    kernel_(piece);
    device_.record(slots_.computed(), stream_.queue_);
    device_.order_after(slots_.computed(), back);
    cross(piece, false);
    device_.record(slots_.returned(piece.slot), back);
  }
  while (returned_ < launched_ &&
         device_.has_passed(slots_.returned(returned_ % stream_.slot_count_))) {
    ++returned_;
  }
}

void Pipeline::cross(const ChunkedTransfer::Piece& piece, bool inward) {
  const Queue queue = device_.copy_queue(inward ? CopyQueue::stream_in : CopyQueue::stream_back);
  const Memory away = own_memory(side_of(queue.space));
  for (std::size_t number = 0; number < routes_.size(); ++number) {
    const ChunkedTransfer::Channel& channel = stream_.channels_[number];
    const Purpose* purpose = inward ? channel.inward : channel.back;
    if (purpose == nullptr) continue;
    std::byte* const pinned = slots_.data + piece.slot * stream_.slot_bytes_ + channel.offset;
    std::byte* const on_device = stream_.data_in(piece, static_cast<int>(number));
    const StridedCopy copy{inward ? on_device : pinned, inward ? pinned : on_device,
                           (piece.end - piece.begin) * channel.on_host.element_size};
    const ProfiledCopy profiled(purpose->subject.name, inward ? away : Memory::host, copy.to,
                                inward ? Memory::host : away, copy.from, copy.run);
    device_.transfer(copy, 0, copy.run, inward ? PackedEnd::from : PackedEnd::to, queue);
    (inward ? routes_[number].bytes_in : routes_[number].bytes_back) += copy.run;
  }
}

/// Each array counts as one copy each way. They overlap, so they share the time by their bytes.
void Pipeline::record(std::int64_t nanoseconds) const {
  std::int64_t total = 0;
  for (const Route& route : routes_) total += route.bytes_in + route.bytes_back;
  const auto note = [&](const Purpose* purpose, Direction direction, std::int64_t bytes) {
    if (bytes == 0) return;
    const double share = static_cast<double>(bytes) / static_cast<double>(total);
    record_copy(*purpose, direction, direction == Direction::upload,
                {1, bytes, static_cast<std::int64_t>(share * static_cast<double>(nanoseconds))});
  };
  for (std::size_t number = 0; number < routes_.size(); ++number) {
    note(stream_.channels_[number].inward, Direction::upload, routes_[number].bytes_in);
    note(stream_.channels_[number].back, Direction::download, routes_[number].bytes_back);
  }
}

}  // namespace wherry::detail
