// Finds direct writes to the user's memory under a Resident or in a renamed View, by keeping a copy
// of it as Wherry last left it.

#include "base/text.hpp"
#include "checks/poison.hpp"
#include "tracking/eviction.hpp"
#include "tracking/storage.hpp"
#include "transfer/copy.hpp"

namespace wherry::detail {
namespace {

class DirectWriteChecker final : public HomeObserver {
 public:
  DirectWriteChecker(const Storage& storage, Replicas& data, const Label& user)
      : storage_(storage),
        data_(data),
        last_seen_(buffer_for("the checks of " + shown_name(data.subject), data.shape.span(),
                              queue_, user)) {
    // What is being written at this moment is remembered when its writer is done.
    for (const Box& box : at_rest({data.grid().whole()})) remember(box);
  }

  void check(const Boxes& boxes, const Label& user) override {
    if (!parts_being_written(storage_).empty()) return;
    for (const Box& box : boxes) {
      const std::byte* changed = first_difference(data_.region_at(box, Side::host), last_seen(box));
      if (changed == nullptr) continue;

      // It is reported once. Where the host was current, the write takes effect.
      const Index index = index_at(data_.shape, changed - data_.on(Side::host).data());
      data_.mark_written(boxes, Side::host, make_writer("written behind a Resident"),
                         Written::part);
      note_write(boxes, Side::host);
      const std::string how =
          storage_.resident().empty()
              ? " through a pointer from an earlier index, which a device would miss. Call its "
                "data() "
                "first, which keeps all pointers current."
              : " directly while " + storage_.resident() +
                    " tracks it, which a device would miss. Write it through wherry::host_write, "
                    "or release the Resident first.";
      throw AccessError(user.describe() + " found that element " +
                        tuple_text(index.data(), data_.shape.rank) + " of " +
                        shown_name(data_.subject) + " was written" + how);
    }
  }

  void note_write(const Boxes& boxes, Side side) override {
    if (side == Side::host) {
      for (const Box& box : boxes) remember(box);
      return;
    }
    // Zeroing an accumulator that was zero when it went stale would otherwise change nothing here.
    // A direct read gives NaN, too.
    const Poison poison = Poison::fresh();
    for (const Patch& patch : data_.validity().stale(at_rest(boxes), Side::host)) {
      poison.fill(data_.region_at(patch.box, Side::host));
      remember(patch.box);
    }
  }

 private:
  Boxes at_rest(const Boxes& boxes) const {
    return without(boxes, data_.boxes_of(parts_being_written(storage_)));
  }
  Region last_seen(const Box& box) const {
    return data_.grid().part_at(box).in(last_seen_.data(), Memory::host);
  }
  void remember(const Box& box) { copy(last_seen(box), data_.region_at(box, Side::host), queue_); }

  const Storage& storage_;
  Replicas& data_;
  const Queue queue_ = backend(Side::host).default_queue();
  Buffer last_seen_;
};

}  // namespace

std::unique_ptr<HomeObserver> observe_home(const Storage& storage, Replicas& data,
                                           const Label& user) {
  return std::make_unique<DirectWriteChecker>(storage, data, user);
}

}  // namespace wherry::detail
