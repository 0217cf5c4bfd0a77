// Which space a launch runs on.

#include "placement/placement.hpp"

#include <wherry/launch/detail/launch.hpp>

#include "base/text.hpp"
#include "device/backend.hpp"
#include "device/runtime.hpp"

namespace wherry::detail {
namespace {

std::string raw_view_cures(const Workunit& workunit, bool on_device) {
  // `explain` takes no space, and stands for a launch.
  const std::string function = workunit.function;
  return " Any of these fixes it:" +
         cure_table(
             {{"let Wherry move it", "hold the View as wherry::In, InOut or Overwrite"},
              {"fix the space",
               "wherry::" + (function == "explain" ? "parallel_for" : function) + "(Kokkos::" +
                   (on_device ? device_names.space : "DefaultHostExecutionSpace") + "{}, ...)"}});
}

}  // namespace

Space Launch::place(const Space* where, RawViews raw_views, const KernelFacts& facts) {
  if (space_) return *space_;
  const bool is_named = where != nullptr && *where != Space::automatic;
  if (is_named && !is_built_in(*where)) require_built_in(*where, label().describe().c_str());
  if (!is_named && slots_.slot_count == 0) return space_.emplace(kokkos_default_space());

  const Space asked = where != nullptr ? *where : default_space();
  const bool has_raw_views = raw_views.on_host || raw_views.on_device;
  if (has_raw_views) require_raw_views_fit(asked, is_named, raw_views);
  if (has_raw_views || slots_.slot_count == 0) return space_.emplace(asked);
  return space_.emplace(Placement::place({label(), slots_, facts}, asked, placement_));
}

Explanation Launch::explain(RawViews raw_views, const KernelFacts& facts) const {
  if (slots_.slot_count == 0) {
    return {label().describe(),
            kokkos_default_space(),
            "its functor has no accessors, so it runs where Kokkos would run it",
            {}};
  }
  if (raw_views.on_host || raw_views.on_device)
    require_raw_views_fit(Space::automatic, false, raw_views);
  return Placement::preview({label(), slots_, facts});
}

void Launch::require_raw_views_fit(Space space, bool is_named, RawViews raw_views) const {
  const Side side = side_of(space);
  const bool device_is_lost = raw_views.on_device && side != Side::device;
  // On emulated, a host View would miss the writes that go to the accessors' separate buffers.
  const bool host_is_lost =
      raw_views.on_host && (slots_.slot_count > 0 ? side != Side::host : side == Side::device);
  if (space != Space::automatic && (device_is_lost || host_is_lost)) {
    refuse(std::string("runs on ") + space_name(space) + ", but its functor holds a raw View in " +
           memory_space_name(device_is_lost ? Side::device : Side::host) +
           ",\nand only accessors can be mirrored." + raw_view_cures(workunit_, device_is_lost));
  }
  if (!is_named) {
    refuse(std::string("would run on ") + space_name(space) +
           " or wherever the default space points, but its functor mixes accessors with a raw View "
           "in " +
           memory_space_name(raw_views.on_device ? Side::device : Side::host) +
           ",\nwhich cannot follow it there." + raw_view_cures(workunit_, raw_views.on_device));
  }
}

void Launch::require_no_conflict(Space where, Space fixed, const char* fixed_by) const {
  if (where == fixed || where == Space::automatic) return;
  refuse(std::string("was asked to run on ") + space_name(where) + ", but " + fixed_by +
         " fixes the space as " + space_name(fixed) + ". Drop one of the two, or make them agree.");
}

}  // namespace wherry::detail
