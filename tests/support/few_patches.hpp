#pragma once

#include "tracking/replicas.hpp"

/// For its scope, an array's patches are simplified as soon as there are more than so many.
class FewPatches {
 public:
  explicit FewPatches(std::size_t most)
      : usual_(std::exchange(wherry::detail::Replicas::most_patches, most)) {}
  ~FewPatches() { wherry::detail::Replicas::most_patches = usual_; }
  FewPatches(const FewPatches&) = delete;
  FewPatches& operator=(const FewPatches&) = delete;

 private:
  std::size_t usual_;
};
