// A step first runs as plain calls, under a trace. Those whose kernels were all that they did then
// go into the device's graphs, for as long as their data stays where it was.

#include <mutex>
#include <wherry/launch/graph.hpp>

#include "base/text.hpp"
#include "device/backend.hpp"
#include "device/profiler.hpp"
#include "launch/graph/replays.hpp"
#include "launch/graph/segment.hpp"
#include "tracking/loan.hpp"
#include "transfer/pool.hpp"

namespace wherry {
namespace detail {

class RecordedStep {
 public:
  RecordedStep(GraphPlace place, const Label& label)
      : place_(std::move(place)),
        name_(label),
        user_(Label::of_call(("the Graph " + in_quotes(label.text())).c_str(), label.site())),
        log_(label) {
    if (place_.space) require_built_in(*place_.space, user_.get().describe().c_str());
  }
  ~RecordedStep() {
    if (order_ != nullptr) backend(Side::device).destroy(order_);
  }
  RecordedStep(const RecordedStep&) = delete;
  RecordedStep& operator=(const RecordedStep&) = delete;

  void record(const std::function<void()>& body, std::uintptr_t (*default_queue)()) {
    Recording recording = record_calls(user_.get(), place_.space, name_.get().is_workunit(), body);
    const std::lock_guard lock(mutex_);
    default_queue_ = default_queue();
    calls_.swap(recording.calls);
    std::swap(views_, recording.views);
    is_traced_ = has_run_ = false;
    too_little_room_ = 0;
    parts_.clear();
    describe_calls();
  }

  void run(std::int64_t steps) {
    require_host_code(user_.get());
    if (steps < 0) {
      throw ShapeError(user_.get().describe() + " cannot run " + std::to_string(steps) + " times.");
    }
    const std::lock_guard lock(mutex_);
    if (calls_.empty() || steps == 0) return;
    views_.require_none_replaced(user_.get());
    std::optional<ProfiledRegion> region;
    if (has_profiler()) region.emplace(name_.get());
    // A profiler has to see each kernel, and a capture or a `with_views` each lease.
    const bool may_trace = has_device && !region && !Loan::any() && !is_capturing(queue());
    // One step after each update would never repay the trace.
    const bool traces = may_trace && (has_run_ || steps > 1);
    has_run_ = true;
    std::int64_t on_device = 0;
    for (std::int64_t left = steps; left > 0; --left) {
      if (!traces || pool(Side::device).room() <= too_little_room_) {
        run_calls(0, calls_.size());
        continue;
      }
      is_traced_ &= mismatch_ == current_mismatch();
      if (is_traced_ && !is_one_segment()) {
        on_device += run_parts() ? 1 : 0;
      } else if (is_traced_ && try_to_replay(parts_.front(), left)) {
        on_device += left;
        if (fences_) fence();
        break;
      } else {
        trace();
      }
    }
    log_.add_steps(steps, on_device);
  }

 private:
  /// Calls that follow each other, and their segment unless they run as they are.
  struct Part {
    std::size_t begin;
    std::size_t end;
    Segment* segment;
  };

  /// As the file that recorded the graph sees it, whose null stream may be the per-thread one.
  Queue default_queue() const { return {device_space, default_queue_, nullptr}; }

  Queue queue() const {
    if (place_.instance == nullptr) return default_queue();
    return {device_space, place_.queue, place_.instance.get()};
  }

  bool is_one_segment() const { return parts_.size() == 1 && parts_.front().segment != nullptr; }

  void order(const Queue& earlier, const Queue& later) {
    if (earlier.id == later.id) return;
    backend(Side::device).record(order_, earlier);
    backend(Side::device).order_after(order_, later);
  }

  /// A call that names no instance runs on the default one, which has to keep in step with ours.
  void run_calls(std::size_t begin, std::size_t end, bool traces = false) {
    for (std::size_t number = begin; number < end; ++number) {
      RecordedCall& call = calls_[number];
      if (place_.instance != nullptr) order(queue(), default_queue());
      traces ? call.run_traced() : call.run();
      if (place_.instance != nullptr) order(default_queue(), queue());
    }
  }

