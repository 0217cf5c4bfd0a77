#include "binding/aliasing.hpp"

#include <algorithm>
#include <numeric>

#include "binding/messages.hpp"
#include "transfer/geometry.hpp"

namespace wherry::detail {
namespace {

bool pack_alike(const Use& a, const Use& b) {
  return same_elements(a.region, b.region) &&
         same_pattern(packed(a.region, a.demand().order), packed(b.region, b.demand().order));
}

bool moves_as_one_block(const Use& use) {
  return is_packed(use.region, Order::any) && has_stated_layout(use.region, use.demand()) &&
         is_aligned(use.region.data, use.demand());
}

/// Whether a map finds the same offset in both at each point. Leading extents of 1 do not matter.
bool are_in_step(const Region& a, const Region& b) {
  const bool is_a_higher = a.rank >= b.rank;
  const Region& higher = is_a_higher ? a : b;
  const Region& lower = is_a_higher ? b : a;
  return a.size() == b.size() && same_pattern(higher, stretched(lower, higher));
}

bool is_output(const Slot& slot) {
  return slot.demand->elementwise && slot.demand->access != Access::in;
}

/// An input that is read just before the same point overwrites it is not disturbed.
bool disturbs(const Slot& output, const Slot& other) {
  const auto address = [](const Slot& slot) {
    return reinterpret_cast<std::intptr_t>(slot.handle->data);
  };
  if (!overlap(*output.region, address(output), *other.region, address(other))) return false;
  return !other.demand->elementwise || is_output(other) || address(output) != address(other) ||
         !are_in_step(*output.region, *other.region);
}

bool belong_together(const Use& a, const Use& b) {
  if (a.isolated || b.isolated || a.streams || b.streams) return false;
  if (a.writes || b.writes) return overlap(a.region, b.region);
  // Readers share only to save copies.
  if (!a.needs_copy() || !b.needs_copy()) return false;
  return pack_alike(a, b) ||
         (moves_as_one_block(a) && moves_as_one_block(b) && overlap(a.region, b.region));
}

}  // namespace

bool map_outputs_are_apart(const CallData& data) {
  return std::none_of(data.begin(), data.end(), [&](const Slot& output) {
    const auto is_disturbed = [&](const Slot& other) {
      return &other != &output && disturbs(output, other);
    };
    return is_output(output) &&
           (overlaps_itself(*output.region) || std::any_of(data.begin(), data.end(), is_disturbed));
  });
}

void separate_map_operands(const Workunit& workunit, std::vector<Use>& uses) {
  for (const Use& output : uses) {
    if (!is_output(*output.slot)) continue;
    if (overlaps_itself(output.region)) throw_outputs_overlap(workunit, output, output);
    for (Use& other : uses) {
      if (&other == &output || !disturbs(*output.slot, *other.slot)) continue;
      if (is_output(*other.slot)) throw_outputs_overlap(workunit, output, other);
      if (!other.writes) other.isolated = true;
    }
  }
}

std::vector<Group> groups_to_stream(std::vector<Use>& uses, const Streaming& streaming) {
  const auto is_candidate = [&](const Use& use) {
    return use.demand().elementwise && !use.isolated && use.obstacle == Obstacle::location &&
           use.region.memory == Memory::host && use.region.size() == streaming.points &&
           !use.slot->source->is_dual();
  };
  std::vector<Group> groups;
  std::int64_t bytes = 0;
  for (const Use& use : uses) {
    const auto is_in_the_way = [&](const Use& other) {
      return (use.writes || other.writes) && !other.isolated && !is_candidate(other) &&
             overlap(use.region, other.region);
    };
    if (!is_candidate(use) || std::any_of(uses.begin(), uses.end(), is_in_the_way)) continue;
    const auto twins = std::find_if(groups.begin(), groups.end(), [&](const Group& group) {
      return group.front()->region.data == use.region.data &&
             are_in_step(group.front()->region, use.region);
    });
    if (twins == groups.end()) bytes += use.region.bytes();
    (twins == groups.end() ? groups.emplace_back() : *twins).push_back(&use);
  }
  constexpr std::int64_t worth_a_pipeline = 4 << 20;
  if (bytes < worth_a_pipeline && !streaming.is_needed) return {};
  for (const Group& group : groups) {
    for (const Use* use : group) uses[use - uses.data()].streams = true;
  }
  return groups;
}

std::vector<Group> groups_to_stage(const std::vector<Use>& uses) {
  std::vector<std::size_t> group_of(uses.size());
  std::iota(group_of.begin(), group_of.end(), 0);
  for (std::size_t i = 0; i < uses.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const std::size_t kept = group_of[j];
      const std::size_t merged = group_of[i];
      if (kept != merged && belong_together(uses[i], uses[j])) {
        std::replace(group_of.begin(), group_of.end(), merged, kept);
      }
    }
  }

  std::vector<Group> groups(uses.size());
  for (std::size_t i = 0; i < uses.size(); ++i) groups[group_of[i]].push_back(&uses[i]);
  const auto stays = [](const Group& group) {
    return std::none_of(group.begin(), group.end(),
                        [](const Use* use) { return use->needs_copy() && !use->streams; });
  };
  groups.erase(std::remove_if(groups.begin(), groups.end(), stays), groups.end());
  return groups;
}

bool shares_one_packing(const Group& group) {
  return std::all_of(group.begin(), group.end(), [&](const Use* use) {
    return pack_alike(*use, *group.front()) && !(use->writes && overlaps_itself(use->region));
  });
}

}  // namespace wherry::detail
