#pragma once

#include <wherry/memory/detail/source_traits.hpp>
#include <wherry/memory/detail/stated_uses.hpp>

namespace wherry {

/// While it lives, this thread's launches use only the given sources, and only read those that are
/// given through `in` or have const elements. Whatever else a functor holds is not moved.
class AccessScope {
 public:
  template <class... Sources>
  explicit AccessScope(const Sources&... sources)
      : uses_({{detail::RequiredSource<Sources>::open(sources),
                !detail::RequiredSource<Sources>::is_read_only}...}) {}

 private:
  detail::StatedUses uses_;
};

}  // namespace wherry
