#pragma once

#include <vector>
#include <wherry/memory/detail/source.hpp>

namespace wherry::detail {

/// The compiled part of an `AccessScope`.
struct StatedUses {
  struct Use {
    SourceRef source;
    bool writes;
  };

  explicit StatedUses(std::vector<Use> given);
  ~StatedUses();
  StatedUses(const StatedUses&) = delete;
  StatedUses& operator=(const StatedUses&) = delete;

  const std::vector<Use> uses;
  const StatedUses* const outer;
};

}  // namespace wherry::detail
