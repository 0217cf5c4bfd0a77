#include <wherry/diagnostics/error.hpp>
#include <wherry/soa/detail/common_length.hpp>

#include "diagnostics/text.hpp"

namespace wherry::detail {

std::int64_t common_length(const Label& label, const SourceRef* sources, int inputs, int count) {
  std::int64_t length = -1;
  bool agree = true;
  for (int i = 0; i < count; ++i) {
    if (sources[i].get() == nullptr) continue;
    if (length < 0) length = sources[i]->shape().size();
    agree &= sources[i]->shape().size() == length;
  }
  if (agree) return length;

  std::vector<std::string> shapes;
  for (int i = 0; i < count; ++i) {
    const std::string role =
        i < inputs ? "input " + std::to_string(i + 1) : "output " + std::to_string(i - inputs + 1);
    shapes.push_back(sources[i].get() == nullptr ? role + " is a scalar"
                                                 : role + " (" + sources[i]->name() + ") has " +
                                                       sources[i]->shape().shape());
  }
  throw ShapeError(label.describe() + " needs arrays of one shape, but " + listed(shapes, "and") +
                   ".");
}

}  // namespace wherry::detail
