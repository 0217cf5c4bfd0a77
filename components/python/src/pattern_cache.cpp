#include "pattern_cache.hpp"

#include <algorithm>
#include <cstring>
#include <mutex>

namespace wherry::python {
namespace {

using namespace detail::sparse;

constexpr std::size_t most_patterns = 64;
constexpr std::size_t most_of_one_pattern = 16;

/// Over the patterns and the factored batches, beyond the latest.
constexpr std::int64_t most_entries = std::int64_t{1} << 24;

struct Cache {
  std::mutex mutex;
  std::list<CachedPattern> idle;  // the latest first
};

Cache& cache() {
  static auto* const one = new Cache;  // never destroyed, since XLA's threads may outlive statics
  return *one;
}

bool operator==(const PatternKey& a, const PatternKey& b) {
  const auto same = [](const auto& x, const auto& y) {
    return x.size() == y.size() && (x.empty() || std::memcmp(x.data(), y.data(), x.size()) == 0);
  };
  return a.n == b.n && a.scalar == b.scalar && a.keeps_factors == b.keeps_factors &&
         a.index_size == b.index_size && same(a.rows, b.rows) && same(a.columns, b.columns);
}

std::int64_t entries_of(const CachedPattern& each) {
  const bool has_factors = each.engine && each.engine->factored_values();
  return each.structure->entries() +
         (has_factors ? each.engine->factored_values().source->shape().size() : 0);
}

}  // namespace

CacheLoan::CacheLoan(PatternKey key, const Label& call) {
  {
    const std::lock_guard lock(cache().mutex);
    auto& idle = cache().idle;
    for (auto next = idle.begin(); next != idle.end();) {
      const auto each = next++;
      const bool is_wanted = entries_.empty() || key.keeps_factors;
      if (is_wanted && each->key == key) entries_.splice(entries_.end(), idle, each);
    }
  }
  if (!entries_.empty()) return;
  const auto list = [&](const std::vector<std::byte>& bytes) {
    const std::int64_t count = static_cast<std::int64_t>(bytes.size()) / key.index_size;
    return IndexList{
        detail::borrow_pointer(bytes.data(), key.index_size, 1, &count, detail::Order::right),
        true};
  };
  auto structure = make_structure(Format::coo, key.n, list(key.rows), list(key.columns), call);
  entries_.push_back({std::move(key), std::move(structure)});
}

CacheLoan::~CacheLoan() {
  if (std::uncaught_exceptions() > exceptions_) return;
  const std::lock_guard lock(cache().mutex);
  auto& idle = cache().idle;
  idle.splice(idle.begin(), entries_);
  auto end = std::next(idle.begin());
  std::int64_t entries = 0;
  for (std::size_t kept = 1; end != idle.end() && kept < most_patterns; ++kept, ++end) {
    if ((entries += entries_of(*end)) > most_entries) break;
  }
  entries_.splice(entries_.end(), idle, end, idle.end());  // to be freed without the lock
}

bool CacheLoan::find(const std::function<bool(CachedPattern&)>& fits) {
  const auto found = std::find_if(entries_.begin(), entries_.end(), fits);
  if (found != entries_.end()) {
    entries_.splice(entries_.begin(), entries_, found);
    return true;
  }
  const auto count = static_cast<std::int64_t>(entries_.size());
  if (latest().engine && entries_.size() < most_of_one_pattern &&
      count * entries_of(latest()) <= most_entries) {
    entries_.push_back({latest().key, latest().structure});
  }
  entries_.splice(entries_.begin(), entries_, std::prev(entries_.end()));
  return false;
}

std::int64_t cached_patterns() {
  const std::lock_guard lock(cache().mutex);
  return static_cast<std::int64_t>(cache().idle.size());
}

}  // namespace wherry::python
