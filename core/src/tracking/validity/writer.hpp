#pragma once

#include <memory>
#include <string>
#include <vector>
#include <wherry/diagnostics/label.hpp>
#include <wherry/space/space.hpp>

namespace wherry::detail {

/// Why other sides are stale, as in "written on the host at solver.cpp:88".
struct Writer {
  std::string reason;
  bool is_eviction = false;
};
using WriterRef = std::shared_ptr<const Writer>;

/// The last few writers of one array, so that a loop builds no text.
class RecentWriters {
 public:
  const WriterRef& of(const Label& user, Space space);

 private:
  struct Entry {
    std::string label;
    std::string file;  // a copy, since the caller's library may be unloaded
    int line = 0;
    Space space = Space::serial;
    WriterRef writer;
  };
  std::vector<Entry> entries_;
};

}  // namespace wherry::detail
