#pragma once

#include <forward_list>
#include <memory>
#include <wherry/memory/detail/view_handle.hpp>

namespace wherry::detail {

/// Finds the accessors in a functor, and lists them with the launch's other data.
class SlotList : public CallData {
 public:
  // NOLINTNEXTLINE(clang-analyzer-optin.cplusplus.UninitializedObject): the slots, to save the time
  SlotList() { slots = inline_slots_; }
  ~SlotList() { clear(); }
  SlotList(const SlotList&) = delete;
  SlotList& operator=(const SlotList&) = delete;

  /// Returns the launch's own copy of the functor, which must stay where it is constructed. The
  /// original must outlive the launch's work.
  template <class Functor>
  Functor discover(const Functor& functor) {
    const Discovery discovery(*this);
    return Functor(functor);
  }

  /// Adds an array that a map of so many points visits in step with its others. Call after
  /// discovery.
  void add_operand(Source& source, const Demand& demand, Handle& handle, Length* lengths,
                   std::int64_t points);

  /// They must stay where they are.
  void set_results(const ResultSlot* given, int count) {
    results = given;
    result_count = count;
  }

  /// Takes one of its slots off the list, before anything is bound.
  void leave_unbound(Slot& slot) noexcept;

  /// Makes a slot an `In`, whatever its type says.
  void only_read(Slot& slot);

  void clear() noexcept {
    for (const Slot& slot : *this) {
      if (slot.owns_source) slot.source->drop_owner();
    }
    slot_count = 0;
  }

  std::int64_t map_points() const { return map_points_; }

  /// Whether most of the bound multi-dimensional data is contiguous along its last index. Data
  /// with fewer than `least` elements has no say.
  bool favours_last_index(bool without_such_data, double least) const;

 private:
  class Discovery {
   public:
    explicit Discovery(SlotList& list);
    ~Discovery();
    Discovery(const Discovery&) = delete;
    Discovery& operator=(const Discovery&) = delete;

   private:
    SlotList* outer_;
  };

  friend void accessor_copied(const Handle& handle, Length* lengths, const Demand& demand);
  friend void view_copied(const ViewHandle& handle, Length* lengths, const Demand& demand);
  friend void accessor_destroyed(const Handle& handle) noexcept;

  Slot& add(Source& source, const Demand& demand, const Handle& handle, Length* lengths);
  void grow();
  void forget(const Handle& handle) noexcept;

  // Enough that a launch rarely allocates; nvcc holds two copies of what a lambda captures.
  static constexpr int inline_capacity = 32;
  int capacity_ = inline_capacity;
  std::int64_t map_points_ = 0;
  std::unique_ptr<Slot[]> more_slots_;
  std::forward_list<std::pair<const Demand*, Demand>> as_readers_;
  Slot inline_slots_[inline_capacity];
};

}  // namespace wherry::detail
