#pragma once

#include <array>
#include <memory>
#include <wherry/diagnostics/label.hpp>

#include "base/per_thread.hpp"

namespace wherry::detail {

/// What the calling thread has worked out for its recent calls, so that a loop takes no lock and
/// builds no text.
template <class Value>
class CallSiteCache {
 public:
  /// The value for this label, site and key, or a new one. It lasts until the thread asks again.
  static Value& at(const Label& label, std::uint64_t key) {
    const std::string_view text = label.view();
    const std::uint64_t hash = key + reinterpret_cast<std::uintptr_t>(label.site().file) +
                               (std::uint64_t{1} << 32) * label.site().line +
                               std::hash<std::string_view>{}(text);
    auto& [recent, older] =
        PerThread<CallSiteCache>::own().sets_[hash * 0x9e3779b97f4a7c15 >> (64 - set_bits)];
    const auto is_match = [&](const std::unique_ptr<Entry>& entry) {
      return entry != nullptr && entry->key == key && entry->site.line == label.site().line &&
             entry->site.file == label.site().file && entry->text == text;
    };
    if (!is_match(recent)) {
      recent.swap(older);
      if (!is_match(recent))
        recent = std::make_unique<Entry>(Entry{label.text(), label.site(), key});
    }
    return recent->value;
  }

 private:
  struct Entry {
    std::string text;
    CallSite site;  // only compared, since the caller's library may have been unloaded
    std::uint64_t key;
    Value value{};
  };

  static constexpr int set_bits = 9;
  std::array<std::array<std::unique_ptr<Entry>, 2>, 1 << set_bits> sets_;
};

}  // namespace wherry::detail
