#include "tracking/location.hpp"

#include "tracking/sources/array_source.hpp"
#include "tracking/storage.hpp"
#include "transfer/geometry.hpp"

namespace wherry::detail {
namespace {

void require_no_resident(DualSource& dual, const Label* user) {
  for (const bool device : {false, true}) {
    if (resident_part_of(dual.half(device), &dual, user).storage == nullptr) continue;
    throw AccessError("one View of the DualView " + dual.name() +
                      " is under a Resident, so its flags cannot be right. Track it one way only.");
  }
}

}  // namespace

const Part& locate(Source& source, Claim& claim, const Label* user, ResidentPart& home) {
  claim.source = &source;
  const Region* region = &source.shape();
  if (source.is_tracked()) {
    as_array(source).locate(claim);
    region = &claim.part.shape;
    if (claim.storage != nullptr || region->size() == 0) return claim.part;
  }
  if (source.is_dual()) {
    require_no_resident(as_dual(source), user);
  } else if (home = resident_part_of(*region, &source, user); home.storage != nullptr) {
    claim.storage = std::move(home.storage);
    claim.part = home.reach;
    return home.part;
  }
  return claim.part = {reinterpret_cast<std::intptr_t>(region->data), *region};
}

std::int64_t bytes_to_move(Source& source, Side side) {
  Claim claim;
  ResidentPart home;
  locate(source, claim, nullptr, home);
  if (claim.storage != nullptr) return claim.storage->stale_bytes(claim.part, side);
  const bool is_here = source.is_dual() ? as_dual(source).is_current_on(side)
                                        : reaches(side, claim.part.shape.memory);
  return is_here ? 0 : source.shape().bytes();
}

Side nearest_side(Source& source, Side preferred) {
  Side side = preferred;
  std::int64_t least = bytes_to_move(source, side);
  for (const Side other : all_sides) {
    if (least == 0) break;
    if (const std::int64_t bytes = bytes_to_move(source, other); bytes < least)
      std::tie(side, least) = std::pair(other, bytes);
  }
  return side;
}

Side side_holding_most_of(Source& source) {
  Claim claim;
  ResidentPart home;
  locate(source, claim, nullptr, home);
  const auto stale_on = [&](Side side) {
    return claim.storage->stale_bytes(claim.storage->whole(), side);
  };
  for (const Side side : {Side::device, Side::emulated}) {
    if (claim.storage != nullptr && stale_on(side) < stale_on(Side::host)) return side;
  }
  return Side::host;
}

Storage* Footprint::add(Source& source, const Label& user) {
  Claim claim;
  ResidentPart home;
  locate(source, claim, &user, home);
  Storage* const storage = claim.storage.get();
  if (storage == nullptr && !reaches(side, claim.part.shape.memory))
    borrowed += claim.part.shape.bytes();
  if (storage == nullptr || storage->home() == side) return nullptr;
  if (std::find(counted.begin(), counted.end(), storage) == counted.end()) {
    counted.push_back(storage);
    tracked += storage->span();
  }
  return storage;
}

DataIdentity subject_of(const Source& source) {
  const bool is_labelled = !source.label().empty();
  const void* address =
      source.is_tracked() ? static_cast<const void*>(&source) : source.shape().data;
  return {is_labelled ? source.label() : source.name(), is_labelled, source.shape().bytes(),
          reinterpret_cast<std::uintptr_t>(address)};
}

bool share_elements(const Source& a, const Source& b) {
  const auto claim_of = [](const Source& source) {
    Claim claim;
    claim.part.shape = source.shape();
    if (source.is_tracked()) as_array(source).locate(claim);
    if (claim.storage == nullptr)
      claim.part.offset = reinterpret_cast<std::intptr_t>(claim.part.shape.data);
    return claim;
  };
  return share_elements(claim_of(a), claim_of(b));
}

}  // namespace wherry::detail
