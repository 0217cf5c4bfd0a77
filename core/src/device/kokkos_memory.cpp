#include "device/kokkos_memory.hpp"

#include <algorithm>
#include <cstring>
#include <wherry/diagnostics/error.hpp>
#include <wherry/space/detail/kokkos_internals.hpp>

#include "base/text.hpp"

namespace wherry::detail {
namespace {

KokkosAllocation described(const compat::Record& record) {
  return {record.get_label(), static_cast<std::byte*>(record.data()),
          static_cast<std::int64_t>(record.size()), nullptr};
}

template <class MemorySpace>
KokkosAllocation allocate_in(const std::string& label, std::int64_t bytes) {
  const compat::CountingScope counting(true);
  const Kokkos::View<char*, MemorySpace> view(
      Kokkos::view_alloc(label, Kokkos::WithoutInitializing), bytes);
  return share_allocation(&view.impl_track());
}

/// A copy of a functor in memory that was all zeros, so that its padding is no garbage.
class FunctorCopy {
 public:
  FunctorCopy(const FunctorBytes& functor, bool counts)
      : functor_(functor), room_(functor.size + functor.alignment), start_(room_.data()) {
    std::size_t room = room_.size();
    std::align(functor.alignment, functor.size, start_, room);
    const compat::CountingScope counting(counts);
    functor.copy(start_, functor.object);
  }
  ~FunctorCopy() { functor_.copy(start_, nullptr); }
  FunctorCopy(const FunctorCopy&) = delete;
  FunctorCopy& operator=(const FunctorCopy&) = delete;

  std::uintptr_t word_at(std::size_t offset) const {
    std::uintptr_t word = 0;
    std::memcpy(&word, static_cast<const std::byte*>(start_) + offset, sizeof word);
    return word;
  }

 private:
  const FunctorBytes& functor_;
  std::vector<std::byte> room_;
  void* start_;
};

}  // namespace

KokkosAllocation allocate_in_kokkos(const std::string& label, std::int64_t bytes, Memory memory) {
  try {
    return memory == Memory::host
               ? allocate_in<Kokkos::HostSpace>(label, bytes)
               : allocate_in<Kokkos::DefaultExecutionSpace::memory_space>(label, bytes);
  } catch (const std::exception& refusal) {
    throw OutOfMemory("Kokkos found no " + byte_count(bytes) + " for the View " + in_quotes(label) +
                      ": " + refusal.what());
  }
}

KokkosAllocation share_allocation(const void* tracker) {
  const auto& given = *static_cast<const compat::Tracker*>(tracker);
  const compat::Record* const record = given.get_record<void>();
  if (record == nullptr) return {};
  const compat::CountingScope counting(true);
  KokkosAllocation allocation = described(*record);
  // An unmanaged copy of a View may outlive Kokkos, which would then refuse to free the memory.
  allocation.tracker = {new compat::Tracker(given), [](const compat::Tracker* share) {
                          if (Kokkos::is_initialized()) delete share;
                        }};
  return allocation;
}

bool kokkos_is_copying_a_functor() { return compat::Record::tracking_enabled() == 0; }

/// Two copies differ in just one bit of each View's record, if Kokkos counts only one of them.
std::vector<KokkosAllocation> allocations_in(const FunctorBytes& functor) {
  if (functor.copy == nullptr) return {};
  const FunctorCopy counted(functor, true);
  const FunctorCopy uncounted(functor, false);
  constexpr std::size_t step = sizeof(std::uintptr_t);
  constexpr std::uintptr_t lowest_address = 1 << 20;  // less is a count that the copies keep
  std::vector<std::uintptr_t> records;
  for (std::size_t offset = 0; offset + step <= functor.size; offset += step) {
    const std::uintptr_t word = counted.word_at(offset);
    if (word >= lowest_address && word % alignof(compat::Record) == 0 &&
        uncounted.word_at(offset) == (word | compat::uncounted_bit) &&
        std::find(records.begin(), records.end(), word) == records.end())
      records.push_back(word);
  }
  std::vector<KokkosAllocation> found;
  found.reserve(records.size());
  for (const std::uintptr_t record : records) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    found.push_back(described(*reinterpret_cast<const compat::Record*>(record)));
  }
  return found;
}

}  // namespace wherry::detail
