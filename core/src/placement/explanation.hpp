#pragma once

// Decisions in words.

#include <wherry/diagnostics/explanation.hpp>

#include "placement/decision.hpp"

namespace wherry::detail {

std::vector<Prediction> predictions_of(const Forecast& forecast, const Tolls& tolls);

Explanation explanation_of(std::string workunit, const Decision& decision);

/// One line for each space, after so many blanks.
std::string prediction_lines(const std::vector<Prediction>& predictions, std::size_t indent);

}  // namespace wherry::detail
