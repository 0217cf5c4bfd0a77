#include "tracking/sources/residents.hpp"

#include <map>
#include <mutex>

#include "base/release_or_abort.hpp"
#include "device/runtime.hpp"
#include "tracking/lease.hpp"
#include "tracking/sources/region_index.hpp"
#include "tracking/storage.hpp"
#include "transfer/copy.hpp"
#include "transfer/geometry.hpp"

namespace wherry::detail {
namespace {

struct ResidentEntry {
  std::shared_ptr<Storage> storage;
  SourceRef source;  // keeps a View alive for as long as any Resident of it
  int residents = 1;
  int residents_of_parts = 0;
};

struct Registry {
  std::mutex mutex;
  std::map<const Storage*, ResidentEntry> entries;
  RegionIndex index;
};

Registry& registry() {
  static auto* const all = new Registry;  // never destroyed: a static Resident may need it
  return *all;
}

ResidentEntry* entry_sharing(const Region& region) {
  return static_cast<ResidentEntry*>(registry().index.find(region, [&](void* entry) {
    return overlap(static_cast<ResidentEntry*>(entry)->source->shape(), region);
  }));
}

void add_entry(const ResidentEntry& entry) {
  std::map<const Storage*, ResidentEntry> node{
      {entry.storage.get(), entry}};  // so a failure adds nothing
  registry().index.add(entry.source->shape(), &node.begin()->second);
  registry().entries.merge(node);
  ++resident_count;
}

int& residents_like(const Source& source, ResidentEntry& entry) {
  const bool is_whole = source.shape().bytes() == entry.source->shape().bytes();
  return is_whole ? entry.residents : entry.residents_of_parts;
}

/// The whole of the data if `source` is under its last Resident. Call with the registry locked.
SourceRef whole_if_last(const Source& source) {
  const ResidentEntry& entry = *entry_sharing(source.shape());
  return entry.residents + entry.residents_of_parts == 1 ? entry.source : SourceRef();
}

/// Else the rest would stay tracked, though its Resident says that it no longer is.
void require_no_kept_parts(const Source& source, const Label& user) {
  ResidentEntry& entry = *entry_sharing(source.shape());
  const bool is_last_whole =
      &residents_like(source, entry) == &entry.residents && entry.residents == 1;
  if (!is_last_whole || entry.residents_of_parts == 0) return;
  throw AccessError(user.describe() + " would let go of " + source.name() +
                    " while another Resident keeps a part of it. Release that one first.");
}

void bring_home(Source& source, const Storage& storage, const Label& user) {
  make_current(source, backend(storage.home()).default_queue(), user, Hold::read_home);
}

/// Returns false if another thread has changed the registry meanwhile.
bool try_to_join(const Source& source, const std::shared_ptr<Storage>& storage) {
  const std::lock_guard lock(registry().mutex);
  ResidentEntry* const entry = entry_sharing(source.shape());
  if (entry == nullptr || entry->storage != storage) return false;
  ++residents_like(source, *entry);
  return true;
}

/// Null if another thread was first.
std::shared_ptr<Storage> try_to_create(Source& source, const Label& resident) {
  if (overlaps_itself(source.shape())) {
    throw ShapeError(resident.describe() + " cannot track " + source.name() +
                     ", whose own elements overlap.");
  }
  Lease no_guards(resident, backend(Side::host).default_queue());
  no_guards.add(source, Access::inout);
  if (no_guards.is_tracked(0)) return nullptr;
  no_guards.claim_exclusively();

  source.add_owner();
  ResidentEntry entry{nullptr, SourceRef(&source)};
  entry.storage = std::make_shared<Storage>(source, resident);
  const std::lock_guard lock(registry().mutex);
  if (entry_sharing(source.shape()) != nullptr) return nullptr;
  add_entry(entry);
  return entry.storage;
}

/// The last moment at which a device can still be read.
void end_all_residents() {
  for (const auto& node : registry().entries) {
    const ResidentEntry& entry = node.second;
    release_or_abort("a Resident", [&] {
      bring_home(*entry.source, *entry.storage, Label::of_call("Kokkos::finalize"));
    });
    entry.storage->retire();
  }
  registry().index.clear();
  registry().entries.clear();
  resident_count = 0;
}

}  // namespace

std::string describe_resident(const Storage& storage) {
  return "only " + shown_name(storage.subject()) + " of the shape " +
         storage.whole().shape.shape() + " is under " + storage.resident();
}

bool is_under_a_resident(const Region& region) {
  const std::lock_guard lock(registry().mutex);
  return entry_sharing(region) != nullptr;
}

ResidentPart resident_part_of(const Region& region, const Source* source, const Label* user) {
  if (!any_resident() || region.size() == 0) return {};
  std::unique_lock lock(registry().mutex);
  const ResidentEntry* found = entry_sharing(region);
  if (found == nullptr) return {};
  const std::shared_ptr<Storage> storage = found->storage;
  lock.unlock();

  const auto part_at = [&](const Region& elements) {
    return Part{elements.data - storage->whole().shape.data, elements};
  };
  if (const std::optional<Part> reach = storage->reach_of(part_at(ascending(region))))
    return {storage, part_at(region), *reach};
  throw AccessError((user != nullptr ? user->describe() : "a call") + " uses " +
                    (source != nullptr ? source->name() : "a result") + " of the shape " +
                    region.shape() + ", but " + describe_resident(*storage) +
                    ". Put all of the data under one Resident, and do not resize it there.");
}

std::shared_ptr<Storage> begin_resident(Source& source, const Label& resident) {
  at_kokkos_finalize(FinalizeStep::residents, end_all_residents);
  while (true) {
    std::shared_ptr<Storage> storage = resident_part_of(source.shape(), &source, &resident).storage;
    if (storage == nullptr ? (storage = try_to_create(source, resident)) != nullptr
                           : try_to_join(source, storage))
      return storage;
  }
}

void drop_resident(const Source& source, const std::shared_ptr<Storage>& storage) {
  std::optional<ResidentEntry> leaving;  // destroyed outside the lock
  const std::lock_guard lock(registry().mutex);
  const auto node = registry().entries.find(storage.get());
  ResidentEntry& entry = node->second;
  --residents_like(source, entry);
  if (entry.residents + entry.residents_of_parts > 0) return;
  storage->retire();
  registry().index.remove(entry.source->shape(), &entry);
  leaving = std::move(entry);
  registry().entries.erase(node);
  --resident_count;
}

void end_resident(Source& source, const std::shared_ptr<Storage>& storage, const Label& user) {
  std::unique_lock lock(registry().mutex);
  require_no_kept_parts(source, user);
  if (whole_if_last(source).get() == nullptr) {
    lock.unlock();
    bring_home(source, *storage, user);  // the other sides stay current for the other Residents
    lock.lock();
  }
  const SourceRef whole = whole_if_last(source);
  if (whole.get() == nullptr) {
    --residents_like(source, *entry_sharing(source.shape()));
    return;
  }
  lock.unlock();

  // As a write, so that a guard is in the way and the default instance waits for every other.
  Lease lease(user, backend(storage->home()).default_queue());
  lease.add(*whole, Access::inout);
  lease.open();
  lease.record(Written::all);
  drop_resident(source, storage);
}

}  // namespace wherry::detail
