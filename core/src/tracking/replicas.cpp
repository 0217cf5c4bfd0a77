#include "tracking/replicas.hpp"

#include "base/invariant.hpp"
#include "tracking/usage.hpp"
#include "transfer/copy.hpp"
#include "transfer/geometry.hpp"

namespace wherry::detail {
namespace {

std::int64_t elements_to_copy(const Patches& patches) {
  std::int64_t elements = 0;
  for (const Patch& patch : patches) elements += patch.state.is_zero() ? 0 : patch.box.volume();
  return elements;
}

/// The first side that has the values, as its bit. Zeros need none, and get a bit of their own.
unsigned origin_of(const State& state) {
  WHERRY_ASSERT(state.is_zero() || state.sides != 0);  // no value is ever current nowhere
  return state.is_zero() ? 1U << side_count : state.sides & (~state.sides + 1);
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

Replicas::Replicas(DataIdentity name, const Region& layout, Side at_home, const State& state)
    : subject(std::move(name)),
      shape(layout),
      home(at_home),
      grid_(layout),
      validity_(grid_.whole(), state) {}

Region Replicas::region_at(const Box& box, Side side) {
  WHERRY_ASSERT(on(side));
  return grid_.part_at(box).in(on(side).data(), own_memory(side));
}

bool Replicas::is_whole(const Part& part) const {
  return part.offset == 0 && same_pattern(part.shape, shape);
}

const Boxes& Replicas::boxes_of(Claim& claim) const {
  if (is_whole(claim.part)) return all_of_grid_;
  if (claim.grid_version != grid_version_) {
    claim.boxes = grid_.boxes_of(claim.part).value();
    claim.grid_version = grid_version_;
  }
  return claim.boxes;
}

Boxes Replicas::boxes_of(const std::vector<Part>& parts) const {
  Boxes all;
  for (const Part& part : parts) {
    const Boxes boxes = grid_.boxes_of(part).value();
    all.insert(all.end(), boxes.begin(), boxes.end());
  }
  return all;
}

bool Replicas::try_to_describe(const Part& part) {
  if (grid_.boxes_of(part)) return true;
  const Grid finer = grid_.refined_for(part);
  if (!finer.boxes_of(part)) return false;
  Validity refined(finer.whole(), {});
  validity_.for_each(grid_.whole(), [&](const Box& coarse, const State& state) {
    const Boxes boxes = finer.boxes_of(grid_.part_at(coarse)).value();
    for (const Box& box : boxes) refined.update(box, [&](const State&) { return state; });
  });
  validity_ = std::move(refined);
  all_of_grid_.front() = finer.whole();
  grid_ = finer;
  ++grid_version_;
  return true;
}

std::int64_t Replicas::stale_bytes(const Part& part, Side side) const {
  if (validity_.is_current_on(side)) return 0;
  if (const State* state = validity_.uniform()) return state->is_zero() ? 0 : part.shape.bytes();
  return elements_to_copy(validity_.stale(grid_.boxes_of(part).value(), side)) * shape.element_size;
}

bool Replicas::mark_written(const Boxes& boxes, Side side, const WriterRef& writer,
                            Written written) {
  WHERRY_ASSERT(on(side));
  const State* now = validity_.uniform();
  if (now != nullptr && now->sides == State::bit(side) && now->writer_id() == writer->id)
    return false;
  const auto change = [&](const State& state) {
    return written == Written::all || state.is_current_on(side) ? State{State::bit(side), writer}
                                                                : state;
  };
  bool has_changed = false;
  for (const Box& box : boxes) has_changed |= validity_.update(box, std::cref(change));
  return has_changed;
}

void Replicas::refresh(const Boxes& boxes, const Queue& queue, const Label& user,
                       const Writer* reason) {
  const Side side = side_of(queue.space);
  const Patches stale = validity_.stale(boxes, side);
  if (stale.empty()) return;
  const TransferTimer timer;
  // Neighbours that differ only in their writers move as one.
  Validity origins(grid_.whole(), {});
  for (const Patch& patch : stale)
    origins.update(patch.box, [&](const State&) { return State{origin_of(patch.state), nullptr}; });

  on(side).order(queue, Touch::write);
  origins.for_each(grid_.whole(), [&](const Box& box, const State& origin) {
    if (origin.sides == 0) return;
    const auto* const from = std::find_if(all_sides.begin(), all_sides.end(),
                                          [&](Side each) { return origin.is_current_on(each); });
    from == all_sides.end() ? fill_zero(region_at(box, side), queue)
                            : fetch(box, *from, queue, user, reason);
    if (from == all_sides.end() && side == home && observer != nullptr)
      observer->note_write({box}, side);
    on(side).mark(queue, Touch::write);
    validity_.update(box, [&](const State& state) {
      return State{state.sides | State::bit(side), state.writer};
    });
  });
  WHERRY_ASSERT(validity_.stale(boxes, side).empty());
}

void Replicas::fetch(const Box& box, Side from, const Queue& queue, const Label& user,
                     const Writer* reason) {
  const Side side = side_of(queue.space);
  const Boxes observed(side == home && observer != nullptr ? 1 : 0,
                       box);  // nothing may fail after the copy
  if (!observed.empty()) observer->check(observed, user);
  const Writer* writer = reason;
  std::int64_t largest = 0;
  validity_.for_each(box, [&](const Box& part, const State& state) {
    if (reason == nullptr && part.volume() > largest) writer = state.writer.get();
    largest = std::max(largest, part.volume());
  });
  const Cause cause = writer->is_eviction ? Cause::eviction
                      : reason != nullptr ? Cause::other
                                          : Cause::stale;

  // Only the work that wrote this array is waited for, not the rest of any stream.
  on(from).wait_for_writes();
  const Queue carrier = from == Side::device ? backend(from).copy_queue(CopyQueue::ready) : queue;
  recorded_copy(region_at(box, side), region_at(box, from), carrier,
                {subject, user, cause, writer->reason});
  if (!observed.empty()) observer->note_write(observed, side);
}

void Replicas::simplify(const Boxes& in_use, std::optional<Side> kept, const Label& user) {
  const Boxes idle = without(all_of_grid_, in_use);
  std::vector<std::pair<std::int64_t, Side>> costs;
  for (const Side side : all_sides) {
    if (on(side) && kept.value_or(side) == side)
      costs.emplace_back(elements_to_copy(validity_.stale(idle, side)), side);
  }
  std::sort(costs.begin(), costs.end());

  State simple{
      0, make_writer("it was current in too many separate parts, so they were brought together")};
  for (const auto& [missing, side] : costs) {
    // A second side that lacks little is worth more than the copies that complete it.
    if (simple.sides != 0 && missing > shape.size() / 8) break;
    refresh(idle, backend(side).default_queue(), user, simple.writer.get());
    simple.sides |= State::bit(side);
  }
  for (const Box& box : idle) validity_.update(box, [&](const State&) { return simple; });
}

Boxes Replicas::only_on(Side side) const {
  Boxes boxes;
  validity_.for_each(grid_.whole(), [&](const Box& box, const State& state) {
    if (state.sides == State::bit(side) && !state.is_zero()) boxes.push_back(box);
  });
  return boxes;
}

void Replicas::drop(Side side, const WriterRef& reason) {
  validity_.update(grid_.whole(), [&](const State& state) {
    if (!state.is_current_on(side)) return state;
    return State{state.sides & ~State::bit(side), state.is_zero() ? nullptr : reason};
  });
  on(side) = Buffer();
}

void Replicas::copy_into(Replicas& target, const std::function<void(const Queue&)>& make_buffer) {
  validity_.for_each(grid_.whole(), [&](const Box& box, const State& state) {
    const auto parts = carried_over(grid_.part_at(box), shape, target.shape);
    if (!parts || state.is_zero()) return;
    for (const Side side : all_sides) {
      if (!state.is_current_on(side)) continue;
      const Queue queue = backend(side).default_queue();
      make_buffer(queue);
      on(side).order(queue, Touch::read);
      copy(parts->second.in(target.on(side).data(), own_memory(side)),
           parts->first.in(on(side).data(), own_memory(side)), queue);
      on(side).mark(queue, Touch::read);
      target.on(side).mark(queue, Touch::write);
    }
    for (const Box& there : target.boxes_of({parts->second}))
      target.validity_.update(there, [&](const State&) { return state; });
  });
}

}  // namespace wherry::detail
