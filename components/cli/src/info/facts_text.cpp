#include <cmath>
#include <wherry/config.hpp>

#include "base/text.hpp"
#include "info/facts.hpp"

namespace wherry::cli {
namespace {

using namespace detail;

std::string rate(double bytes_per_second) {
  return byte_count(std::llround(bytes_per_second)) + "/s";
}

std::string machine_lines(const Machine& machine) {
  std::string text = "\nMeasured in " + duration_text(machine.seconds_to_measure) + ":\n";
  for (const Space space : real_spaces) {
    const std::optional<Speeds>& speeds = machine.speeds[space];
    if (!speeds) continue;
    text += line(std::string("  ") + space_name(space),
                 "a launch in " + duration_text(speeds->latency) + ", memory at " +
                     rate(speeds->bandwidth) + ", " +
                     decimal(std::llround(speeds->flops_per_second() / 1e8), 1) + " Gflop/s");
  }
  if (!machine.speeds[detail::device_space]) return text;
  for (const auto& [name, link] :
       {std::pair{"  upload", machine.upload}, {"  download", machine.download}}) {
    text += line(name, "a copy in " + duration_text(link.seconds.front()) +
                           ", pageable memory at " + rate(link.bandwidth()));
  }
  return text;
}

std::string crossover_lines(const std::vector<Crossover>& crossovers) {
  std::string text =
      "\nFastest by the number of doubles updated, light with one operation each and heavy with "
      "800:\n";
  for (const Crossover& each : crossovers) {
    std::string heading = std::string("  ") + each.kernel + ", " + each.data;
    heading.resize(26, ' ');
    text += heading;
    for (const auto& [space, points] : each.winners)
      text += std::string(points > 1 ? ", " : "") + space_name(space) + " from " +
              std::to_string(points);
    text += '\n';
  }
  return text;
}

}  // namespace

std::string text_of(const Facts& facts) {
  const Threads& threads = facts.threads;
  std::string text =
      line("Wherry",
           WHERRY_VERSION +
               (facts.components.empty() ? "" : ", with " + listed(facts.components, "and"))) +
      line("Kokkos", facts.kokkos + (config::kokkos_is_embedded ? ", embedded" : ", supplied")) +
      line("Compiler", config::compiler) +
      line("Spaces", listed(facts.spaces, "and") + "; the back end is " + config::backend) +
      line("Threads", std::to_string(threads.count) + " on " + counted(threads.cores, "core") +
                          (threads.are_bound() ? ", bound" : ", unbound"));
  if (facts.devices) text += text_of(*facts.devices);
  if (facts.machine) {
    text += machine_lines(*facts.machine) + crossover_lines(facts.crossovers);
  } else {
    text += "\nThis build cannot run here, on any space.\n";
  }
  for (const Advice& advice : facts.advice)
    text += '\n' + std::string(advice.kind) + ": " + advice.finding + "\n  " + advice.cure + '\n';
  return text;
}

}  // namespace wherry::cli
