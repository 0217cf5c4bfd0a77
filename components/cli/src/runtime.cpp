#include "runtime.hpp"

#include <wherry/config.hpp>
#include <wherry/diagnostics/error.hpp>
#include <wherry/diagnostics/mismatch.hpp>
#include <wherry/space/detail/space_list.hpp>

#include "device/runtime.hpp"
#include "info/facts.hpp"

namespace wherry::cli {

Runtime::Runtime() {
  if constexpr (detail::has_device) {
    const std::optional<Advice> trouble = advice_on(detail::survey_devices());
    if (trouble && trouble->is_fatal) {
      throw SpaceError("this build needs a GPU, whichever space is asked for, but " +
                       trouble->finding + ' ' + trouble->cure);
    }
  }
  char program[] = "wherry";
  char quiet[] = "--kokkos-disable-warnings";
  char* arguments[] = {program, quiet, nullptr};
  int count = 2;
  detail::start_kokkos(count, arguments);
  set_mismatch(Mismatch::copy);  // the files' data is on the host, whatever the environment says
}

Runtime::~Runtime() { detail::end_kokkos(); }

}  // namespace wherry::cli
