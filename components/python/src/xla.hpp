#pragma once

#include <cstdint>
#include <tuple>

namespace wherry::python {

/// For `jax.ffi.register_ffi_target`. wherry/klujax/primitives.py describes its calls.
void* xla_handler(bool is_on_gpu);

/// The patterns that are cached now, and the analyses and kept factorisations made so far.
std::tuple<std::int64_t, std::int64_t, std::int64_t> cache_counts();

}  // namespace wherry::python
