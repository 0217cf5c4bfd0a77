#pragma once

// Decisions in words.

#include <wherry/diagnostics/explanation.hpp>

#include "placement/decision.hpp"

namespace wherry::detail {

std::vector<Prediction> predictions_of(const Forecast& forecast, const Tolls& tolls);

Explanation explanation_of(std::string workunit, const Decision& decision);

}  // namespace wherry::detail
