#pragma once

#include <memory>
#include <vector>
#include <wherry/memory/accessors.hpp>
#include <wherry/memory/detail/prefetch.hpp>

namespace wherry {
namespace detail {

class Storage;

/// A source that a Resident is given.
struct ResidentSource {
  SourceRef source;
  std::shared_ptr<Storage> storage{};  // null if the source needs no tracking

  // For a vector, so that `emulated` can tell whether it was resized.
  const void* container = nullptr;
  SourceRef (*reopen)(const void* container) = nullptr;
};

}  // namespace detail

/// Made implicitly from any source, it also picks up the call site.
struct ResidentArgument : detail::ResidentSource {
  template <class From,
            std::enable_if_t<!std::is_same_v<std::decay_t<From>, ResidentArgument>, int> = 0>
  // NOLINTNEXTLINE(bugprone-forwarding-reference-overload)
  ResidentArgument(From&& from, CallSite at = CallSite::here()) : site(at) {
    if constexpr (detail::RequiredSource<From>::is_container) {
      container = &from;
      reopen = [](const void* object) {
        return detail::TraitsOf<From>::open(*static_cast<const std::decay_t<From>*>(object));
      };
    }
    const auto accessor = wherry::in(std::forward<From>(from));
    source = detail::TraitsOf<decltype(accessor)>::open(accessor);
  }

  CallSite site;
};

/// Tracks an existing code's Views, vectors and pointers as if they were Arrays, up to `release`.
/// Until then their memory may be out of date: reach it only through launches, `get`, `host_read`
/// and `host_write`, and do not resize or free it.
class Resident {
 public:
  template <class... Rest>
  explicit Resident(const ResidentArgument& first, Rest&&... rest)
      : site_(first.site), kept_{first, ResidentArgument(std::forward<Rest>(rest))...} {
    keep();
  }

  Resident(Resident&& other) noexcept;
  Resident& operator=(Resident&&) = delete;

  /// Releases, and prints and aborts if that fails.
  ~Resident();

  /// Brings the sources' own memory up to date and stops tracking it. A source for which that
  /// throws stays tracked, so nothing is lost.
  void release(CallSite site = CallSite::here());

  /// Makes all of the sources current on a `Space` or an execution space instance.
  template <class Where>
  void prefetch(const Where& where, CallSite site = CallSite::here()) const {
    for (const detail::ResidentSource& kept : kept_) detail::prefetch_to(where, *kept.source, site);
  }

 private:
  void keep();
  void forget_resized(const Label& user);
  void release_for(const Label& user);

  CallSite site_;
  std::vector<detail::ResidentSource> kept_;
};

}  // namespace wherry
