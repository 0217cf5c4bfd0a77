#include <wherry/config.hpp>

#include "base/json.hpp"
#include "info/facts.hpp"

namespace wherry::cli {
namespace {

using detail::Json;

Json json_for(const detail::Devices& devices) {
  std::vector<Json> found;
  found.reserve(devices.found.size());
  for (const detail::Device& device : devices.found) {
    found.push_back(Json()
                        .text("name", device.name)
                        .count("architecture", device.architecture)
                        .count("bytes", device.bytes)
                        .count("multiprocessors", device.multiprocessors));
  }
  Json json;
  json.text("runtime", cuda_version(devices.runtime));
  if (devices.driver > 0) json.text("driver", cuda_version(devices.driver));
  if (devices.built_for > 0) json.count("built_for", devices.built_for);
  return json.list("gpus", found);
}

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

Json json_for(const Crossover& crossover) {
  std::vector<Json> winners;
  winners.reserve(crossover.winners.size());
  for (const auto& [space, points] : crossover.winners)
    winners.push_back(Json().text("space", space_name(space)).count("from", points));
  return Json()
      .text("kernel", crossover.kernel)
      .text("data", crossover.data)
      .list("winners", winners);
}

Json json_for(const Advice& advice) {
  return Json().text("kind", advice.kind).text("finding", advice.finding).text("cure", advice.cure);
}

template <class Item>
std::vector<Json> json_for(const std::vector<Item>& items) {
  std::vector<Json> all;
  all.reserve(items.size());
  for (const Item& item : items) all.push_back(json_for(item));
  return all;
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
  if (facts.devices) json.object("cuda", json_for(*facts.devices));
  if (facts.machine)
    json.object("measured", json_for(*facts.machine))
        .list("crossovers", json_for(facts.crossovers));
  return json.list("advice", json_for(facts.advice)).str();
}

}  // namespace wherry::cli
