#include <mutex>
#include <wherry/diagnostics/transfers.hpp>

namespace wherry {
namespace {

std::mutex ledger_mutex;
Transfers ledger;

}  // namespace

Transfers transfers() {
  const std::lock_guard lock(ledger_mutex);
  return ledger;
}

void reset_transfers() {
  const std::lock_guard lock(ledger_mutex);
  ledger = {};
}

void detail::count_transfer(bool to_device, std::int64_t bytes) {
  const std::lock_guard lock(ledger_mutex);
  (to_device ? ledger.to_device_bytes : ledger.to_host_bytes) += static_cast<std::uint64_t>(bytes);
  ++(to_device ? ledger.to_device_copies : ledger.to_host_copies);
}

}  // namespace wherry
