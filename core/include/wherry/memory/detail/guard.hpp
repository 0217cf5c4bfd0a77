#pragma once

#include <memory>
#include <wherry/memory/detail/source.hpp>

namespace wherry::detail {

/// The compiled part of a `HostGuard`: keeps a source's elements current on the host.
class Guard {
 public:
  Guard(SourceRef source, bool writes, std::size_t alignment, CallSite site);
  Guard(Guard&& other) noexcept;
  Guard& operator=(Guard&& other) noexcept;
  ~Guard();

  /// Call before `release`.
  const Region& region() const;

  void release();

  [[noreturn]] void refuse_index(const std::int64_t* index) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace wherry::detail
