#include "placement/placement.hpp"

#include <algorithm>
#include <wherry/diagnostics/mismatch.hpp>

#include "placement/review.hpp"
#include "transfer/pool.hpp"

namespace wherry::detail {
namespace {

/// Of the calls on a fixed space, the first few are timed, and then ever fewer: on a device a
/// sample costs two launches. Primes stay out of step with loops.
bool is_sampled(std::int64_t count) {
  return count <= 3 || (count < 1024 ? count % 127 : count % 2039) == 0;
}

/// After their first few, only so many automatic calls on a device share one sample.
constexpr std::int64_t device_calls_per_sample = 64;
constexpr std::size_t most_unread_stopwatches = 2;

/// Deciding and timing would show in a call that is shorter, so it repeats the last decision a few
/// times once it has settled.
constexpr double seconds_of_a_short_call = 1e-4;
constexpr int most_repeats = 7;
constexpr std::int64_t calls_to_settle = 4;

/// Finding no room may evict other data, so the device is not asked again at once.
constexpr std::int64_t calls_after_no_room = 1000;

double points_of(const Candidate& call) {
  return call.facts.points >= 0 ? call.facts.points : largest_size_in(call.data);
}

bool is_open(const CallFacts& call, Side side) {
  return std::any_of(real_spaces.begin(), real_spaces.end(),
                     [&](Space space) { return side_of(space) == side && call.loads[space]; });
}

/// Unless the other side is closed too: the launch then says what is wrong.
void close(CallFacts& call, Side side) {
  if (!is_open(call, opposite(side))) return;
  for (const Space space : real_spaces) {
    if (side_of(space) == side) call.loads[space].reset();
  }
}

void describe_data(const Candidate& given, CallFacts& call) {
  call.points = points_of(given);
  call.finish = given.facts.finish;
  call.needs = needs_of(given.data, call.points, given.label);
}

void describe_loads(const Candidate& given, CallFacts& call) {
  for (const Space space : real_spaces) {
    Load load{call.points, call.needs.bytes_touched};
    if (is_in_reach(space) && (given.facts.fit == nullptr || (*given.facts.fit)(space, load)))
      call.loads[space] = load;
  }
}

void close_unfit_sides(CallFacts& call, bool had_no_room) {
  const bool streams_anyway = call.finish == Finish::on_return;
  if (call.loads[device_space] && !streams_anyway) {
    had_no_room |= call.needs.device_bytes > static_cast<double>(pool(Side::device).room());
  }
  if (had_no_room) close(call, Side::device);
  if (current_mismatch() == Mismatch::copy) return;
  for (const Side side : {Side::host, Side::device}) {
    if (call.needs.borrowed[side].any() && !call.needs.borrowed[opposite(side)].any())
      close(call, side);
  }
}

bool is_short(const Timings& timings) {
  return timings.is_warm() && timings.latest().seconds({}) < seconds_of_a_short_call;
}

bool may_repeat(const Record& record, const SizeClass& size_class, const CallFacts& call) {
  const Decision& last = record.decision;
  const std::optional<TimeEstimate>& estimate = last.forecast.estimates[last.space];
  const bool is_steady = last.reason == Reason::fastest || last.reason == Reason::only_one ||
                         last.reason == Reason::untried || last.reason == Reason::move_not_paid;
  const CallHistory& history = size_class.history;
  return is_steady && record.repeats < most_repeats && record.decided_in == &size_class &&
         record.points == call.points && history.calls >= calls_to_settle && estimate &&
         estimate->is_measured && is_short(history.timings[last.space]) &&
         size_class.calls_without_device == 0 && record.decided_under == current_mismatch() &&
         is_undisturbed(call.needs, side_of(last.space)) && is_in_reach(last.space);
}

/// Stamps cost about as much as a launch, so short kernels get few.
bool takes_device_sample(SizeClass& size_class) {
  const CallHistory& history = size_class.history;
  const bool is_due = !is_short(history.timings[device_space]) || history.calls_in_a_row <= 2 ||
                      history.calls >= size_class.calls_at_device_sample + device_calls_per_sample;
  if (!is_due || size_class.on_device.size() >= most_unread_stopwatches) return false;
  size_class.calls_at_device_sample = history.calls;
  return true;
}

Decision decide_anew(const Record& record, SizeClass& size_class, CallFacts& call,
                     const Machine& known) {
  size_class.read_stopwatches();
  close_unfit_sides(call, size_class.calls_without_device > 0);
  return decide(call, size_class.history, *record.steps, known);
}

void note_fixed_sample(FixedCalls& fixed, const CallFacts& call) {
  std::int64_t uses = 0;
  for (const Tracked& data : call.needs.tracked) uses += data.usage.count;
  const auto count = static_cast<std::int64_t>(call.needs.tracked.size());
  const std::int64_t so_far = fixed.count;
  const std::int64_t calls = so_far - std::exchange(fixed.count_at_sample, so_far);
  const std::int64_t more = uses - std::exchange(fixed.uses_at_sample, uses);
  fixed.has_data_to_itself = fixed.count > 1 && more > 0 && more <= calls * count;
  fixed.sampled = call;
  for (Tracked& data : fixed.sampled.needs.tracked) {
    data.storage.reset();
    data.migration = nullptr;
  }
}

}  // namespace

Space Placement::place(const Candidate& call, Space asked, std::unique_ptr<Placement>& placement) {
  if (asked == Space::automatic) {
    // On the host it would run at once, and be missing from the graph.
    if (is_capturing(backend(Side::device).default_queue())) return device_space;
    placement = choose(call);
    return placement->space_;
  }
  const double points = points_of(call);
  if (asked == Space::emulated || points == 0) return asked;
  Record& record = record_of_run(call.label, call.facts.identity, points);
  record.last_asked = asked;
  if (is_sampled(record.fixed[asked].count += 1)) placement = sample(call, asked, record);
  return asked;
}

std::unique_ptr<Placement> Placement::choose(const Candidate& call) {
  const Machine& known = machine();
  auto placed = std::make_unique<Placement>();
  CallFacts& now = placed->call_;
  describe_data(call, now);
  // The caller's own test may take any time, and change its answer.
  const bool has_own_fit = call.facts.fit != nullptr;
  if (has_own_fit) describe_loads(call, now);

  const auto lock = lock_history();
  Record& record = *record_for(call.label, call.facts.identity, now.points);
  const std::shared_ptr<SizeClass>& found = record.size_class_for(now.needs);
  SizeClass& size_class = *found;
  const bool repeats = !has_own_fit && may_repeat(record, size_class, now);
  record.repeats = repeats ? record.repeats + 1 : 0;
  if (!repeats) {
    if (!has_own_fit) describe_loads(call, now);
    record.decision = decide_anew(record, size_class, now, known);
    record.decided_in = &size_class;
    record.decided_under = current_mismatch();
    record.points = now.points;
    if (size_class.calls_without_device > 0) --size_class.calls_without_device;
  }
  const Space space = placed->space_ = record.decision.space;
  if (now.points == 0) return placed;  // it moves nothing, and shows nothing

  record.has_run = true;
  record.last_asked = Space::automatic;
  ++record.automatic_calls[space];

  if (record.decision.forecast.steps) *record.steps = record.decision.forecast.steps;
  commit(now, record.decision, size_class.history);
  placed->automatic_call_.emplace();
  const bool is_on_host = side_of(space) == Side::host;
  placed->may_fall_back_ = !is_on_host && record.decision.alternative.has_value();
  if (!repeats && (is_on_host || takes_device_sample(size_class)))
    placed->stopwatch_.emplace(now.points, now.finish);
  if (placed->stopwatch_ || placed->may_fall_back_) placed->size_class_ = found;
  return placed;
}

[[gnu::noinline]] std::unique_ptr<Placement> Placement::sample(const Candidate& call, Space space,
                                                               Record& record) {
  auto placed = std::make_unique<Placement>();
  placed->space_ = space;
  describe_data(call, placed->call_);
  describe_loads(call, placed->call_);
  if (!placed->call_.loads[space]) return nullptr;
  const auto lock = lock_history();  // only now: looking at the data takes other locks
  FixedCalls& fixed = record.fixed[space];
  placed->size_class_ = fixed.size_class = record.size_class_for(placed->call_.needs);
  note_fixed_sample(fixed, placed->call_);
  if (side_of(space) == Side::device) fixed.size_class->read_stopwatches();
  if (side_of(space) == Side::host || fixed.size_class->on_device.size() < most_unread_stopwatches)
    placed->stopwatch_.emplace(placed->call_.points, call.facts.finish);
  return placed;
}

Explanation Placement::preview(const Candidate& call) {
  const Machine& known = machine();
  CallFacts now;
  describe_data(call, now);
  describe_loads(call, now);
  const auto lock = lock_history();
  Record& record = *record_for(call.label, call.facts.identity, now.points);
  return explanation_of(call.label.describe(),
                        decide_anew(record, *record.size_class_for(now.needs), now, known));
}

bool Placement::give_up_device() {
  if (!may_fall_back_) return false;
  const auto lock = lock_history();
  size_class_->calls_without_device = calls_after_no_room;
  return true;
}

void Placement::start(const Queue& queue) {
  if (queue.space != space_) stopwatch_.reset();  // a solve that its method has moved
  if (stopwatch_) stopwatch_->start(queue);
}

void Placement::kernel_begins() {
  if (stopwatch_) stopwatch_->kernel_begins();
}

void Placement::kernel_is_queued() {
  if (stopwatch_) stopwatch_->kernel_is_queued();
}

void Placement::finish() noexcept {
  if (!stopwatch_ || !stopwatch_->is_good()) return;
  stopwatch_->stop();
  const auto lock = lock_history();
  if (side_of(space_) == Side::host || call_.finish == Finish::on_return)
    return size_class_->history.timings[space_].add(stopwatch_->read().value_or(Sample{}));
  try {
    size_class_->on_device.push_back(std::move(*stopwatch_));
  } catch (const std::bad_alloc&) {
    // The kernel has run, which matters more than its time.
  }
}

}  // namespace wherry::detail
