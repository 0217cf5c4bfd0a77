#include "tracking/sources/residents.hpp"

#include <map>
#include <mutex>

#include "base/last_resort.hpp"
#include "device/runtime.hpp"
#include "tracking/lease.hpp"
#include "tracking/sources/region_index.hpp"
#include "tracking/storage.hpp"
#include "transfer/geometry.hpp"
#include "transfer/overlap.hpp"
#include "transfer/recorded_copy.hpp"

namespace wherry::detail {
namespace {

struct Tenant {
  std::shared_ptr<Storage> storage;
  SourceRef source;  // keeps a View alive for as long as any keeper
  int keepers = 1;
  int keepers_of_parts = 0;
};

struct Registry {
  std::mutex mutex;
  std::map<const Storage*, Tenant> tenants;
  RegionIndex index;
};

Registry& registry() {
  static auto* const all = new Registry;  // never destroyed: a static Resident may need it
  return *all;
}

Tenant* tenant_sharing(const Region& region) {
  return static_cast<Tenant*>(registry().index.find(region, [&](void* tenant) {
    return overlap(static_cast<Tenant*>(tenant)->source->shape(), region);
  }));
}

void add_tenant(const Tenant& tenant) {
  std::map<const Storage*, Tenant> node{
      {tenant.storage.get(), tenant}};  // so a failure adds nothing
  registry().index.add(tenant.source->shape(), &node.begin()->second);
  registry().tenants.merge(node);
  ++tenant_count;
}

int& keepers_like(const Source& source, Tenant& tenant) {
  const bool is_whole = source.shape().bytes() == tenant.source->shape().bytes();
  return is_whole ? tenant.keepers : tenant.keepers_of_parts;
}

/// The whole of the data if `source` is its last keeper. Call with the registry locked.
SourceRef whole_if_last(const Source& source) {
  const Tenant& tenant = *tenant_sharing(source.shape());
  return tenant.keepers + tenant.keepers_of_parts == 1 ? tenant.source : SourceRef();
}

/// Else the rest would stay tracked, though its Resident says that it no longer is.
void require_no_kept_parts(const Source& source, const Label& user) {
  Tenant& tenant = *tenant_sharing(source.shape());
  const bool is_last_whole =
      &keepers_like(source, tenant) == &tenant.keepers && tenant.keepers == 1;
  if (!is_last_whole || tenant.keepers_of_parts == 0) return;
  throw AccessError(user.describe() + " would let go of " + source.name() +
                    " while another Resident keeps a part of it. Release that one first.");
}

void bring_home(Source& source, const Storage& storage, const Label& user) {
  make_current(source, backend(storage.home()).default_queue(), user, Hold::homecoming);
}

/// Returns false if another thread has changed the registry meanwhile.
bool try_to_join(const Source& source, const std::shared_ptr<Storage>& storage) {
  const std::lock_guard lock(registry().mutex);
  Tenant* const tenant = tenant_sharing(source.shape());
  if (tenant == nullptr || tenant->storage != storage) return false;
  ++keepers_like(source, *tenant);
  return true;
}

/// Null if another thread was first.
std::shared_ptr<Storage> try_to_found(Source& source, const Label& keeper) {
  if (overlaps_itself(source.shape())) {
    throw ShapeError(keeper.describe() + " cannot track " + source.name() +
                     ", whose own elements overlap.");
  }
  Lease no_guards(keeper, backend(Side::host).default_queue());
  no_guards.add(source, Access::inout);
  if (no_guards.is_tracked(0)) return nullptr;
  no_guards.claim_exclusively();

  source.add_owner();
  Tenant tenant{nullptr, SourceRef(&source)};
  tenant.storage = std::make_shared<Storage>(source, keeper);
  const std::lock_guard lock(registry().mutex);
  if (tenant_sharing(source.shape()) != nullptr) return nullptr;
  add_tenant(tenant);
  return tenant.storage;
}

/// The last moment at which a device can still be read.
void end_all_residences() {
  for (const auto& entry : registry().tenants) {
    const Tenant& tenant = entry.second;
    release_or_abort("a Resident", [&] {
      bring_home(*tenant.source, *tenant.storage, Label::of_call("Kokkos::finalize"));
    });
    tenant.storage->retire();
  }
  registry().index.clear();
  registry().tenants.clear();
  tenant_count = 0;
}

}  // namespace

std::string describe_residence(const Storage& storage) {
  return "only " + shown_name(storage.subject()) + " of the shape " +
         storage.whole().shape.shape() + " is under " + storage.resident();
}

bool is_under_a_resident(const Region& region) {
  const std::lock_guard lock(registry().mutex);
  return tenant_sharing(region) != nullptr;
}

Residence residence_of(const Region& region, const Source* source, const Label* user) {
  if (!any_resident() || region.size() == 0) return {};
  std::unique_lock lock(registry().mutex);
  const Tenant* found = tenant_sharing(region);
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
                    region.shape() + ", but " + describe_residence(*storage) +
                    ". Put all of the data under one Resident, and do not resize it there.");
}

std::shared_ptr<Storage> begin_residence(Source& source, const Label& keeper) {
  at_kokkos_finalize(Ending::residents, end_all_residences);
  while (true) {
    std::shared_ptr<Storage> storage = residence_of(source.shape(), &source, &keeper).storage;
    if (storage == nullptr ? (storage = try_to_found(source, keeper)) != nullptr
                           : try_to_join(source, storage))
      return storage;
  }
}

void drop_keeper(const Source& source, const std::shared_ptr<Storage>& storage) {
  std::optional<Tenant> leaving;  // destroyed outside the lock
  const std::lock_guard lock(registry().mutex);
  const auto entry = registry().tenants.find(storage.get());
  Tenant& tenant = entry->second;
  --keepers_like(source, tenant);
  if (tenant.keepers + tenant.keepers_of_parts > 0) return;
  storage->retire();
  registry().index.remove(tenant.source->shape(), &tenant);
  leaving = std::move(tenant);
  registry().tenants.erase(entry);
  --tenant_count;
}

void end_residence(Source& source, const std::shared_ptr<Storage>& storage, const Label& user) {
  std::unique_lock lock(registry().mutex);
  require_no_kept_parts(source, user);
  if (whole_if_last(source).get() == nullptr) {
    lock.unlock();
    bring_home(source, *storage, user);  // the other sides stay current for the other keepers
    lock.lock();
  }
  const SourceRef whole = whole_if_last(source);
  if (whole.get() == nullptr) {
    --keepers_like(source, *tenant_sharing(source.shape()));
    return;
  }
  lock.unlock();

  // As a write, so that a guard is in the way and the default instance waits for every other.
  Lease lease(user, backend(storage->home()).default_queue());
  lease.add(*whole, Access::inout);
  lease.open();
  lease.record(Written::all);
  drop_keeper(source, storage);
}

}  // namespace wherry::detail
