#include "binding/staging.hpp"

#include <algorithm>

#include "binding/messages.hpp"
#include "tracking/eviction.hpp"
#include "tracking/location.hpp"
#include "transfer/copy.hpp"
#include "transfer/geometry.hpp"

namespace wherry::detail {
namespace {

bool reads(const Use* use) { return use->reads; }
bool writes(const Use* use) { return use->writes; }
bool updates(const Use* use) { return use->reads && use->writes; }

/// The memory of the chosen uses, with contiguous ones that touch merged, so it moves once.
std::vector<Region> memory_of(Group group, bool (*chosen)(const Use*)) {
  std::sort(group.begin(), group.end(),
            [](const Use* a, const Use* b) { return a->region.data < b->region.data; });
  std::vector<Region> blocks;
  std::vector<Region> strided;
  for (const Use* use : group) {
    const Region& region = use->region;
    if (!chosen(use)) continue;
    if (!is_packed(region, Order::any)) {
      const auto same = [&](const Region& known) { return same_elements(known, region); };
      if (std::none_of(strided.begin(), strided.end(), same)) strided.push_back(region);
    } else if (!blocks.empty() && region.data <= blocks.back().data + blocks.back().bytes()) {
      Region& block = blocks.back();
      block.extents[0] = std::max(block.extents[0], region.data + region.bytes() - block.data);
    } else {
      blocks.push_back({region.data, region.memory, 1, 1, {region.bytes()}, {1}});
    }
  }
  blocks.insert(blocks.end(), strided.begin(), strided.end());
  return blocks;
}

/// Room to align a copy in. Mostly none is needed, since every back end aligns to 64 bytes.
std::int64_t padding_for(const Group& group) {
  std::size_t widest = 1;
  for (const Use* use : group) widest = std::max(widest, use->demand().alignment);
  const auto is_in_step = [&](const Use* use) {
    return (use->region.data - group.front()->region.data) % static_cast<std::int64_t>(widest) == 0;
  };
  const bool is_free = widest <= 64 && std::all_of(group.begin(), group.end(), is_in_step);
  return is_free ? 0 : static_cast<std::int64_t>(widest) - 1;
}

/// The first address from `buffer` that aligns every use when `origin` is put there, or null.
std::byte* aligned_start(std::byte* buffer, const Group& group, const std::byte* origin) {
  for (std::byte* start = buffer; start <= buffer + padding_for(group); ++start) {
    const auto fits = [&](const Use* use) {
      return is_aligned(start + (use->region.data - origin), use->demand());
    };
    if (std::all_of(group.begin(), group.end(), fits)) return start;
  }
  return nullptr;
}

const Use& partner_of(const Use& use, const Group& group) {
  const Use* partner = &use;
  for (const Use* other : group) {
    if (other->slot->demand != use.slot->demand || !same_elements(other->region, use.region)) {
      partner = other;
    }
  }
  return *partner;
}

void report_any_mismatch(const Workunit& workunit, Space space, const Group& group) {
  const auto mismatched = std::find_if(group.begin(), group.end(), [](const Use* use) {
    return use->obstacle != Obstacle::none && !use->is_tracked;
  });
  if (mismatched != group.end()) report_mismatch(workunit, space, **mismatched);
}

}  // namespace

Staging::Staging(const Workunit& workunit, const Queue& queue, std::vector<Use> uses,
                 const Streaming& streaming)
    : workunit_(workunit), queue_(queue), map_points_(streaming.points) {
  separate_map_operands(workunit, uses);
  const std::vector<Group> streamed = groups_to_stream(uses, streaming);
  const std::vector<Group> groups = groups_to_stage(uses);
  if ((!streamed.empty() || !groups.empty()) && is_capturing(queue)) {
    throw_captured(workunit.label,
                   "copy " + describe(*(groups.empty() ? streamed : groups).front().front()));
  }
  for (const Group& group : streamed) report_any_mismatch(workunit, queue.space, group);
  for (const Group& group : groups) report_any_mismatch(workunit, queue.space, group);
  for (const Group& group : groups) {
    shares_one_packing(group) ? stage_packed(group) : stage_image(group);
  }
  if (!streamed.empty()) {
    std::vector<ChunkedTransfer::Channel> channels;
    channels.reserve(streamed.size());
    for (const Group& group : streamed) channels.push_back(channel_for(group));
    stream_ = std::make_unique<ChunkedTransfer>(
        queue, std::move(channels), streaming.is_last_resort, [&](std::int64_t bytes) {
          return scoped_buffer_for("the pieces of a stream", bytes, queue, workunit.label);
        });
  }
  for (const Move& move : back_) reserve_for_copy(move.source.memory, move.staged.memory);
  for (const Move& move : inward_) recorded_copy(move.staged, move.source, queue_, *move.purpose);
}

void Staging::keep(const Region& region) {
  const auto is_hit = [&](const Move& move) { return overlap(move.source, region); };
  if (std::none_of(back_.begin(), back_.end(), is_hit)) return;
  Move saved{region, packed(region, Order::any)};
  saved.staged.data = allocate("a result", region.bytes());
  saved.staged.memory = own_memory(side_of(queue_.space));
  copy(saved.staged, region, queue_);
  kept_.push_back(saved);
}

void Staging::copy_back(bool succeeded) {
  for (const Move& move : succeeded ? back_ : back_after_failure_) {
    recorded_copy(move.source, move.staged, queue_, *move.purpose);
  }
  for (const Move& saved : kept_) copy(saved.source, saved.staged, queue_);
}

const Staging::Purposes& Staging::purposes_of(const Group& group) {
  const Use& use = **std::find_if(group.begin(), group.end(),
                                  [](const Use* each) { return each->needs_copy(); });
  const DataIdentity subject = subject_of(*use.slot->source);
  const std::string space = space_name(queue_.space);
  const bool is_away = use.obstacle == Obstacle::location;
  const bool is_borrowed = is_away && !use.is_tracked;
  const Cause cause = is_borrowed               ? Cause::borrowed_input
                      : is_away || use.isolated ? Cause::other
                                                : Cause::converted_input;
  return purposes_.emplace_back(
      Purposes{{subject, workunit_.label, cause, reason_for_copy(use, queue_.space)},
               {subject, workunit_.label, Cause::other,
                is_borrowed            ? "it is borrowed, and was written on " + space
                : use.slot->stays_home ? reason_for_copy(use, queue_.space)
                                       : "its copy was written"}});
}

std::string Staging::name_of_copy(const Use& use) const {
  std::string name = "the copy of " + describe(use);
  if (map_points_ == 0 || side_of(queue_.space) == Side::host) return name;
  if (!use.demand().elementwise) return name + " that the function holds";
  if (use.isolated) return name + " that an output overlaps at other indices";
  return use.region.size() < map_points_ ? name + " that is stretched" : name;
}

std::byte* Staging::allocate(const std::string& data, std::int64_t bytes) {
  return buffers_.emplace_back(scoped_buffer_for(data, bytes, queue_, workunit_.label)).data();
}

ChunkedTransfer::Channel Staging::channel_for(const Group& group) {
  const Purposes& purposes = purposes_of(group);
  ChunkedTransfer::Channel channel{group.front()->region, group.front()->demand().alignment};
  for (const Use* use : group) {
    channel.operands.push_back(use->slot->handle);
    channel.alignment = std::max(channel.alignment, use->demand().alignment);
    if (use->reads) channel.inward = &purposes.inward;
    if (use->writes) channel.back = &purposes.back;
  }
  return channel;
}

void Staging::stage_packed(const Group& group) {
  const Use& first = *group.front();
  Move move{first.region, packed(first.region, first.demand().order)};
  std::byte* buffer = allocate(name_of_copy(first), move.staged.bytes() + padding_for(group));
  move.staged.data = aligned_start(buffer, group, first.region.data);
  move.staged.memory = own_memory(side_of(queue_.space));

  for (const Use* use : group) point_at(*use->slot, move.staged);
  const bool copied_in = std::any_of(group.begin(), group.end(), reads);
  const bool written = std::any_of(group.begin(), group.end(), writes);
  const Purposes& purposes = purposes_of(group);
  if (copied_in) inward_.push_back({move.source, move.staged, &purposes.inward});
  move.purpose = &purposes.back;
  if (written) back_.push_back(move);
  if (copied_in && written) back_after_failure_.push_back(move);
}

/// Gives the group a buffer that mirrors its whole span, gaps included, but moves only its
/// elements.
void Staging::stage_image(const Group& group) {
  std::byte* origin = group.front()->region.data;
  std::byte* end = origin;
  for (const Use* use : group) {
    if (!has_stated_layout(use->region, use->demand())) {
      throw_conversions_conflict(workunit_, *use, partner_of(*use, group));
    }
    std::byte* const lowest = ascending(use->region).data;
    origin = std::min(origin, lowest);
    end = std::max(end, lowest + use->region.span());
  }
  std::byte* buffer = allocate(name_of_copy(*group.front()), end - origin + padding_for(group));
  std::byte* start = aligned_start(buffer, group, origin);
  if (start == nullptr) {
    throw_conversions_conflict(workunit_, *group.front(), partner_of(*group.front(), group));
  }

  const auto image_of = [&](Region region) {
    region.data = start + (region.data - origin);
    region.memory = own_memory(side_of(queue_.space));
    return region;
  };
  const auto plan = [&](std::vector<Move>& moves, bool (*chosen)(const Use*),
                        const Purpose& purpose) {
    for (const Region& region : memory_of(group, chosen)) {
      moves.push_back({region, image_of(region), &purpose});
    }
  };
  for (const Use* use : group) point_at(*use->slot, image_of(use->region));
  const Purposes& purposes = purposes_of(group);
  plan(inward_, reads, purposes.inward);
  plan(back_, writes, purposes.back);
  plan(back_after_failure_, updates, purposes.back);
}

}  // namespace wherry::detail
