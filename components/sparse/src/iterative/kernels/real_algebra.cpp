// Each type has a file of its own, since each is slow to compile.

#include "iterative/kernels/kernels_algebra.hpp"

namespace wherry::detail::sparse {

std::unique_ptr<Algebra> make_real_algebra(const Call& call, const Form& form) {
  return make_algebra<double>(call, form);
}

}  // namespace wherry::detail::sparse
