#pragma once

#include <list>
#include <vector>

#include "binding/aliasing.hpp"
#include "transfer/buffer.hpp"
#include "transfer/chunked_transfer.hpp"
#include "transfer/ledger.hpp"

namespace wherry::detail {

/// The copies of a launch's data that it cannot use in place. They are made by source memory, not
/// by accessor, so accessors that overlap still do.
class Staging {
 public:
  /// Copies the data in and points the accessors at it. Changes no user data.
  Staging(const Workunit& workunit, const Queue& queue, std::vector<Use> uses,
          const Streaming& streaming);

  ChunkedTransfer* stream() const { return stream_.get(); }

  /// Memory, such as a scan's total, that must hold the same after `copy_back` as before.
  void keep(const Region& region);

  void copy_back(bool succeeded);

 private:
  struct Move {
    Region source;
    Region staged;
    const Purpose* purpose = nullptr;
  };

  /// Made beforehand, so that the copy back needs no memory.
  struct Purposes {
    Purpose inward;
    Purpose back;
  };

  const Purposes& purposes_of(const Group& group);
  /// For a map, it says why the data does not stream.
  std::string name_of_copy(const Use& use) const;
  std::byte* allocate(const std::string& data, std::int64_t bytes);
  void stage_packed(const Group& group);
  void stage_image(const Group& group);
  ChunkedTransfer::Channel channel_for(const Group& group);

  const Workunit& workunit_;
  Queue queue_;
  std::int64_t map_points_;
  std::vector<ScopedBuffer> buffers_;
  std::list<Purposes> purposes_;
  std::vector<Move> inward_;
  std::vector<Move> back_;
  std::vector<Move> back_after_failure_;
  std::vector<Move> kept_;
  std::unique_ptr<ChunkedTransfer> stream_;
};

}  // namespace wherry::detail
