#include "launch/graph/recorded_call.hpp"

#include "base/settings.hpp"
#include "binding/selection.hpp"
#include "device/profiler.hpp"
#include "launch/locks.hpp"

namespace wherry::detail {

class Recorder {
 public:
  const Label& graph;
  Recording recording{};
};

namespace {

/// Sets a variable for its scope.
template <class T>
class Override {
 public:
  Override(T& variable, T value) : variable_(variable), outer_(std::exchange(variable, value)) {}
  ~Override() { variable_ = outer_; }
  Override(const Override&) = delete;
  Override& operator=(const Override&) = delete;

 private:
  T& variable_;
  T outer_;
};

void refuse_plain_kokkos(const std::string& what) {
  if (!is_recording()) return;
  throw Error(what + " of plain Kokkos is in the body of " +
              RecorderScope::current->graph.describe() +
              ", which cannot record it. Call it through wherry:: or wherry::kokkos:: instead.");
}

/// Kokkos is watched while any thread records.
class KokkosWatch {
 public:
  KokkosWatch() { change(1); }
  ~KokkosWatch() { change(-1); }
  KokkosWatch(const KokkosWatch&) = delete;
  KokkosWatch& operator=(const KokkosWatch&) = delete;

 private:
  static void change(int by) {
    static int watchers = 0;
    // Kokkos reads its callbacks with no lock, in each launch.
    const AllInstancesLock no_launch;
    if (watchers == 0 || watchers + by == 0)
      watch_kokkos_calls(by > 0 ? refuse_plain_kokkos : nullptr);
    watchers += by;
  }
};

}  // namespace

RecordedCall::RecordedCall(const Label& label, Closure closure)
    : label_(label),
      closure_(std::move(closure)),
      space_{default_space(), default_space_was_chosen()} {
  if (mismatch_has_a_scope()) mismatch_ = current_mismatch();
  if (stated_uses != nullptr) stated_uses_ = stated_uses->uses;
}

void RecordedCall::run() const {
  const Override space(space_in_scope, &space_);
  const Override<const StatedUses*> only_its_own(stated_uses, nullptr);
  std::optional<StatedUses> stated;
  std::optional<MismatchScope> mismatch;
  if (stated_uses_) stated.emplace(*stated_uses_);
  if (mismatch_) mismatch.emplace(*mismatch_);
  closure_.get_deleter().replay(closure_.get(), &label());
}

void RecordedCall::run_traced() {
  trace = {};
  const Override<KernelTrace*> tracing(KernelTrace::current, &trace);
  run();
}

void record_closure(const Label& label, const void* closure, void* (*copy)(const void*),
                    Replay replay) {
  auto& [calls, views] = RecorderScope::current->recording;
  const Override copying(views.is_copying_a_call, true);
  calls.emplace_back(label, RecordedCall::Closure(copy(closure), {replay}));
  views.close_to_host();
}

Recording record_calls(const Label& graph, std::optional<Space> where, bool watches_kokkos,
                       const std::function<void()>& body) {
  require_host_code(graph);
  const SpaceChoice choice{where.value_or(Space{}), true};
  const Override<const SpaceChoice*> space(space_in_scope, where ? &choice : nullptr);
  Recorder recorder{graph};
  // Wherry's own bodies have no plain Kokkos, and must not keep other threads from starting any.
  std::optional<KokkosWatch> watch;
  if (watches_kokkos) watch.emplace();
  const RecorderScope recording(&recorder);
  const Override views(RecordedViews::current, &recorder.recording.views);
  body();
  recorder.recording.views.require_none_indexed(graph);
  return std::move(recorder.recording);
}

}  // namespace wherry::detail
