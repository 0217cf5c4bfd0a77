#include "xla.hpp"

#include <xla/ffi/api/ffi.h>

#include <algorithm>
#include <wherry/diagnostics/error.hpp>

#include "arrays.hpp"
#include "call/batch.hpp"
#include "pattern_cache.hpp"
#include "runtime.hpp"

namespace wherry::python {
namespace {

namespace ffi = xla::ffi;
using namespace detail::sparse;
using detail::Region;

std::atomic<std::int64_t> analyses{0};
std::atomic<std::int64_t> factorisations{0};

enum class Operation { solve, solve_with_factors, multiply, sample };

/// Row-major.
Region region_at(const void* data, std::int64_t element_size, ffi::Span<const std::int64_t> shape,
                 detail::Side side = detail::Side::host) {
  Region region = detail::make_region(element_size, static_cast<int>(shape.size()), shape.begin(),
                                      detail::Order::right);
  region.data = static_cast<std::byte*>(const_cast<void*>(data));
  region.memory = detail::own_memory(side);
  return region;
}

/// The solver keeps the x of such a system.
bool is_doubted(Status status) {
  return status != Status::solved && status != Status::inactive && status != Status::singular &&
         status != Status::non_finite;
}

/// The systems whose status is `wanted`.
class Mask {
 public:
  Mask(const Outcome& outcome, bool (*wanted)(Status)) : flags_(outcome.statuses.size()) {
    std::transform(outcome.statuses.begin(), outcome.statuses.end(), flags_.begin(), wanted);
  }

  explicit operator bool() const { return std::count(flags_.begin(), flags_.end(), 1) > 0; }

  Argument argument() const {
    const std::int64_t shape[] = {static_cast<std::int64_t>(flags_.size())};
    return borrow(region_at(flags_.data(), 1, {shape, 1}), Access::in);
  }

 private:
  std::vector<char> flags_;
};

/// One call from XLA. Its arrays are row-major, and on the side of its space.
class Custom {
 public:
  Custom(Space space, ffi::AnyBuffer left, ffi::AnyBuffer right, ffi::AnyBuffer result)
      : call_{{label_, "wherry.klujax"}, default_queue_of(space)},
        place_{space},
        scalar_(result.element_type() == ffi::DataType::C128 ? Scalar::complex128
                                                             : Scalar::float64),
        left_(region_of(left)),
        right_(region_of(right)),
        result_(region_of(result)) {}

  void run(Operation operation, bool transposed, double sign, ffi::AnyBuffer rows,
           ffi::AnyBuffer columns) {
    const bool keeps_factors = operation == Operation::solve_with_factors;
    if (transposed && !keeps_factors) std::swap(rows, columns);
    CacheLoan loan({right_.extents[1], scalar_, keeps_factors,
                    static_cast<std::int64_t>(ffi::ByteWidth(rows.element_type())), on_host(rows),
                    on_host(columns)},
                   label_);
    if (result_.size() == 0) return;
    if (call_.side() == detail::Side::host) ask_for_huge_pages(result_.data, result_.bytes());
    if (operation == Operation::solve) {
      solve_or_spoil([&](const Argument& active, const Region& b, const Region& x) {
        return engine_of(loan.latest())
            .factor_solve({place_, active, {}}, in(left_), in(b), out(x));
      });
    } else if (keeps_factors) {
      if (!loan.find([&](CachedPattern& each) { return has_these_factors(each); })) {
        engine_of(loan.latest()).factor({place_, no_mask_, {}}, in(left_));
        ++factorisations;
      }
      solve_or_spoil([&](const Argument& active, const Region& b, const Region& x) {
        return engine_of(loan.latest())
            .solve({place_, active, {}}, in(b), out(x), transposed ? Op::transpose : Op::none);
      });
    } else {
      loan.latest().products.take(call_,
                                  {scalar_,
                                   operation == Operation::sample,
                                   sign,
                                   rows_in(result_),
                                   rows_in(left_),
                                   rows_in(right_),
                                   {result_.extents[0], result_.extents[1], right_.extents[2]}});
    }
    detail::backend(call_.side()).wait(call_.queue);
  }

 private:
  Region region_of(const ffi::AnyBuffer& buffer) const {
    return region_at(buffer.untyped_data(),
                     static_cast<std::int64_t>(ffi::ByteWidth(buffer.element_type())),
                     buffer.dimensions(), call_.side());
  }

  std::vector<std::byte> on_host(const ffi::AnyBuffer& indices) const {
    const auto* const data = static_cast<const std::byte*>(indices.untyped_data());
    if (call_.side() == detail::Side::host) return {data, data + indices.size_bytes()};
    std::vector<std::byte> bytes(indices.size_bytes());
    call_.download("indices", bytes.data(), data, static_cast<std::int64_t>(bytes.size()));
    return bytes;
  }

  static Rows rows_in(const Region& region) { return rows_of(as_batch(region)); }
  static Argument in(const Region& region) { return borrow(region, Access::in); }
  static Argument out(const Region& region) { return borrow(region, Access::overwrite); }

