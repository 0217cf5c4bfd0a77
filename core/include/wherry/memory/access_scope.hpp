#pragma once

#include <wherry/memory/detail/source_traits.hpp>
#include <wherry/memory/detail/stated_uses.hpp>

namespace wherry {

/// Limits this thread's launches to the given data, until the end of the scope.
///
/// A launch normally moves all the data that its functor holds. Use this class when one functor
/// serves several kernels, and each needs only some of its data. A kernel must not index data that
/// is left out. For an accessor, `Space::emulated` throws AccessError, and other spaces crash. A
/// kokkos::View that is left out is fetched by a kernel on the host or on `emulated`, but ends one
/// on a GPU with an error.
/// @ingroup launches
/// @par Example
/// @snippet core_test.cpp AccessScope
class AccessScope {
 public:
  /// Names the data that launches may use.
  /// @param sources The sources. One that is passed through in(), or has const elements, is only
  ///   read.
  template <class... Sources>
  explicit AccessScope(const Sources&... sources)
      : uses_({{detail::RequiredSource<Sources>::open(sources),
                !detail::RequiredSource<Sources>::is_read_only}...}) {}

 private:
  detail::StatedUses uses_;
};

}  // namespace wherry
