// The copies between a storage's replicas.

#include "tracking/eviction_line.hpp"
#include "tracking/storage.hpp"
#include "transfer/geometry.hpp"
#include "transfer/recorded_copy.hpp"

namespace wherry::detail {
namespace {

/// Empty for zeros, which need no origin.
std::optional<Side> origin_of(const State& state) {
  if (state.is_zero()) return std::nullopt;
  return *std::find_if(all_sides.begin(), all_sides.end(),
                       [&](Side side) { return state.is_current_on(side); });
}

Boxes boxes_from(const Patches& patches, std::optional<Side> origin) {
  Boxes boxes;
  for (const Patch& patch : patches) {
    if (origin_of(patch.state) == origin) boxes.push_back(patch.box);
  }
  return coalesced(boxes);
}

const Writer& main_writer(const Patches& patches, const Box& box) {
  const auto share = [&](const Patch& patch) {
    return box.contains(patch.box) ? patch.box.volume() : 0;
  };
  return *std::max_element(patches.begin(), patches.end(), [&](const Patch& a, const Patch& b) {
            return share(a) < share(b);
          })->state.writer;
}

Patches without_boxes(const Patches& patches, const Boxes& holes) {
  Patches rest;
  for (const Patch& patch : patches) {
    for (const Box& box : without(Boxes{patch.box}, holes)) rest.push_back({box, patch.state});
  }
  return rest;
}

/// The elements of `part` that an array of the shape `to` has too: in `from`, and in `to`.
std::optional<std::pair<Part, Part>> carried_over(const Part& part, const Region& from,
                                                  const Region& to) {
  const Index first = index_at(from, part.offset);
  const Index last = index_at(from, part.offset + part.shape.span() - 1);
  std::pair<Part, Part> both{{part.offset, from}, {0, to}};
  for (int d = 0; d < from.rank; ++d) {
    const std::int64_t extent = std::min(last[d] + 1, to.extents[d]) - first[d];
    if (extent <= 0) return std::nullopt;
    both.first.shape.extents[d] = both.second.shape.extents[d] = extent;
    both.second.offset += first[d] * to.strides[d] * to.element_size;
  }
  return both;
}

}  // namespace

void Storage::refresh(const Patches& stale, const Queue& queue, const Label& user,
                      const Writer* instead_of_writer) {
  if (stale.empty()) return;
  const Refreshing refreshing;
  const Side side = side_of(queue.space);
  const auto now_current = [&](const Box& box) {
    replica(side).mark(queue, Touch::write);
    validity_.update(box, [&](const State& state) {
      return State{state.sides | State::bit(side), state.writer};
    });
  };
  replica(side).order(queue, Touch::write);
  for (const Box& box : boxes_from(stale, std::nullopt)) {
    fill_zero(region_at(box, side), queue);
    now_current(box);
  }
  for (const Side origin : all_sides) {
    for (const Box& box : boxes_from(stale, origin)) {
      const Writer& writer =
          instead_of_writer != nullptr ? *instead_of_writer : main_writer(stale, box);
      const Cause cause = instead_of_writer != nullptr ? Cause::other : Cause::stale;
      fetch(box, origin, queue,
            {subject_, user, writer.is_eviction ? Cause::eviction : cause, writer.reason});
      now_current(box);
    }
  }
}

void Storage::fetch(const Box& box, Side from, const Queue& queue, const Purpose& purpose) {
  const Side side = side_of(queue.space);
  if (side == home_) check_home({box}, purpose.user);
  // Only the work that wrote this array is waited for, not the rest of any stream.
  replica(from).wait_for_writes();
  const Queue carrier = from == Side::device ? backend(from).copy_queue(CopyQueue::ready) : queue;
  recorded_copy(region_at(box, side), region_at(box, from), carrier, purpose);
  if (side == home_) remember_home(box);
}

/// Too many boxes: copies until one side is wholly current, and lets the others go stale. What is
/// in use keeps its state, since its user relies on that.
void Storage::simplify(const Label& user) {
  const Boxes in_use = boxes_of(claimed_parts(*this));
  const auto missing_on = [&](Side side) {
    return without_boxes(validity_.stale({grid_.whole()}, side), in_use);
  };
  std::vector<std::pair<std::int64_t, Side>> costs;
  for (const Side side : all_sides) {
    if (replica(side)) costs.emplace_back(elements_to_copy(missing_on(side)), side);
  }
  std::sort(costs.begin(), costs.end());

  State whole{0, std::make_shared<const Writer>(Writer{
                     "it was current in too many separate parts, so they were brought together"})};
  if (is_in_a_graph_) costs = {{0, Side::device}};
  for (const auto& [missing, side] : costs) {
    // A second side that lacks little is worth more than the copies that complete it.
    if (whole.sides != 0 && missing > shape_.size() / 8) break;
    refresh(missing_on(side), backend(side).default_queue(), user, whole.writer.get());
    whole.sides |= State::bit(side);
  }
  Validity simple(grid_.whole(), whole);
  for (const Patch& patch : validity_.patches()) {
    for (const Box& box : in_use) {
      if (!patch.box.meets(box)) continue;
      simple.update(intersection(patch.box, box), [&](const State&) { return patch.state; });
    }
  }
  validity_ = std::move(simple);
  patches_in_use_ = validity_.patches().size();
}

void Storage::evict(Side side, const std::string& newcomer, const Label& user) {
  const auto evicted = std::make_shared<const Writer>(
      Writer{"evicted from " + std::string(space_name(backend(side).default_queue().space)) +
                 " to make room for " + newcomer,
             true});
  std::unique_lock lock(mutex_);
  Patches only_here;
  for (const Patch& patch : validity_.patches()) {
    if (patch.state.sides == State::bit(side) && !patch.state.is_zero()) only_here.push_back(patch);
  }
  if (!only_here.empty() && !is_lost()) {
    const Queue queue = backend(home_).default_queue();
    make_replica(lock, queue, user);
    refresh(only_here, queue, user, evicted.get());
  }
  validity_.update(grid_.whole(), [&](const State& state) {
    if (!state.is_current_on(side)) return state;
    return State{state.sides & ~State::bit(side), state.is_zero() ? nullptr : evicted};
  });
  replica(side) = Buffer();
  forget_replica(*this, side);
}

std::shared_ptr<Storage> Storage::resized(const Source& like, const Region& shape,
                                          const Label& user) {
  catch_up_with_graphs();
  // Old and new lie side by side for a moment. Where a device has no room for that, the host does.
  for (const Side crowded : {Side::emulated, Side::device, Side::host}) {
    try {
      auto target = std::make_shared<Storage>(like, shape);
      std::vector<Claim> claims = lone_write_claim(user);
      claims[0].storage = target;
      claims[0].part = target->whole();

      try_to_claim(claims);  // nobody else knows it yet
      const Claimed claimed(claims);
      copy_into(*target, user);
      return target;
    } catch (const OutOfMemory&) {
      if (crowded == Side::host) throw;
      if (replica(crowded) && !is_in_a_graph_) evict(crowded, "its own resized copy", user);
    }
  }
  return nullptr;
}

/// Needs no lock on this storage, all of which the caller has claimed for writing.
void Storage::copy_into(Storage& target, const Label& user) {
  std::unique_lock lock(target.mutex_);
  for (const Patch& patch : validity_.patches()) {
    const auto parts = carried_over(grid_.part_at(patch.box), shape_, target.shape_);
    if (!parts || patch.state.is_zero()) continue;
    for (const Side side : all_sides) {
      if (!patch.state.is_current_on(side)) continue;
      const Queue queue = backend(side).default_queue();
      target.make_replica(lock, queue, user);
      replica(side).order(queue, Touch::read);
      copy(parts->second.in(target.replica(side).data(), own_memory(side)),
           parts->first.in(replica(side).data(), own_memory(side)), queue);
      replica(side).mark(queue, Touch::read);
      target.replica(side).mark(queue, Touch::write);
    }
    const Boxes boxes = target.grid_.boxes_of(parts->second).value();
    for (const Box& box : boxes) {
      target.validity_.update(box, [&](const State&) { return patch.state; });
    }
  }
}

}  // namespace wherry::detail