  static Region one_side(Region sides, std::int64_t number) {
    sides.data += number * sides.strides[2] * sides.element_size;
    sides.extents[2] = 1;
    return sides;
  }

  Engine& engine_of(CachedPattern& pattern) const {
    if (pattern.engine) return *pattern.engine;
    ++analyses;
    return pattern.engine.emplace(pattern.structure, scalar_, Options{Method::direct});
  }

  bool has_these_factors(const CachedPattern& pattern) const {
    if (!pattern.engine) return false;
    detail::Source& kept = *pattern.engine->factored_values().source;
    if (kept.shape().extents[0] != left_.extents[0]) return false;
    detail::Lease lease(label_, call_.queue);
    lease.add(kept, Access::in);
    lease.open();
    const bool is_same = have_same_bits(call_, lease.region(0).data, left_.data, left_.bytes());
    lease.finish(detail::Written::nothing);
    return is_same;
  }

  /// JAX has no report, so each right-hand side gets its answer or NaN.
  template <class Solve>
  void solve_or_spoil(const Solve& solve) const {
    const auto spoil_doubted = [&](const Outcome& outcome, const Region& x) {
      if (outcome.failed == 0) return;
      const Mask doubted(outcome, is_doubted);
      if (!doubted) return;
      const std::vector<double> nans(x.extents[1] * x.extents[2] * 2, NAN);
      const std::int64_t shape[] = {1, x.extents[1], x.extents[2]};
      solve(doubted.argument(), region_at(nans.data(), x.element_size, {shape, 3}), x);
    };
    const Outcome all = solve(no_mask_, right_, result_);
    spoil_doubted(all, result_);
    if (all.failed == 0 || result_.extents[2] == 1) return;

    // The solver fails a whole system for one NaN in b, but vmap joins independent ones there.
    const Mask mixed(all, [](Status status) { return status == Status::non_finite; });
    for (std::int64_t side = 0; mixed && side < result_.extents[2]; ++side) {
      const Region x = one_side(result_, side);
      spoil_doubted(solve(mixed.argument(), one_side(right_, side), x), x);
    }
  }

  const Label label_ = Label::of_call("wherry.klujax");
  const Call call_;
  const Place place_;
  const Argument no_mask_{};
  const Scalar scalar_;
  const Region left_;
  const Region right_;
  const Region result_;
};

template <class Work>
ffi::Error catching(const Work& work) {
  try {
    const Running running;
    work();
    return ffi::Error::Success();
  } catch (const ShapeError& error) {
    return ffi::Error::InvalidArgument(error.what());
  } catch (const std::exception& error) {
    return ffi::Error::Internal(error.what());
  }
}

ffi::Error on_gpu(void* stream, std::int32_t gpu, ffi::AnyBuffer rows, ffi::AnyBuffer columns,
                  ffi::AnyBuffer left, ffi::AnyBuffer right, ffi::Result<ffi::AnyBuffer> result,
                  std::int32_t operation, bool transposed, double sign) {
  return catching([&] {
    require_gpu(gpu);
    // The solver runs on its own stream, and has finished when it returns.
    detail::Backend& device = detail::backend(detail::Side::device);
    const detail::Queue queue{detail::device_space, reinterpret_cast<std::uintptr_t>(stream),
                              nullptr};
    device.enter(default_queue_of(detail::device_space));
    device.wait(queue);
    Custom(detail::device_space, left, right, *result)
        .run(static_cast<Operation>(operation), transposed, sign, rows, columns);
  });
}

ffi::Error on_cpu(ffi::AnyBuffer rows, ffi::AnyBuffer columns, ffi::AnyBuffer left,
                  ffi::AnyBuffer right, ffi::Result<ffi::AnyBuffer> result, std::int32_t operation,
                  bool transposed, double sign) {
  return catching([&] {
    Custom(host_space(), left, right, *result)
        .run(static_cast<Operation>(operation), transposed, sign, rows, columns);
  });
}

template <class Binding>
auto with_arguments(Binding binding) {
  return std::move(binding)
      .template Arg<ffi::AnyBuffer>()
      .template Arg<ffi::AnyBuffer>()
      .template Arg<ffi::AnyBuffer>()
      .template Arg<ffi::AnyBuffer>()
      .template Ret<ffi::AnyBuffer>()
      .template Attr<std::int32_t>("operation")
      .template Attr<bool>("transposed")
      .template Attr<double>("sign");
}

XLA_FFI_DEFINE_HANDLER(cpu_handler, on_cpu, with_arguments(ffi::Ffi::Bind()));
XLA_FFI_DEFINE_HANDLER(
    gpu_handler, on_gpu,
    with_arguments(ffi::Ffi::Bind().Ctx<ffi::PlatformStream<void*>>().Ctx<ffi::DeviceOrdinal>()));

}  // namespace

void* xla_handler(bool is_on_gpu) {
  return reinterpret_cast<void*>(is_on_gpu ? gpu_handler : cpu_handler);
}

std::tuple<std::int64_t, std::int64_t, std::int64_t> cache_counts() {
  return {cached_patterns(), analyses, factorisations};
}

}  // namespace wherry::python
