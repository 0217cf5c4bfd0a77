#pragma once

// Who is using which data at this moment. Claims make launches from several threads take turns,
// keep data from being evicted, and let a launch see a host guard.

#include <atomic>
#include <memory>
#include <mutex>
#include <thread>
#include <wherry/diagnostics/error.hpp>
#include <wherry/memory/detail/source.hpp>

#include "tracking/validity/grid.hpp"

namespace wherry::detail {

class Storage;

enum class Hold {
  call,       // a launch or the like: conflicts with guards
  read,       // a read that is done at once, and sees what a guard has written in place
  read_home,  // a read that has to end in the replica itself
  guard,      // lasts as long as the user likes, so nobody waits for it
};

class GuardConflict : public AccessError {
 public:
  using AccessError::AccessError;
};

struct Claim {
  Claim() {}  // NOLINT(modernize-use-equals-default): a vector would then clear all of `part`

  const Source* source = nullptr;
  std::shared_ptr<Storage> storage;  // null for data that is not tracked
  Part part;                         // then its offset is an address
  bool writes = false;
  bool works_on_a_copy = false;  // so its writes arrive only when it ends

  bool is_served_by_host = false;  // so an eviction takes nothing from it

  Hold hold = Hold::call;
  Side side = Side::host;
  const Label* user = nullptr;
  std::thread::id thread;

  bool is_counted = false;  // in `exclusive_claim_count`

  // The storage's own notes.
  Boxes boxes;
  int grid_version = -1;
  bool is_writing = false;         // to the home replica
  bool has_unseen_writes = false;  // which the observer of the home has yet to hear of
  bool is_alone = false;           // no other side is current, so a write has nothing to make stale
};

/// Guards `Storage::claims` and `Storage::places` too. Nothing waits while it is held.
inline std::mutex claims_mutex;

/// One claim of the calling thread's, for writing. The caller says what it is for.
std::vector<Claim> lone_write_claim(const Label& user);

bool share_elements(const Claim& a, const Claim& b);

/// Registers all of the claims, or none if another thread's call has to finish first. Throws
/// `GuardConflict` where a guard is in the way. The claims must stay where they are.
bool try_to_claim(std::vector<Claim>& claims);

/// Drops them, once each storage has heard that its part is no longer in use. Given the instance of
/// a launch that has succeeded, it opens the Arrays to later launches there: see
/// `Storage::in_place`.
void release_claims(std::vector<Claim>& claims, const void* instance) noexcept;

/// Drops the claims at the end of its scope.
class Claimed {
 public:
  explicit Claimed(std::vector<Claim>& claims) : claims_(claims) {}
  ~Claimed() { release_claims(claims_, nullptr); }
  Claimed(const Claimed&) = delete;
  Claimed& operator=(const Claimed&) = delete;

 private:
  std::vector<Claim>& claims_;
};

/// Says that a guard's claim is for a copy.
void note_copy(Claim& claim);

/// Call between two tries, holding nothing that another thread may need. The pause grows with the
/// count of `tries`, or many waiting readers could keep a writer out for ever.
void back_off(int tries);

/// The claims on borrowed data that keep others from using it in place: those of guards, of calls
/// that work on a copy, and on DualViews.
inline std::atomic<int> exclusive_claim_count{0};

bool is_registered(const Claim& claim);

/// The parts of the storage that are in use.
std::vector<Part> claimed_parts(const Storage& storage);

/// The parts of its home that are being written. The caller holds the storage's lock.
std::vector<Part> parts_being_written(const Storage& storage);

}  // namespace wherry::detail
