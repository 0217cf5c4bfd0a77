#pragma once

// What a call tells placement about its kernel.

#include <cstdint>
#include <wherry/space/space.hpp>

namespace wherry::detail {

/// A step is four independent multiply-adds, which is about what ordinary code overlaps.
inline constexpr double flops_per_step = 8;

/// The work of a call on one space, as far as it is known before the call has been timed.
struct Load {
  double points = 0;    // that can run side by side
  double bytes = 0;     // that the kernel reads and writes
  double steps = 0;     // of arithmetic for each point, in those of the machine's probe
  double launches = 1;  // each waited for
  double lanes = 1;     // the threads that share a point
  double yield = 1;     // the share of the space's threads that get something done
};

/// When the work on a device is over.
enum class Finish { later, maybe_on_return, on_return };

/// Its address tells one kernel from another.
template <class... Types>
struct KernelIdentity {
  static inline char token = 0;
};

struct KernelFacts {
  static constexpr double as_many_as_elements = -1;

  /// Refers to a function that corrects the load for a space, and returns false if the kernel
  /// cannot run there. A `std::function` would add its type's name to the code of every launch.
  class Fit {
   public:
    template <class Function>
    explicit Fit(const Function* function)
        : function_(function), call_([](const void* it, Space space, Load& load) -> bool {
            return (*static_cast<const Function*>(it))(space, load);
          }) {}
    bool operator()(Space space, Load& load) const { return call_(function_, space, load); }

   private:
    const void* function_;
    bool (*call_)(const void*, Space, Load&);
  };

  std::uintptr_t identity;
  double points;
  Finish finish = Finish::later;
  const Fit* fit = nullptr;
};

template <class... Types>
std::uintptr_t identity_of() {
  return reinterpret_cast<std::uintptr_t>(&KernelIdentity<Types...>::token);
}

}  // namespace wherry::detail
