#pragma once

namespace wherry::detail {

// The largest backward error of a solved system, unless the options say otherwise.
inline constexpr double default_tolerance = 1e-12;
inline constexpr double default_float_tolerance = 1e-5;

}  // namespace wherry::detail
