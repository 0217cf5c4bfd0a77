#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <wherry/diagnostics/mismatch.hpp>
#include <wherry/memory/detail/stated_uses.hpp>
#include <wherry/space/detail/recording.hpp>

#include "device/runtime.hpp"
#include "tracking/call_trace.hpp"
#include "tracking/sources/recorded_views.hpp"

namespace wherry::detail {

/// A label with a text of its own.
class KeptLabel {
 public:
  explicit KeptLabel(const Label& given)
      : text_(given.view()),
        label_(given.is_workunit() ? Label(text_, given.site().file, given.site().line)
                                   : Label::of_call(text_.c_str(), given.site())) {}
  KeptLabel(const KeptLabel&) = delete;
  KeptLabel& operator=(const KeptLabel&) = delete;

  const Label& get() const { return label_; }

 private:
  std::string text_;
  Label label_;
};

/// One call in the body of a `Graph`, with the settings that held for it.
class RecordedCall {
 public:
  struct Destroy {
    Replay replay;
    void operator()(void* closure) const { replay(closure, nullptr); }
  };
  using Closure = std::unique_ptr<void, Destroy>;

  RecordedCall(const Label& label, Closure closure);

  const Label& label() const { return label_.get(); }

  /// As if it were made now.
  void run() const;

  /// The same, and `trace` then says what it did.
  void run_traced();

  CallTrace trace;

 private:
  KeptLabel label_;
  Closure closure_;
  SpaceChoice space_;
  std::optional<Mismatch> mismatch_;
  std::optional<std::vector<StatedUses::Use>> stated_uses_;
};

struct Recording {
  std::deque<RecordedCall> calls;
  RecordedViews views;
};

/// Runs the body, and returns its calls. Those that name no space get `where`, if there is one.
Recording record_calls(const Label& graph, std::optional<Space> where, bool watches_kokkos,
                       const std::function<void()>& body);

}  // namespace wherry::detail
