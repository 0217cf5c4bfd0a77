#include "tracking/validity/writer.hpp"

#include <wherry/space/detail/queue.hpp>

namespace wherry::detail {
namespace {

std::string reason_for(const Label& user, Space space) {
  if (user.is_workunit()) {
    return std::string("written on ") + space_name(space) + " by " + user.describe();
  }
  const std::string place = side_of(space) == Side::host ? "the host" : space_name(space);
  const std::string site = user.site().text();
  return "written on " + place + (site.empty() ? " by " + user.text() : " at " + site);
}

}  // namespace

const WriterRef& RecentWriters::of(const Label& user, Space space) {
  const Site& site = user.site();
  const std::string_view file = site.file != nullptr ? site.file : "";
  for (const Entry& entry : entries_) {
    if (entry.line == site.line && entry.space == space && user.view() == entry.label &&
        entry.file == file) {
      return entry.writer;
    }
  }
  constexpr std::size_t most = 16;
  if (entries_.size() == most) entries_.erase(entries_.begin());
  entries_.push_back({user.text(), std::string(file), site.line, space,
                      std::make_shared<const Writer>(Writer{reason_for(user, space)})});
  return entries_.back().writer;
}

}  // namespace wherry::detail
