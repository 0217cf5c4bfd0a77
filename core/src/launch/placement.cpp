// Which space a launch runs on.

#include <wherry/launch/detail/launch.hpp>

#include "diagnostics/text.hpp"
#include "space/runtime.hpp"

namespace wherry::detail {
namespace {

std::string raw_view_cures(const Workunit& workunit, bool on_device) {
  return " Any of these fixes it:" +
         cure_table({{"let Wherry move it", "hold the View as wherry::In, InOut or Overwrite"},
                     {"fix the space", std::string("wherry::") + workunit.function + "(Kokkos::" +
                                           (on_device ? "Cuda" : "DefaultHostExecutionSpace") +
                                           "{}, ...)"}});
}

}  // namespace

Space Launch::choose_space(std::optional<Space> where, RawViews raw_views) const {
  const bool is_named = where.has_value() && where != Space::automatic;
  if (is_named && !is_built_in(*where)) require_built_in(*where, label().describe().c_str());
  if (!is_named && !binding_.has_accessors()) return kokkos_default_space();

  Space space = where.has_value() ? *where : default_space();
  if (space == Space::automatic) space = nearest_space();
  if (!raw_views.on_host && !raw_views.on_device) return space;

  const Side side = side_of(space);
  const bool device_is_lost = raw_views.on_device && side != Side::device;
  // On emulated, a host View would miss the writes that go to the accessors' separate buffers.
  const bool host_is_lost =
      raw_views.on_host && (binding_.has_accessors() ? side != Side::host : side == Side::device);
  if (device_is_lost || host_is_lost) {
    refuse(std::string("runs on ") + space_name(space) + ", but its functor holds a raw View in " +
           (device_is_lost ? "CudaSpace" : "HostSpace") + ",\nand only accessors can be mirrored." +
           raw_view_cures(workunit_, device_is_lost));
  }
  if (!is_named) {
    refuse(std::string("would run on ") + space_name(space) +
           " or wherever the default space points, but its functor mixes accessors with a raw View "
           "in " +
           (raw_views.on_device ? "CudaSpace" : "HostSpace") + ",\nwhich cannot follow it there." +
           raw_view_cures(workunit_, raw_views.on_device));
  }
  return space;
}

Space Launch::nearest_space() const {
  const Space fastest = configured_space();
  const Space host = is_built_in(Space::openmp) ? Space::openmp : Space::serial;
  const bool host_is_nearer =
      binding_.bytes_away_from(Side::host) < binding_.bytes_away_from(side_of(fastest));
  return host_is_nearer && is_built_in(host) ? host : fastest;
}

void Launch::require_no_conflict(Space where, Space fixed, const char* fixed_by) const {
  if (where == fixed || where == Space::automatic) return;
  refuse(std::string("was asked to run on ") + space_name(where) + ", but " + fixed_by +
         " fixes the space as " + space_name(fixed) + ". Drop one of the two, or make them agree.");
}

}  // namespace wherry::detail