  bool try_to_replay(const Part& part, std::int64_t repeats) {
    try {
      return part.segment->try_to_run(repeats, queue());
    } catch (const OutOfMemory&) {
      too_little_room_ = pool(Side::device).room();  // each further try would move data in vain
      return false;
    }
  }

  /// Returns whether the device replayed any.
  bool run_parts() {
    bool has_replayed = false;
    for (const Part& part : parts_) {
      if (part.segment != nullptr && is_traced_) is_traced_ = try_to_replay(part, 1);
      if (part.segment != nullptr && is_traced_) {
        has_replayed = true;
      } else {
        run_calls(part.begin, part.end);
      }
    }
    return has_replayed;
  }

  void trace() {
    is_traced_ = false;
    parts_.clear();
    run_calls(0, calls_.size(), true);
    find_obstacles();
    divide();
    describe_calls();
    mismatch_ = current_mismatch();
    is_traced_ = true;
  }

  void find_obstacles() {
    bool is_whole = true;
    fences_ = false;
    for (RecordedCall& call : calls_) {
      CallTrace& trace = call.trace;
      const bool is_fence = call.label().view() == "fence" && !call.label().is_workunit();
      fences_ |= trace.fences;
      if (trace.obstacle == nullptr && !is_fence) {
        if (trace.kernels.empty()) {
          trace.obstacle =
              call.label().is_workunit() ? "Kokkos launches it" : "it starts no kernel of Wherry's";
        } else if (trace.queue != queue().id && trace.queue != default_queue().id) {
          trace.obstacle = "it names another instance than the graph";
        }
      }
      is_whole &= trace.obstacle == nullptr;
    }
    for (RecordedCall& call : calls_) {
      if (!is_whole && call.trace.fences && call.trace.obstacle == nullptr)
        call.trace.obstacle = "it waits for calls outside the graph";
    }
  }

  void divide() {
    std::size_t segments = 0;
    for (std::size_t begin = 0, end = 0; begin < calls_.size(); begin = end) {
      std::vector<const RecordedCall*> members;
      for (; end < calls_.size() && calls_[end].trace.obstacle == nullptr; ++end)
        members.push_back(&calls_[end]);
      // Between other calls, a graph of one would only be slower.
      if (members.size() < std::min<std::size_t>(2, calls_.size())) {
        parts_.push_back({begin, end = begin + 1, nullptr});
        continue;
      }
      if (segments == segments_.size()) segments_.emplace_back();
      segments_[segments].assign(std::move(members));
      parts_.push_back({begin, end, &segments_[segments++]});
    }
    segments_.resize(segments);
  }

  void describe_calls() const {
    std::vector<ReplayedCall> described;
    described.reserve(calls_.size());
    for (const RecordedCall& call : calls_) {
      const Label& label = call.label();
      const char* const obstacle = call.trace.obstacle;
      described.push_back({{label.text(), label.describe(), label.site().text()},
                           obstacle != nullptr ? obstacle : ""});
    }
    log_.set_calls(std::move(described));
  }

  const GraphPlace place_;
  const KeptLabel name_;
  const KeptLabel user_;
  const ReplayEntry log_;

  std::mutex mutex_;
  std::deque<RecordedCall> calls_;
  RecordedViews views_;
  std::uintptr_t default_queue_ = 0;
  bool has_run_ = false;  // since it was recorded
  std::int64_t too_little_room_ = 0;
  Event order_ = nullptr;

  // What the last trace has shown.
  bool is_traced_ = false;
  bool fences_ = false;
  Mismatch mismatch_{};
  std::vector<Part> parts_;
  std::deque<Segment> segments_;  // kept over an update, since their graphs can be updated too
};

}  // namespace detail

Graph::Graph(detail::GraphPlace place, const Label& label)
    : step_(std::make_unique<detail::RecordedStep>(std::move(place), label)) {}

Graph::Graph(Graph&& other) noexcept = default;
Graph& Graph::operator=(Graph&& other) noexcept = default;
Graph::~Graph() = default;

detail::RecordedStep& Graph::step() const {
  if (step_ == nullptr) throw Error("this Graph was moved from.");
  return *step_;
}

void Graph::record(const std::function<void()>& body, std::uintptr_t (*default_queue)()) {
  step().record(body, default_queue);
}

void Graph::run(std::int64_t steps) const { step().run(steps); }

}  // namespace wherry
