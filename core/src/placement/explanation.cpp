#include <algorithm>
#include <ostream>

#include "base/text.hpp"
#include "placement/review.hpp"

namespace wherry::detail {
namespace {

std::string reason_for(const Decision& decision) {
  const TransferCosts& costs = decision.costs;
  const Space other = decision.alternative.value_or(decision.space);
  const std::string alternative = space_name(other);
  const std::string move_cost = duration_text(std::abs(costs.once.host - costs.once.device));
  switch (decision.reason) {
    case Reason::only_one: return "no other space can run it";
    case Reason::fastest: return "it is the fastest";
    case Reason::untried: return "it promises to be the fastest, and is being timed";
    case Reason::retiming: return "it seemed slower, and is timed again in case that changed";
    case Reason::move_not_paid:
      return alternative + " may be faster, but the time lost so far (" +
             duration_text(std::max(costs.paid[side_of(other)], 0.0)) +
             ") has not paid for moving the data (" + move_cost + ")";
    case Reason::move_paid:
      return "the time that it saves over " + alternative + " pays for moving the data (" +
             move_cost + ")";
    case Reason::early_move:
      return "the calls look like a loop, which would repay moving the data (" + move_cost + ")";
    case Reason::move_back:
      return alternative + " was tried and found slower, so the data moves back";
  }
  return {};
}

}  // namespace

std::vector<Prediction> predictions_of(const Forecast& forecast, const TransferCosts& costs) {
  std::vector<Prediction> predictions;
  for (const Space space : real_spaces) {
    const std::optional<TimeEstimate>& estimate = forecast.estimates[space];
    if (!estimate) continue;
    const Side side = side_of(space);
    predictions.push_back({space, estimate->expected + costs.each_call[side],
                           std::min(estimate->copies, estimate->expected) + costs.each_call[side],
                           costs.once[side], estimate->is_measured});
  }
  return predictions;
}

Explanation explanation_of(std::string workunit, const Decision& decision) {
  return {std::move(workunit), decision.space, reason_for(decision),
          predictions_of(decision.forecast, decision.costs)};
}

std::string prediction_lines(const std::vector<Prediction>& predictions, std::size_t indent) {
  std::string text;
  for (const Prediction& each : predictions) {
    std::string name = space_name(each.space);
    name.resize(8, ' ');
    text += std::string(indent, ' ') + name + duration_text(each.seconds) +
            (each.is_measured ? " measured" : " predicted");
    if (each.copy_seconds > 0) text += ", with " + duration_text(each.copy_seconds) + " of copies";
    if (each.move_seconds > 0)
      text += ", after " + duration_text(each.move_seconds) + " to move the data";
    text += '\n';
  }
  return text;
}

}  // namespace wherry::detail

std::ostream& wherry::operator<<(std::ostream& stream, const Explanation& explanation) {
  return stream << explanation.workunit + " runs on " + space_name(explanation.space) + ": " +
                       explanation.reason + '\n' +
                       detail::prediction_lines(explanation.predictions, 2);
}
