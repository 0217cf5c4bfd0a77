#pragma once

// The launches that could not follow a default space that the user chose.

#include <vector>
#include <wherry/space/space.hpp>

#include "transfer/ledger.hpp"

namespace wherry::detail {

struct Unfollowed {
  Name workunit;
  Space asked;
  Space space;
  std::string reason;
};

/// Does nothing if the default is that space, is automatic, or is only what was configured.
void note_unfollowed(const Label& label, Space space, const char* reason);

std::vector<Unfollowed> unfollowed_now();
void clear_unfollowed();

}  // namespace wherry::detail
