#include "memory/tracking/residents.hpp"

#include <map>
#include <mutex>

#include "memory/geometry.hpp"
#include "memory/last_resort.hpp"
#include "memory/lease.hpp"
#include "memory/overlap.hpp"
#include "memory/tracking/storage.hpp"
#include "space/runtime.hpp"

namespace wherry::detail {
namespace {

struct Tenant {
  std::shared_ptr<Storage> storage;
  SourceRef source;  // keeps a View alive for as long as any keeper
  int keepers = 1;
  int keepers_of_parts = 0;
};

/// Tenants whose spans overlap, as those of two columns of one matrix do. Mostly there is one.
struct Neighbourhood {
  std::uintptr_t begin;
  std::vector<Tenant> tenants;
};

struct Registry {
  std::mutex mutex;
  std::map<std::uintptr_t, Neighbourhood> by_end;
};

Registry& registry() {
  static auto* const all = new Registry;  // never destroyed: a static Resident may need it
  return *all;
}

std::uintptr_t begin_of(const Region& region) {
  return reinterpret_cast<std::uintptr_t>(region.data);
}
std::uintptr_t end_of(const Region& region) { return begin_of(region) + region.span(); }

Tenant* tenant_sharing(const Region& region) {
  auto& by_end = registry().by_end;
  for (auto near = by_end.upper_bound(begin_of(region));
       near != by_end.end() && near->second.begin < end_of(region); ++near) {
    for (Tenant& tenant : near->second.tenants) {
      if (overlap(tenant.source->shape(), region)) return &tenant;
    }
  }
  return nullptr;
}

void add_tenant(Tenant tenant) {
  auto& by_end = registry().by_end;
  std::uintptr_t end = end_of(tenant.source->shape());
  Neighbourhood merged{begin_of(tenant.source->shape()), {}};
  const auto first = by_end.upper_bound(merged.begin);
  auto last = first;
  for (const std::uintptr_t own_end = end; last != by_end.end() && last->second.begin < own_end;) {
    merged.begin = std::min(merged.begin, last->second.begin);
    end = std::max(end, last->first);
    merged.tenants.insert(merged.tenants.end(), last->second.tenants.begin(),
                          last->second.tenants.end());
    ++last;
  }
  merged.tenants.push_back(std::move(tenant));
  std::map<std::uintptr_t, Neighbourhood> node;  // made first, so that a failure loses nobody
  node.emplace(end, std::move(merged));
  by_end.erase(first, last);
  by_end.merge(node);
  ++tenant_count;
}

int& keepers_like(const Source& source, Tenant& tenant) {
  const bool is_whole = source.shape().bytes() == tenant.source->shape().bytes();
  return is_whole ? tenant.keepers : tenant.keepers_of_parts;
}

/// Else the rest would stay tracked, though its Resident says that it no longer is.
void require_no_kept_parts(const Source& source, const Label& user) {
  const std::lock_guard lock(registry().mutex);
  Tenant& tenant = *tenant_sharing(source.shape());
  if (&keepers_like(source, tenant) != &tenant.keepers || tenant.keepers > 1 ||
      tenant.keepers_of_parts == 0)
    return;
  throw AccessError(user.describe() + " would let go of " + source.name() +
                    " while another Resident keeps a part of it. Release that one first.");
}

/// As a write, so that a guard is in the way and the default instance waits for every other.
void bring_home(Source& source, const Storage& storage, const Label& user, Hold hold) {
  Lease lease(user, storage.home(), hold);
  lease.add(source, Access::inout);
  lease.open(backend(storage.home()).default_queue());
  lease.finish(Written::all);
}

/// The last moment at which a device can still be read.
void end_all_residences() {
  std::vector<Tenant> tenants;
  for (const auto& [end, near] : registry().by_end) {
    tenants.insert(tenants.end(), near.tenants.begin(), near.tenants.end());
  }
  for (const Tenant& tenant : tenants) {
    release_or_abort("a Resident", [&] {
      bring_home(*tenant.source, *tenant.storage, Label::of_call("Kokkos::finalize"), Hold::look);
    });
  }
  registry().by_end.clear();
  tenant_count = 0;
}

}  // namespace

Residence residence_of(const Region& region, const Source* source, const Label* user) {
  if (!any_resident() || region.size() == 0) return {};
  std::unique_lock lock(registry().mutex);
  const Tenant* found = tenant_sharing(region);
  if (found == nullptr) return {};
  const std::shared_ptr<Storage> storage = found->storage;
  lock.unlock();

  const Part part{static_cast<std::int64_t>(begin_of(region) - begin_of(storage->whole().shape)),
                  region};
  if (const std::optional<Part> reach = storage->reach_of(part)) return {storage, part, *reach};
  throw AccessError((user != nullptr ? user->describe() : "a call") + " uses " +
                    (source != nullptr ? source->name() : "a result") + " of the shape " +
                    region.shape() + ", but " + storage->describe_residence() +
                    ". Put all of the data under one Resident, and do not resize it there.");
}

std::shared_ptr<Storage> begin_residence(Source& source, const Label& keeper) {
  at_kokkos_finalize(Ending::residents, end_all_residences);
  const Region& region = source.shape();
  if (const Residence outer = residence_of(region, &source, &keeper); outer.storage != nullptr) {
    const std::lock_guard lock(registry().mutex);
    ++keepers_like(source, *tenant_sharing(region));
    return outer.storage;
  }
  if (overlaps_itself(region)) {
    throw ShapeError(keeper.describe() + " cannot track " + source.name() +
                     ", whose own elements overlap.");
  }
  Lease no_guards(keeper, Side::host, Hold::call);
  no_guards.add(source, Access::inout);
  no_guards.claim_exclusively();

  source.add_owner();
  Tenant tenant{nullptr, SourceRef(&source)};
  tenant.storage = std::make_shared<Storage>(source, keeper);
  const std::lock_guard lock(registry().mutex);
  add_tenant(tenant);
  return tenant.storage;
}

void drop_keeper(const Source& source, const std::shared_ptr<Storage>& storage) {
  std::optional<Tenant> leaving;  // destroyed outside the lock
  const std::lock_guard lock(registry().mutex);
  const auto near = registry().by_end.upper_bound(begin_of(storage->whole().shape));
  std::vector<Tenant>& tenants = near->second.tenants;
  const auto tenant = std::find_if(tenants.begin(), tenants.end(),
                                   [&](const Tenant& each) { return each.storage == storage; });
  --keepers_like(source, *tenant);
  if (tenant->keepers > 0) return;
  leaving = std::move(*tenant);
  tenants.erase(tenant);
  if (tenants.empty()) registry().by_end.erase(near);
  --tenant_count;
}

void end_residence(Source& source, const std::shared_ptr<Storage>& storage, const Label& user) {
  require_no_kept_parts(source, user);
  bring_home(source, *storage, user, Hold::call);
  drop_keeper(source, storage);
}

}  // namespace wherry::detail
