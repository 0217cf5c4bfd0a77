#pragma once

#include <wherry/memory/detail/source.hpp>
#include <wherry/space/detail/execution_spaces.hpp>

namespace wherry::detail {

/// Makes a tracked source current there, and leaves any other as it is.
void prefetch_source(Source& source, Space space, CallSite site);
void prefetch_source(Source& source, const Queue& queue, CallSite site);

template <class Where>
void prefetch_to(const Where& where, Source& source, CallSite site) {
  static_assert(is_where<Where>,
                "wherry::prefetch: name a wherry::Space or an execution space instance");
  if constexpr (is_instance<Where>) {
    prefetch_source(source, queue_of(ExecutionTraits<Where>::space, where), site);
  } else {
    prefetch_source(source, where, site);
  }
}

}  // namespace wherry::detail
