#pragma once

#include <memory>
#include <string>
#include <wherry/diagnostics/label.hpp>
#include <wherry/space/space.hpp>

namespace wherry::detail {

/// Why other sides are stale, as in "written on the host at solver.cpp:88".
struct Writer {
  std::string reason;
  std::size_t id;  // a hash of the reason
  bool is_eviction;
};
using WriterRef = std::shared_ptr<const Writer>;

WriterRef make_writer(std::string reason, bool is_eviction = false);

/// That of a call. The reference lasts until the thread asks again.
const WriterRef& writer_for(const Label& user, Space space);

}  // namespace wherry::detail
