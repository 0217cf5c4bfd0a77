#include <ostream>

#include "base/text.hpp"
#include "placement/placements.hpp"

namespace wherry {

std::string detail::prediction_lines(const std::vector<Prediction>& predictions,
                                     std::size_t indent) {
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

std::ostream& operator<<(std::ostream& stream, const Explanation& explanation) {
  return stream << explanation.workunit + " runs on " + space_name(explanation.space) + ": " +
                       explanation.reason + '\n' +
                       detail::prediction_lines(explanation.predictions, 2);
}

}  // namespace wherry
