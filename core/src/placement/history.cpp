#include "placement/history.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "base/call_site_cache.hpp"
#include "base/text.hpp"

namespace wherry::detail {
namespace {

constexpr std::size_t most_records = 4096;
constexpr std::size_t most_size_classes = 8;

/// So many may be stages or levels. More are steps of one loop.
constexpr int most_numbered_labels = 8;

struct RecordTable {
  std::mutex mutex;
  std::unordered_map<std::uint64_t, std::shared_ptr<Record>> records;
  std::unordered_map<std::uint64_t, std::weak_ptr<std::optional<double>>> steps;
};

Relaxed<std::int64_t> uses;

RecordTable& record_table() {
  // Never destroyed, since Kokkos may be finalised after statics.
  alignas(RecordTable) static std::byte room[sizeof(RecordTable)];
  static auto* const all = new (room) RecordTable;
  return *all;
}

int size_class(double amount) {
  return amount < 1 ? 0
                    : 64 - __builtin_clzll(static_cast<std::uint64_t>(std::min(amount, 0x1p63)));
}

std::uint64_t mixed(std::uint64_t key, std::uint64_t more) {
  key = (key ^ more) * 0x9e3779b97f4a7c15;
  return key ^ key >> 32U;
}

template <class Map, class Test>
void erase_where(Map& map, const Test& is_gone) {
  for (auto entry = map.begin(); entry != map.end();)
    entry = is_gone(entry->second) ? map.erase(entry) : std::next(entry);
}

void drop_older_half(RecordTable& all) {
  const auto records = all_records();
  for (std::size_t i = records.size() / 2; i < records.size(); ++i) records[i]->is_dropped = true;
  erase_where(all.records, [](const auto& record) -> bool { return record->is_dropped; });
  erase_where(all.steps, [](const auto& steps) { return steps.expired(); });
}

std::uint64_t key_of(std::string_view label, std::uintptr_t kernel) {
  std::uint64_t key = 0;
  for (const char letter : label) key = key * 131 + static_cast<unsigned char>(letter);
  return mixed(mixed(0, kernel), key);
}

const std::shared_ptr<Record>* known_record(RecordTable& all, std::uint64_t key) {
  const auto found = all.records.find(key);
  if (found == all.records.end()) return nullptr;
  found->second->last_use = uses += 1;
  return &found->second;
}

const std::shared_ptr<Record>& any_record(RecordTable& all, const Label& label,
                                          std::uintptr_t kernel, int size) {
  const std::uint64_t workunit = key_of(label.view(), kernel);
  if (const auto* known = known_record(all, mixed(workunit, size))) return *known;
  if (all.records.size() >= most_records) drop_older_half(all);
  auto record = std::make_shared<Record>();
  record->name = {label.text(), label.describe(), label.site().text()};
  record->last_use = uses += 1;
  record->steps = all.steps[workunit].lock();
  if (record->steps == nullptr)
    all.steps[workunit] = record->steps = std::make_shared<std::optional<double>>();
  return all.records.emplace(mixed(workunit, size), std::move(record)).first->second;
}

}  // namespace

void SizeClass::read_stopwatches() {
  try {
    while (!on_device.empty()) {
      const std::optional<Sample> sample = on_device.front().read();
      if (!sample) return;
      history.timings[device_space].add(*sample);
      on_device.erase(on_device.begin());
    }
  } catch (const Error&) {
    on_device.clear();  // the next call that uses the device reports that it has failed
  }
}

const std::shared_ptr<SizeClass>& Record::size_class_for(const DataNeeds& needs) {
  const auto class_on = [&](Side side) {
    return size_class(needs.borrowed[side].inward.bytes + needs.borrowed[side].back.bytes);
  };
  const int key = class_on(Side::host) * 128 + class_on(Side::device);
  for (const auto& known : size_classes) {
    if (known->key == key) return known;
  }
  auto fresh = std::make_shared<SizeClass>();
  fresh->key = key;
  if (size_classes.size() == most_size_classes) {
    size_classes.erase(size_classes.begin());
    decided_in = nullptr;
  }
  return size_classes.emplace_back(std::move(fresh));
}

std::unique_lock<std::mutex> lock_history() { return std::unique_lock(record_table().mutex); }

const std::shared_ptr<Record>& record_for(const Label& label, std::uintptr_t kernel,
                                          double points) {
  RecordTable& all = record_table();
  const int size = size_class(points);
  if (const auto* known = known_record(all, mixed(key_of(label.view(), kernel), size)))
    return *known;
  const std::string family = without_numbers(label.view());
  const Label of_family{family, label.site().file, label.site().line};
  const auto& shared = any_record(all, of_family, kernel, size);
  if (family == label.view() || shared->numbered_labels == most_numbered_labels) return shared;
  ++shared->numbered_labels;
  return any_record(all, label, kernel, size);
}

Record& record_of_run(const Label& label, std::uintptr_t kernel, double points) {
  auto& record = CallSiteCache<std::shared_ptr<Record>>::at(
      label, mixed(kernel, std::uint64_t{1} * size_class(points) << 56U));
  if (record == nullptr || record->is_dropped) {
    const auto lock = lock_history();
    record = record_for(label, kernel, points);
    record->has_run = true;
  }
  if (record->last_use != uses) record->last_use = uses += 1;
  return *record;
}

std::vector<std::shared_ptr<Record>> all_records() {
  std::multimap<std::int64_t, std::shared_ptr<Record>> by_age;  // a sort would see the uses change
  for (const auto& [key, record] : record_table().records)
    by_age.emplace(-record->last_use, record);
  std::vector<std::shared_ptr<Record>> records;
  records.reserve(by_age.size());
  for (const auto& [age, record] : by_age) records.push_back(record);
  return records;
}

void forget_history() {
  for (const auto& [key, record] : record_table().records) record->is_dropped = true;
  record_table().records.clear();
  record_table().steps.clear();
}

}  // namespace wherry::detail
