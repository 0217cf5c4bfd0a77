#pragma once

#include <array>
#include <atomic>

#include "transfer/chunked_transfer.hpp"
#include "transfer/pinned_buffer.hpp"

namespace wherry::detail {

/// The pinned slots of a side's streams. They are not the transfer ring's, since a stream's kernels
/// must not hold up other threads' copies.
struct ChunkSlots : PinnedBuffer<2 * ChunkedTransfer::most_slots + 1> {
  std::mutex mutex;

  Event& uploaded(std::int64_t slot) { return events[slot]; }
  Event& returned(std::int64_t slot) { return events[ChunkedTransfer::most_slots + slot]; }
  Event& computed() { return events.back(); }
};

void free_stream_slots();

/// One run of a stream. Workers pack parts of each piece into a pinned slot. The calling thread
/// queues the piece's upload, kernel and download, each on a queue of its own. Each
/// worker then unpacks the parts that it packed, whose lines and pages its caches still hold.
class Pipeline {
 public:
  Pipeline(const ChunkedTransfer& stream, const Region& order,
           const ChunkedTransfer::Kernel& kernel);

  void run();

 private:
  struct Route {
    StridedCopy pack;
    StridedCopy unpack;
    std::int64_t bytes_in = 0;
    std::int64_t bytes_back = 0;
  };

  /// Parts done in each slot, over all its pieces.
  struct alignas(64) Progress {
    std::atomic<std::int64_t> packed{0};
    std::atomic<std::int64_t> unpacked{0};
  };

  void work(bool queues_pieces);
  std::optional<std::int64_t> claim_part();
  void copy_part(std::int64_t part, bool inward);
  std::int64_t parts_through(std::int64_t piece) const;

  void queue_pieces();
  void cross(const ChunkedTransfer::Piece& piece, bool inward);
  void record(std::int64_t nanoseconds) const;

  // Each counter that threads contend for has a cache line to itself.
  struct alignas(64) Counter : std::atomic<std::int64_t> {
    Counter() : atomic(0) {}
  };
  std::array<Progress, ChunkedTransfer::most_slots> progress_;
  Counter next_part_;
  Counter returned_;

  const ChunkedTransfer& stream_;
  const ChunkedTransfer::Kernel& kernel_;
  Backend& device_;
  const std::int64_t pieces_;
  const std::int64_t parts_per_piece_;
  std::vector<Route> routes_;
  ChunkSlots& slots_;
  std::lock_guard<std::mutex> lock_;
  std::int64_t uploaded_ = 0;
  std::int64_t launched_ = 0;
  int workers_ = 1;
  std::atomic<bool> has_helpers_{false};
  std::atomic<bool> has_failed_{false};
};

}  // namespace wherry::detail
