#include "placement/placement.hpp"

#include <algorithm>
#include <wherry/diagnostics/mismatch.hpp>

#include "memory/pool.hpp"
#include "placement/explanation.hpp"

namespace wherry::detail {
namespace {

/// After their first few, only so many calls share one sample. Primes stay out of step with loops.
constexpr std::int64_t fixed_calls_per_sample = 127;
constexpr std::int64_t device_calls_per_sample = 61;
constexpr std::size_t most_unread_stopwatches = 2;

/// Finding no room may evict other data, so the device is not asked again at once.
constexpr std::int64_t calls_after_no_room = 1000;

double points_of(const Candidate& call) {
  return call.facts.points >= 0 ? call.facts.points : largest_size_in(call.binding);
}

bool is_open(const Case& call, Side side) {
  return std::any_of(real_spaces.begin(), real_spaces.end(),
                     [&](Space space) { return side_of(space) == side && call.loads[space]; });
}

/// Unless the other side is closed too: the launch then says what is wrong.
void close(Case& call, Side side) {
  if (!is_open(call, opposite(side))) return;
  for (const Space space : real_spaces) {
    if (side_of(space) == side) call.loads[space].reset();
  }
}

void describe(const Candidate& given, Case& call) {
  call.points = points_of(given);
  call.finish = given.facts.finish;
  call.needs = needs_of(given.binding, call.points, given.label);
  for (const Space space : real_spaces) {
    Load load{call.points, call.needs.bytes_touched};
    if (is_in_reach(space) && (given.facts.fit == nullptr || (*given.facts.fit)(space, load)))
      call.loads[space] = load;
  }
}

void close_unfit_sides(Case& call, bool had_no_room) {
  const bool streams_anyway = call.finish == Finish::on_return;
  if (call.loads[Space::cuda] && !streams_anyway) {
    static const auto capacity = backend(Side::device).capacity();
    const std::int64_t limit = pool(Side::device).limit();
    had_no_room |= call.needs.device_bytes > static_cast<double>(limit > 0 ? limit : capacity);
  }
  if (had_no_room) close(call, Side::device);
  if (current_mismatch() == Mismatch::copy) return;
  for (const Side side : {Side::host, Side::device}) {
    if (call.needs.borrowed[side].any() && !call.needs.borrowed[opposite(side)].any())
      close(call, side);
  }
}

/// Stamps cost about as much as a launch, so short kernels get few.
bool device_wants_a_sample(const Experience& experience, const Decision& latest,
                           const Machine& known) {
  const std::optional<Outlook>& outlook = latest.forecast.outlooks[Space::cuda];
  return !outlook || !outlook->is_measured || experience.calls_in_a_row <= 2 ||
         experience.calls % device_calls_per_sample == 0 ||
         outlook->expected > 50 * known.speeds[Space::cuda].value_or(Speeds{}).latency;
}

void note_fixed_sample(FixedCalls& fixed, const Case& call) {
  std::int64_t uses = 0;
  for (const Tracked& data : call.needs.tracked) uses += data.usage.count;
  const auto count = static_cast<std::int64_t>(call.needs.tracked.size());
  const std::int64_t calls = fixed.count - std::exchange(fixed.count_at_sample, fixed.count);
  const std::int64_t more = uses - std::exchange(fixed.uses_at_sample, uses);
  fixed.has_data_to_itself = fixed.count > 1 && more > 0 && more <= calls * count;
  fixed.sampled = call;
  for (Tracked& data : fixed.sampled.needs.tracked) {
    data.storage.reset();
    data.leaning = nullptr;
  }
}

}  // namespace

std::unique_ptr<Placement> Placement::choose(const Candidate& call) {
  const Machine& known = machine();
  auto placed = std::make_unique<Placement>();
  Case& now = placed->call_;
  describe(call, now);

  const auto lock = lock_history();
  Record& record = *record_for(call.label, call.facts.identity, now.points);
  Situation& situation = *(placed->situation_ = record.situation_for(now.needs));
  Experience& experience = situation.experience;
  if (!situation.on_device.empty() &&
      (experience.latest != Space::cuda || experience.calls % device_calls_per_sample < 2 ||
       device_wants_a_sample(experience, record.decision, known))) {
    situation.read_stopwatches();
  }
  close_unfit_sides(now, situation.calls_without_device > 0);
  if (situation.calls_without_device > 0) --situation.calls_without_device;

  const Decision& decision = record.decision = decide(now, experience, *record.steps, known);
  const Space space = placed->space_ = decision.space;
  record.points = now.points;
  record.has_run = true;
  record.last_fixed.reset();
  ++record.automatic_calls[space];
  if (now.points == 0) return placed;  // it moves nothing, and shows nothing

  if (decision.forecast.steps) *record.steps = decision.forecast.steps;
  commit(now, decision, experience);
  placed->is_automatic_ = true;
  if (side_of(space) == Side::host || (situation.on_device.size() < most_unread_stopwatches &&
                                       device_wants_a_sample(experience, decision, known))) {
    placed->stopwatch_.emplace(now.points, now.finish);
  }
  return placed;
}

std::unique_ptr<Placement> Placement::observe(const Candidate& call, Space space) {
  const double points = points_of(call);
  if (points == 0) return nullptr;
  auto lock = lock_history();
  const std::shared_ptr<Record>& found = record_for(call.label, call.facts.identity, points);
  found->has_run = true;
  found->last_fixed = space;
  const std::int64_t count = ++found->fixed[space].count;
  if (count > 3 && count % fixed_calls_per_sample != 0) return nullptr;
  const std::shared_ptr<Record> record = found;
  lock.unlock();  // looking at the data takes other locks

  auto placed = std::make_unique<Placement>();
  placed->space_ = space;
  describe(call, placed->call_);
  if (!placed->call_.loads[space]) return nullptr;
  lock.lock();
  FixedCalls& fixed = record->fixed[space];
  placed->situation_ = fixed.situation = record->situation_for(placed->call_.needs);
  note_fixed_sample(fixed, placed->call_);
  if (side_of(space) == Side::device) fixed.situation->read_stopwatches();
  if (side_of(space) == Side::host || fixed.situation->on_device.size() < most_unread_stopwatches)
    placed->stopwatch_.emplace(points, call.facts.finish);
  return placed;
}

Explanation Placement::preview(const Candidate& call) {
  const Machine& known = machine();
  Case now;
  describe(call, now);
  const auto lock = lock_history();
  Record& record = *record_for(call.label, call.facts.identity, now.points);
  Situation& situation = *record.situation_for(now.needs);
  situation.read_stopwatches();
  close_unfit_sides(now, situation.calls_without_device > 0);
  return explanation_of(call.label.describe(),
                        decide(now, situation.experience, *record.steps, known));
}

bool Placement::give_up_device() {
  if (!is_automatic_ || side_of(space_) != Side::device || !is_open(call_, Side::host))
    return false;
  const auto lock = lock_history();
  situation_->calls_without_device = calls_after_no_room;
  return true;
}

void Placement::start() {
  if (stopwatch_) stopwatch_->start();
}

void Placement::kernel_begins(const Queue& queue) {
  if (queue.space != space_) stopwatch_.reset();  // a solve that its method has moved
  if (stopwatch_) stopwatch_->kernel_begins(queue);
}

void Placement::kernel_is_queued() {
  if (stopwatch_) stopwatch_->kernel_is_queued();
}

void Placement::finish() noexcept {
  if (stopwatch_) stopwatch_->stop();
  const bool has_sample = stopwatch_ && stopwatch_->is_good();
  const bool has_used_tracked_data = is_automatic_ && !call_.needs.tracked.empty();
  if (!has_sample && !has_used_tracked_data) return;
  const auto lock = lock_history();
  if (has_used_tracked_data) note_own_use(call_.needs);
  if (!has_sample) return;
  if (side_of(space_) == Side::host || call_.finish == Finish::on_return)
    return situation_->experience.timings[space_].add(stopwatch_->read().value_or(Sample{}));
  try {
    situation_->on_device.push_back(std::move(*stopwatch_));
  } catch (const std::bad_alloc&) {
    // The kernel has run, which matters more than its time.
  }
}

}  // namespace wherry::detail
