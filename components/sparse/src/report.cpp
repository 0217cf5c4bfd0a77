// The members of the public classes that are not templates.

#include <algorithm>
#include <ostream>
#include <wherry/sparse/pattern.hpp>
#include <wherry/sparse/report.hpp>

#include "base/text.hpp"
#include "pattern/structure.hpp"

namespace wherry::sparse {
namespace {

constexpr const char* status_names[] = {"solved",     "singular", "ill_conditioned", "non_finite",
                                        "inaccurate", "inactive", "not_converged"};
constexpr const char* method_names[] = {"automatic", "direct",   "iterative", "batched", "klu",
                                        "cg",        "bicgstab", "gmres",     "cudss"};
constexpr const char* preconditioner_names[] = {"automatic", "none", "jacobi", "gauss_seidel",
                                                "ilu"};

template <class Enum, std::size_t count>
const char* name_in(const char* const (&names)[count], Enum value) {
  const auto number = static_cast<std::size_t>(value);
  return number < count ? names[number] : "unknown";
}

std::int64_t checked(std::int64_t k, const Report& report) {
  if (k >= 0 && k < report.size()) return k;
  throw ShapeError("a report on " + detail::counted(report.size(), "system") + " has no system " +
                   std::to_string(k) + ".");
}

}  // namespace

std::int64_t Pattern::size() const { return structure_->n; }
std::int64_t Pattern::entries() const { return structure_->entries(); }

const char* status_name(Status status) { return name_in(status_names, status); }
const char* method_name(Method method) { return name_in(method_names, method); }
const char* preconditioner_name(Preconditioner preconditioner) {
  return name_in(preconditioner_names, preconditioner);
}

Status Report::status(std::int64_t k) const { return outcome_.statuses[checked(k, *this)]; }

double Report::backward_error(std::int64_t k) const { return outcome_.errors[checked(k, *this)]; }

double Report::forward_error(std::int64_t k) const {
  if (outcome_.forward_errors) return (*outcome_.forward_errors)[checked(k, *this)];
  throw Error("a report has no forward errors unless its solver has Options::estimate_error.");
}

std::optional<Fault> Report::fault(std::int64_t k) const {
  checked(k, *this);
  return outcome_.faults.empty() ? std::nullopt : outcome_.faults[k];
}

Method Report::method(std::int64_t k) const { return effort(k).method; }
Preconditioner Report::preconditioner(std::int64_t k) const { return effort(k).preconditioner; }
std::int64_t Report::iterations(std::int64_t k) const { return effort(k).iterations; }

detail::sparse::Effort Report::effort(std::int64_t k) const {
  checked(k, *this);
  return outcome_.efforts.empty() ? detail::sparse::Effort{outcome_.method} : outcome_.efforts[k];
}

std::int64_t Report::count(Status status) const {
  return std::count(outcome_.statuses.begin(), outcome_.statuses.end(), status);
}

std::ostream& operator<<(std::ostream& stream, Status status) {
  return stream << status_name(status);
}

std::ostream& operator<<(std::ostream& stream, const Report& report) {
  std::string text = detail::counted(report.size(), "system");
  const char* separator = ": ";
  const auto add = [&](std::int64_t count, const char* what) {
    if (count > 0) text += std::exchange(separator, ", ") + std::to_string(count) + ' ' + what;
  };
  for (std::size_t number = 0; number < std::size(status_names); ++number) {
    const auto status = static_cast<Status>(number);
    const std::int64_t count = report.count(status);
    add(count, status_names[number]);
    if (count == 0 || status == Status::solved || status == Status::inactive) continue;
    std::int64_t first = 0;
    while (report.status(first) != status) ++first;
    text += (count > 1 ? " (first system " : " (system ") + std::to_string(first) + ')';
  }
  separator = "; ";
  std::int64_t iterations = 0;
  for (std::int64_t k = 0; k < report.size(); ++k) iterations += report.iterations(k);
  if (iterations > 0) {
    text += std::exchange(separator, ", ") + detail::counted(iterations, "iteration");
    if (report.method() != Method::klu)
      text += std::string(report.method() == Method::cudss ? ", then " : ", last by ") +
              method_name(report.method());
  }
  add(report.refined(), "refined");
  add(report.repivoted(), "repivoted");
  add(report.factored_by_klu(), "factored by KLU");
  return stream << text;
}

}  // namespace wherry::sparse
