#include "tracking/validity/writer.hpp"

#include <wherry/space/detail/queue.hpp>

#include "base/call_site_cache.hpp"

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

WriterRef make_writer(std::string reason, bool is_eviction) {
  const std::size_t id = std::hash<std::string>{}(reason) | 1U;  // 0 stands for none
  return std::make_shared<const Writer>(Writer{std::move(reason), id, is_eviction});
}

const WriterRef& writer_for(const Label& user, Space space) {
  WriterRef& writer = CallSiteCache<WriterRef>::at(user, static_cast<std::uint64_t>(space));
  if (writer == nullptr) writer = make_writer(reason_for(user, space));
  return writer;
}

}  // namespace wherry::detail
