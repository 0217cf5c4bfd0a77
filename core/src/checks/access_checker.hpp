#pragma once

#include <optional>
#include <wherry/memory/detail/slot.hpp>

#include "checks/poison.hpp"
#include "transfer/buffer.hpp"
#include "transfer/geometry.hpp"

namespace wherry::detail {

/// Follows what an emulated kernel does with one accessor's memory. It stands in as the accessor's
/// source, so every copy that Kokkos or the kernel makes can find it.
class AccessChecker final : public Source {
 public:
  /// `bound` is the memory that the accessor points at.
  AccessChecker(const Slot& slot, const Region& bound, const Label& user);

  bool serves(const Slot& slot) const;

  /// A copy of the accessor may outlive its launch.
  bool is_live() const { return is_live_; }
  void end() noexcept;

  // At most one of these two. They change nothing that the kernel sees.
  void expect_no_writes();
  void expect_all_writes(const Poison& poison, bool is_only_writer);

  /// For the memory that the kernel has a copy of.
  void expect_no_other_way();

  /// Cannot fail. Call it just before the kernel.
  void arm() noexcept;

  /// Someone other than the kernel may write these elements.
  void expect_write();

  /// Null for an index out of range.
  void* element(const std::int64_t* index);
  void note_raw_access() { sees_every_access_.store(false, std::memory_order_relaxed); }

  /// Each ends a sentence that begins with the workunit.
  std::string complaint_about(const std::int64_t* bad_index) const;
  std::optional<std::string> complaint() const;

  /// Takes back a write through `In`, and the poison that the kernel left.
  void restore() noexcept;

 private:
  Buffer host_buffer(std::int64_t bytes) const;
  std::atomic<bool>* indexed() const;
  void save();
  Region saved() const;
  std::optional<std::int64_t> first_unwritten(const Poison& poison) const;
  std::string name_and_type() const;

  const Source& original_;
  const Demand& demand_;
  const Label& user_;
  const bool is_in_place_;  // so the memory is the only copy
  const Region packed_;     // numbers the elements
  bool is_live_ = true;
  bool is_read_only_ = false;
  bool is_original_ = false;
  std::optional<Poison> poison_;
  Buffer saved_;
  Buffer indexed_;  // a flag for each element
  std::atomic<bool> sees_every_access_{true};
};

/// The same sentence for a checking build.
std::string out_of_range(const Source& source, const Demand& demand, const Region& shape,
                         const std::int64_t* index);

}  // namespace wherry::detail
