#include <wherry/config.hpp>

#include "base/json.hpp"
#include "info/facts.hpp"

namespace wherry::cli {
namespace {

using detail::Json;

Json json_for(const detail::Link& link) {
  return Json().number("latency", link.seconds.front()).number("bandwidth", link.bandwidth());
}

Json json_for(const detail::Machine& machine) {
  Json json;
  json.number("seconds", machine.seconds_to_measure);
  for (const Space space : detail::real_spaces) {
    const std::optional<detail::Speeds>& speeds = machine.speeds[space];
    if (!speeds) continue;
    json.object(space_name(space), Json()
                                       .number("latency", speeds->latency)
                                       .number("bandwidth", speeds->bandwidth)
                                       .number("flops", speeds->flops_per_second()));
  }
  if (machine.speeds[detail::device_space])
    json.object("upload", json_for(machine.upload)).object("download", json_for(machine.download));
  return json;
}

Json json_of_crossover(const Crossover& crossover) {
  const auto of_winner = [](const auto& winner) {
    return Json().text("space", space_name(winner.first)).count("from", winner.second);
  };
  return Json()
      .text("kernel", crossover.kernel)
      .text("data", crossover.data)
      .list("winners", crossover.winners, of_winner);
}

Json json_of_advice(const Advice& advice) {
  return Json().text("kind", advice.kind).text("finding", advice.finding).text("cure", advice.cure);
}

}  // namespace

std::string json_of(const Facts& facts) {
  namespace config = detail::config;
  Json json;
  json.flag("ok", facts.machine.has_value())
      .text("version", WHERRY_VERSION)
      .texts("components", facts.components)
      .text("kokkos", facts.kokkos)
      .flag("kokkos_is_embedded", config::kokkos_is_embedded)
      .text("compiler", config::compiler)
      .text("backend", config::backend)
      .texts("spaces", facts.spaces)
      .object("threads", Json()
                             .count("count", facts.threads.count)
                             .count("cores", facts.threads.cores)
                             .flag("bound", facts.threads.are_bound()));
  if (facts.devices) json.object(space_name(detail::device_space), json_of(*facts.devices));
  if (facts.machine)
    json.object("measured", json_for(*facts.machine))
        .list("crossovers", facts.crossovers, json_of_crossover);
  return json.list("advice", facts.advice, json_of_advice).str();
}

}  // namespace wherry::cli
