#include "tracking/sources/recorded_views.hpp"

#include <algorithm>

#include "tracking/host_access.hpp"

namespace wherry::detail {

RecordedViews::Entry* RecordedViews::find(const ViewAllocation& view) {
  const auto found = std::find_if(entries_.begin(), entries_.end(),
                                  [&](const Entry& entry) { return entry.view.get() == &view; });
  return found != entries_.end() ? &*found : nullptr;
}

void RecordedViews::note(Source& source, const Demand& demand) {
  ViewAllocation* const view = current != nullptr ? source.allocation() : nullptr;
  if (view == nullptr) return;
  Entry* entry = current->find(*view);
  if (entry == nullptr)
    entry = &current->entries_.emplace_back(Entry{share_or_empty(view, 0, 0), view->replacements});
  entry->is_written |= demand.access != Access::in;
}

void RecordedViews::note_indexed_on_host(const ViewAllocation& view) {
  Entry* const entry = current != nullptr ? current->find(view) : nullptr;
  if (entry != nullptr) entry->was_indexed |= entry->is_closed;
}

void RecordedViews::close_to_host() {
  for (Entry& entry : entries_) {
    ViewAllocation& view = *entry.view->allocation();
    if (!entry.is_written || view.is_pinned() || std::exchange(entry.is_closed, true)) continue;
    for (Address& start : view.host_starts) set_host_start(start, nullptr);  // until it asks
  }
}

void RecordedViews::require_none_indexed(const Label& graph) const {
  for (const Entry& entry : entries_) {
    if (!entry.was_indexed) continue;
    throw Error("the body of " + graph.describe() + " indexes " + entry.view->name() +
                " on the host, after a call that may write it and has not run yet. Let a kernel "
                "use the value, or use it before the Graph or between its runs.");
  }
}

void RecordedViews::require_none_replaced(const Label& graph) const {
  for (const Entry& entry : entries_) {
    if (entry.view->allocation()->replacements == entry.replacements) continue;
    throw Error(graph.describe() + " holds " + entry.view->name() +
                " as it was before a resize or realloc gave that View new memory. Call update() to "
                "record it again.");
  }
}

}  // namespace wherry::detail
