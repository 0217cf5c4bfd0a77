#include <wherry/diagnostics/label.hpp>

#include "base/text.hpp"

namespace wherry::detail {

std::string_view Site::file_name() const {
  const std::string_view path = file != nullptr ? file : "";
  return path.substr(path.find_last_of('/') + 1);
}

std::string Site::text() const {
  return file != nullptr ? plain_text(file_name()) + ':' + std::to_string(line) : "";
}

std::string Label::describe() const {
  const std::string name = is_workunit_ ? "workunit " + in_quotes(text_) : text();
  return site_.file != nullptr ? name + " (" + site_.text() + ")" : name;
}

}  // namespace wherry::detail
