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

/// The first argument of a Resident. You pass any source, and it converts.
///
/// It also records the call site.
/// @ingroup parameters
/// @see Resident, for an example.
struct ResidentArgument : detail::ResidentSource {
  /// Converts from any source.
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

  /// @cond
  CallSite site;
  /// @endcond
};

/// Tracks your own Views, vectors and pointers as if they were Arrays, until release().
///
/// The data can then stay on the device between launches. Every View or pointer into the same
/// memory is tracked too. Until the release, the memory itself may be out of date. So use it only
/// through Wherry's launches, get(), host_read() and host_write(), and do not resize or free it.
/// @ingroup tracked
/// @par Example
/// @snippet core_test.cpp Scale
/// @snippet core_test.cpp Resident
class Resident {
 public:
  /// Starts to track the given sources.
  /// @param first,rest The sources. Pass a pointer as `inout(pointer, n)`. Arrays, DualViews, and
  ///   pinned or managed memory need no tracking, and are left as they are.
  /// @throws AccessError if a source lies only partly within the memory of another Resident.
  /// @throws ShapeError if a source's own elements overlap.
  template <class... Rest>
  explicit Resident(const ResidentArgument& first, Rest&&... rest)
      : site_(first.site), kept_{first, ResidentArgument(std::forward<Rest>(rest))...} {
    keep();
  }

  /// Takes over the sources that `other` tracks.
  Resident(Resident&& other) noexcept;
  /// @cond
  Resident& operator=(Resident&&) = delete;
  /// @endcond

  /// Calls release(). If that fails, it prints the message and aborts.
  ~Resident();

  /// Brings the sources' own memory up to date, and stops tracking it.
  ///
  /// If this throws for a source, that source stays tracked, so no data is lost.
  /// @param site The call site. Leave it out.
  /// @throws AccessError if a HostGuard holds some of the data, or another Resident still tracks a
  ///   part of it.
  void release(CallSite site = CallSite::here());

  /// Brings all the sources up to date on a space, as Array::prefetch() does.
  /// @param where A `Space` or a Kokkos execution space instance.
  /// @param site The call site. Leave it out.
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
