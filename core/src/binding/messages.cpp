#include "binding/messages.hpp"

#include <cstdio>
#include <map>
#include <mutex>
#include <wherry/diagnostics/error.hpp>
#include <wherry/diagnostics/mismatch.hpp>

#include "base/text.hpp"
#include "device/backend.hpp"
#include "tracking/sources/demand_text.hpp"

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

/// Counts a warning, and returns its number if it is the 1st, 10th, 100th and so on, or else 0.
std::int64_t thinned_count(const std::string& key) {
  static std::mutex mutex;
  static auto* const counts = new std::map<std::string, std::int64_t>;
  const std::lock_guard lock(mutex);
  constexpr std::size_t most_keys = 4096;
  const bool has_room = counts->size() < most_keys || counts->count(key) > 0;
  const std::int64_t count = ++(*counts)[has_room ? key : "all others"];
  std::int64_t power = 1;
  while (power < count) power *= 10;
  return power == count ? count : 0;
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
  const Mismatch choice = current_mismatch();
  if (choice == Mismatch::copy) return;

  const std::string subject = workunit.label.describe() + " runs on " + space_name(space);
  const std::string facts = subject + ", but " + describe(use) + " " + problem(use) + ",\n";
  const std::string allow = "wherry::set_mismatch(wherry::Mismatch::copy)";
  std::vector<Cure> options = cures(workunit, space, use);
  if (choice == Mismatch::error) {
    options.push_back({"allow the copy", allow});
    throw MismatchError(facts + "and copies are off (Mismatch::error). Any of these fixes it:" +
                        cure_table(options));
  }

  const std::int64_t count =
      thinned_count(workunit.label.site().text() + space_name(space) +
                    without_numbers(workunit.label.text() + use.slot->source->name()));
  if (count == 0) return;
  options.push_back({"accept the copy", allow});
  const std::string advice =
      count == 1 ? "so each launch copies it (Mismatch::warn). Any of these ends this warning:" +
                       cure_table(options)
                 : "and has now been copied for " + std::to_string(count) + " launches.";
  std::fprintf(stderr, "wherry: warning: %s%s\n", facts.c_str(), advice.c_str());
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
