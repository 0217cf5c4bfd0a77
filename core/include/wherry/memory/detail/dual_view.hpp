#pragma once

#include <wherry/memory/detail/dual_source.hpp>
#include <wherry/memory/detail/source_traits.hpp>

namespace wherry::detail {

template <class DualView>
class DualViewSource final : public DualSource {
 public:
  explicit DualViewSource(const DualView& dual)
      : DualSource(region_of(dual.view_host()), compat::allocation_size(dual.view_host(), 0),
                   region_of(dual.view_device()), compat::allocation_size(dual.view_device(), 0)),
        dual_(dual) {}

  std::string label() const override { return dual_.view_device().label(); }

 private:
  bool is_stale(bool device) const override {
    return device ? dual_.need_sync_device() : dual_.need_sync_host();
  }
  void mark_synced() override { dual_.clear_sync_state(); }
  void mark_modified([[maybe_unused]] bool device) override {
    if constexpr (!std::is_const_v<typename DualView::t_dev::value_type>) {
      device ? dual_.modify_device() : dual_.modify_host();
    }
  }

  DualView dual_;
};

/// Recognised by its members, which spares every program the cost of including its header.
template <class DualView>
struct SourceTraits<DualView, std::void_t<typename DualView::t_dev, typename DualView::t_host>>
    : ViewFacts<typename DualView::t_dev> {
  static SourceRef open(const DualView& dual) {
    return SourceRef(new DualViewSource<DualView>(dual));
  }
};

}  // namespace wherry::detail
