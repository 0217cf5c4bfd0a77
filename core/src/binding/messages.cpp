#include "binding/messages.hpp"

#include <wherry/diagnostics/error.hpp>
#include <wherry/diagnostics/mismatch.hpp>

#include "base/settings.hpp"
#include "base/text.hpp"
#include "binding/warnings.hpp"
#include "device/backend.hpp"
#include "tracking/location.hpp"
#include "tracking/sources/demand_text.hpp"
#include "tracking/sources/view_allocation.hpp"

namespace wherry::detail {
namespace {

std::string problem(const Use& use) {
  const Region& region = use.region;
  if (use.obstacle == Obstacle::location)
    return "lives in " + memory_space_name(side_holding(region.memory));
  if (use.obstacle == Obstacle::layout) {
    return "has the shape " + region.shape() + " with strides " +
           tuple_text(region.strides, region.rank) + ", which is not " +
           layout_name(use.demand().order);
  }
  return "is not aligned to the " + std::to_string(use.demand().alignment) +
         " bytes that its type needs";
}

/// The data's label, if that could be the name of its variable.
std::string variable_name(const std::string& label) {
  const bool plausible =
      !label.empty() && (label[0] < '0' || label[0] > '9') &&
      label.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789") ==
          std::string::npos;
  return plausible ? label : "data";
}

std::vector<Cure> cures(const Workunit& workunit, Space space, const Use& use) {
  const std::string variable = variable_name(use.slot->source->label());
  const std::string array = variable == "a" ? "b" : "a";
  const std::string declaration = "wherry::Array" + type_arguments(use.demand()) + " " + array +
                                  "(" + in_quotes(variable) + ", " + variable + ");   // " + array +
                                  ".get() brings it back";
  if (use.obstacle == Obstacle::alignment) return {{"keep an aligned copy", declaration}};
  if (use.obstacle == Obstacle::layout) {
    return {{"keep it in that layout", declaration},
            {"take it as it lies", "state no layout, or the one that it has"}};
  }

  std::vector<Cure> found{
      {side_of(space) == Side::host ? "let Wherry track it" : "keep it on the device",
       declaration}};
  const Space home = space_that_owns(use.region.memory);
  if (is_built_in(home)) {
    found.push_back({"run where it lives", std::string("wherry::") + workunit.function +
                                               "(wherry::Space::" + space_name(home) + ", ...)"});
  }
  return found;
}

std::string key_of(const Label& user, Space space, const std::string& data) {
  return user.site().text() + space_name(space) + without_numbers(user.text() + data);
}

/// Does what the current `Mismatch` says about a copy.
void report_copy(Warning warning, Space space) {
  const std::string allow = "wherry::set_mismatch(wherry::Mismatch::copy)";
  if (current_mismatch() == Mismatch::error) {
    warning.cures.push_back({"allow the copy", allow});
    throw MismatchError(warning.facts +
                        ",\nand copies are off (Mismatch::error). Any of these fixes it:" +
                        cure_table(warning.cures));
  }
  warning.cures.push_back({"accept the copy", allow});
  warn(warning, space);
}

}  // namespace

std::string describe(const Use& use) {
  return describe(*use.slot->source, use.demand(), use.region.bytes());
}

std::string reason_for_copy(const Use& use, Space space) {
  if (use.obstacle == Obstacle::none) return "an output of the map overlaps it";
  if (use.obstacle != Obstacle::location) return "it " + problem(use);
  if (use.slot->stays_home) {
    return std::string("the map's data does not fit on ") + space_name(space) +
           ", so it streams from the host";
  }
  if (use.is_tracked)
    return "emulated copies a DualView for each launch, where a device would go by its flags";
  return "it is borrowed and " + problem(use) + ", out of reach of " + space_name(space);
}

void report_mismatch(const Workunit& workunit, Space space, const Use& use) {
  if (current_mismatch() == Mismatch::copy) return;
  const Source& source = *use.slot->source;
  const bool would_be_there = use.obstacle == Obstacle::location && source.is_in_default_space();
  report_copy({would_be_there ? Warning::Kind::copy_of_default_view : Warning::Kind::copy,
               key_of(workunit.label, space, source.name()),
               workunit.label.describe() + " runs on " + space_name(space) + ", but " +
                   describe(use) + " " + problem(use),
               "so each launch copies it (Mismatch::warn).", cures(workunit, space, use),
               use.region.bytes()},
              space);
}

void report_moved_view(const Label& user, Space space, Source& source, const Demand& demand) {
  if (current_mismatch() == Mismatch::copy) return;
  const ViewAllocation& view = *source.allocation();
  if (view.is_pinned() || view.belongs_on(side_of(space))) return;
  const std::int64_t bytes = bytes_to_move(source, side_of(space));
  if (bytes == 0) return;
  const Side home = side_holding(view.kind.memory);
  const std::string place = user.is_workunit() ? " runs on " + std::string(space_name(space)) : "";
  report_copy({Warning::Kind::copy,
               key_of(user, space, source.name()),
               user.describe() + place + (user.is_workunit() ? ", but " : " needs data, but ") +
                   describe(source, demand, source.shape().bytes()) + " lives in " +
                   memory_space_name(home),
               "so it moves (Mismatch::warn).",
               {home == Side::host
                    ? Cure{"keep it on the device", "leave the memory space out of its type"}
                    : Cure{"copy it yourself", "create_mirror_view_and_copy(HostSpace{}, view)"},
                {"say that it is not used", "wherry::AccessScope only(other, views);"}},
               bytes},
              space);
}

void report_raw_views(const Label& user, const std::vector<KokkosAllocation>& views) {
  if (mismatch_has_a_scope() && current_mismatch() == Mismatch::copy) return;
  std::vector<std::string> labels;
  std::int64_t bytes = 0;
  for (const KokkosAllocation& view : views) {
    labels.push_back(in_quotes(view.label));
    bytes += view.bytes;
  }
  const std::string names = listed(labels, "and");
  const Warning warning{
      Warning::Kind::raw_view,
      key_of(user, Space::emulated, names),
      user.describe() + " holds the raw View" + (views.size() > 1 ? "s " : " ") + names +
          " beside data that Wherry moves",
      "and a device can use a raw View only if it is in the device's memory.",
      {{"let Wherry move it", "hold it as a wherry::kokkos::View, or as In, InOut or Overwrite"},
       {"if a GPU build keeps it there",
        "wherry::MismatchScope fine(wherry::Mismatch::copy);   // as for a random pool"}},
      bytes};
  if (current_mismatch() != Mismatch::error) return warn(warning, Space::emulated);
  throw MismatchError(warning.facts + ",\n" + warning.consequence +
                      " Under Mismatch::error, any of these fixes it:" + cure_table(warning.cures));
}

void throw_conversions_conflict(const Workunit& workunit, const Use& converted, const Use& other) {
  const std::string clash =
      &converted == &other ? "its own elements overlap" : "it overlaps " + describe(other);
  throw Error(workunit.label.describe() + " needs a rearranged copy of " + describe(converted) +
              ", but " + clash +
              " and the memory is written, so the copy would not see the writes. State the layout "
              "that the data has, or none, or pass a separate copy.");
}

void throw_outputs_overlap(const Workunit& workunit, const Use& a, const Use& b) {
  throw Error(workunit.label.describe() +
              (&a == &b ? " has an output whose own elements overlap: " + describe(a)
                        : " has two outputs that overlap: " + describe(a) + " and " + describe(b)) +
              ". Give each result memory of its own.");
}

}  // namespace wherry::detail
