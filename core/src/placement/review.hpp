#pragma once

// Where workunits ran, as the report shows it.

#include <optional>
#include <wherry/diagnostics/explanation.hpp>

#include "placement/decision.hpp"
#include "transfer/ledger.hpp"

namespace wherry::detail {

// Decisions in words.

std::vector<Prediction> predictions_of(const Forecast& forecast, const TransferCosts& costs);

Explanation explanation_of(std::string workunit, const Decision& decision);

/// One line for each space, after so many blanks.
std::string prediction_lines(const std::vector<Prediction>& predictions, std::size_t indent);

/// A workunit at one size: one that was placed automatically, or whose fixed space is a poor fit.
struct Placed {
  Name workunit;
  double points;
  std::vector<std::pair<Space, std::int64_t>> calls;
  Explanation explanation;  // of the latest call

  std::optional<Space> better{};  // for a poor fit, with the finding
  std::string poor_fit{};
};

std::vector<Placed> placements_now();

/// What has been learned stays.
void reset_placement_counts();

}  // namespace wherry::detail
