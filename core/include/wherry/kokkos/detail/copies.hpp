#pragma once

// The compiled part of `wherry::kokkos::deep_copy`. Without an instance, each call waits for all
// work before and after, as Kokkos's does.

#include <memory>
#include <wherry/memory/detail/source.hpp>

namespace wherry::detail {

void copy_view(Source& to, Source& from, const Queue* instance, CallSite site);

/// Gives each element the bytes of `value`.
void fill_view(Source& to, const void* value, const Queue* instance, CallSite site);

/// Keeps a View's elements current in its own memory space, for a function of Kokkos's.
class LentView {
 public:
  LentView(SourceRef source, bool writes, const Queue* instance, const char* function,
           CallSite site);
  ~LentView();
  LentView(const LentView&) = delete;
  LentView& operator=(const LentView&) = delete;

  void* data() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace wherry::detail
