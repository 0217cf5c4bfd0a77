#pragma once

// What is kept of each workunit, at each size. It is under one lock, but for what every call on a
// fixed space has to note.

#include <mutex>
#include <wherry/diagnostics/mismatch.hpp>

#include "placement/decision.hpp"
#include "placement/stopwatch.hpp"
#include "transfer/ledger.hpp"

namespace wherry::detail {

/// The calls of a workunit that copy about as much borrowed data, and so take about as long.
struct SizeClass {
  int key = 0;
  CallHistory history;
  std::vector<Stopwatch> on_device;  // that have yet to be read
  std::int64_t calls_at_device_sample = 0;
  std::int64_t calls_without_device = 0;  // after it had no room

  void read_stopwatches();
};

/// The calls that named one space.
struct FixedCalls {
  Relaxed<std::int64_t> count;  // since the report began anew
  CallFacts sampled;            // the latest that was timed, without its hold on tracked data
  std::shared_ptr<SizeClass> size_class;

  bool has_data_to_itself = false;  // nothing else used its tracked data between two samples
  std::int64_t uses_at_sample = 0;
  std::int64_t count_at_sample = 0;
};

/// One kernel under one label, at sizes within a factor of two.
struct Record {
  Name name;
  int numbered_labels = 0;  // that have records of their own beside this shared one
  std::shared_ptr<std::optional<double>> steps;  // shared with the other sizes
  std::vector<std::shared_ptr<SizeClass>> size_classes;

  Relaxed<std::int64_t> last_use;
  Relaxed<bool> is_dropped;
  bool has_run = false;  // and not only been asked about
  Relaxed<Space> last_asked{Space::automatic};
  BySpace<FixedCalls> fixed;

  double points = 0;  // of the latest automatic call
  Decision decision;
  const SizeClass* decided_in = nullptr;
  Mismatch decided_under = Mismatch::copy;
  int repeats = 0;  // of that decision
  BySpace<std::int64_t> automatic_calls;

  const std::shared_ptr<SizeClass>& size_class_for(const DataNeeds& needs);
};

[[nodiscard]] std::unique_lock<std::mutex> lock_history();

/// The record of a call that is about to run. It mostly takes no lock, and lasts until the thread
/// asks again.
Record& record_of_run(const Label& label, std::uintptr_t kernel, double points);

// The rest needs that lock.

/// Labels that differ only in their numbers share one record, after the first few.
const std::shared_ptr<Record>& record_for(const Label& label, std::uintptr_t kernel, double points);

/// The most recently used first.
std::vector<std::shared_ptr<Record>> all_records();

void forget_history();

}  // namespace wherry::detail
