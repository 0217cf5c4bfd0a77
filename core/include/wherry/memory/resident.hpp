#pragma once

#include <memory>
#include <vector>
#include <wherry/memory/accessors.hpp>
#include <wherry/memory/detail/prefetch.hpp>

namespace wherry {
namespace detail {

class Storage;

/// Any source, together with the place of the call that it is passed to.
struct SitedSource {
  template <class From, std::enable_if_t<!std::is_same_v<std::decay_t<From>, SitedSource>, int> = 0>
  SitedSource(From&& from, Site at = Site::here())
      : site(at) {  // NOLINT(bugprone-forwarding-reference-overload)
    const auto accessor = wherry::in(std::forward<From>(from));
    source = TraitsOf<decltype(accessor)>::open(accessor);
  }

  SourceRef source;
  Site site;
};

}  // namespace detail

/// Tracks an existing code's Views, vectors and pointers as if they were Arrays, up to `release`.
/// Until then their memory may be out of date: reach it only through launches, `get`, `host_read`
/// and `host_write`, and do not resize or free it.
class Resident {
 public:
  template <class... Rest>
  explicit Resident(const detail::SitedSource& first, Rest&&... rest) : site_(first.site) {
    keep({first.source, detail::SitedSource(std::forward<Rest>(rest)).source...});
  }

  Resident(Resident&&) = default;
  Resident& operator=(Resident&&) = delete;

  /// Releases, and prints and aborts if that fails.
  ~Resident();

  /// Brings the sources' own memory up to date and stops tracking it. A source for which that
  /// throws stays tracked, so nothing is lost.
  void release(detail::Site site = detail::Site::here());

  /// Makes all of the sources current on a `Space` or an execution space instance.
  template <class Where>
  void prefetch(const Where& where, detail::Site site = detail::Site::here()) const {
    for (const Kept& kept : kept_) detail::prefetch_to(where, *kept.source, site);
  }

 private:
  struct Kept {
    detail::SourceRef source;
    std::shared_ptr<detail::Storage> storage;  // null if the source needs no tracking
  };

  void keep(std::initializer_list<detail::SourceRef> sources);
  void release_for(const detail::Label& user);

  detail::Site site_;
  std::vector<Kept> kept_;
};

}  // namespace wherry
