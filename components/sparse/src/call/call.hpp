#pragma once

#include <functional>
#include <initializer_list>
#include <wherry/sparse/detail/engine.hpp>

#include "launch/component.hpp"

namespace wherry::detail::sparse {

/// The threads that work on the host may use, in a call on that space.
int host_threads_for(Space space);

/// Long calls pass through this between their parts, on any of their threads. It calls the function
/// that was set, if any, which may throw to end the call.
void allow_interruption();
void set_interruption(void (*check)());

/// A call of the solver, once it has its queue.
struct Call {
  Workunit workunit;
  Queue queue;

  const Label& label() const { return workunit.label; }
  Side side() const { return side_of(queue.space); }

  /// The most memory that Wherry may hold on this side.
  std::int64_t room() const { return pool(side()).room(); }

  int host_threads() const { return host_threads_for(queue.space); }

  ScopedBuffer buffer(const char* name, std::int64_t bytes) const;

  // The solver's own lists cross the link in these, which the ledger hears of.
  void upload(const char* name, std::byte* to, const void* from, std::int64_t bytes) const;
  void download(const char* name, void* to, const std::byte* from, std::int64_t bytes) const;
};

bool is_automatic(const Place& place);

/// Chooses the space as a launch on `arguments` would, and calls `body` there.
/// The method that `choose` gives for that space may move the call: KLU runs on the host, and cuDSS
/// on the device. `own_bytes` then gives what it needs besides its arguments, if that is known.
void run_call(const Workunit& workunit, const Place& place,
              std::initializer_list<const Argument*> arguments, const KernelFacts& facts,
              const Options& options, const std::function<Method(Space)>& choose,
              const std::function<std::optional<std::int64_t>()>& own_bytes,
              const std::function<void(const Call&)>& body);

}  // namespace wherry::detail::sparse
