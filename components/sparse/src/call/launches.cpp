#include "call/launches.hpp"

#include <atomic>
#include <exception>
#include <wherry/launch/parallel_for.hpp>

#include "kernels/numbers.hpp"

namespace wherry::detail::sparse {
namespace {

/// Calls `fn(exec)` with the queue's own instance, or the one that has to stand in for it.
template <class Fn>
void on_instance(Space space, const Queue& queue, const Fn& fn) {
  on_space(space, [&](const auto& usual) {
    using Exec = std::decay_t<decltype(usual)>;
    const bool has_own = queue.instance != nullptr && queue.space == ExecutionTraits<Exec>::space;
    fn(has_own ? *static_cast<const Exec*>(queue.instance) : usual);
  });
}

struct Workers {
  const std::function<void(int)>* work;
  void operator()(std::int64_t worker) const { (*work)(static_cast<int>(worker)); }
};

template <class Cell>
struct EachCell {
  Cell cell;
  std::int64_t elements;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const { cell(i / elements, i % elements); }
};

template <class Cell>
struct EachRow {
  Cell cell;
  std::int64_t elements;
  void operator()(std::int64_t k) const {
    for (std::int64_t i = 0; i < elements; ++i) cell(k, i);
  }
};

template <class Cell>
void for_each_cell(const Call& call, const char* label, const Extents& extents, const Cell& cell) {
  on_instance(call.queue.space, call.queue, [&](const auto& exec) {
    if constexpr (ExecutionTraits<std::decay_t<decltype(exec)>>::is_device) {
      parallel_for(exec, label, extents.members * extents.elements,
                   EachCell<Cell>{cell, extents.elements});
    } else {
      parallel_for(exec, label, extents.members, EachRow<Cell>{cell, extents.elements});
    }
  });
}

KOKKOS_INLINE_FUNCTION std::int64_t offset(const Rows& rows, const int* members, std::int64_t k,
                                           std::int64_t element, std::int64_t column) {
  return (members != nullptr ? members[k] : k) * rows.member + element * rows.element +
         column * rows.column;
}

struct CopyCell {
  ListedRows to;
  ListedRows from;
  std::int64_t columns;
  std::int64_t reals;  // in a value
  bool is_wide;

  template <class Real>
  KOKKOS_FUNCTION void copy(std::int64_t k, std::int64_t i) const {
    for (std::int64_t r = 0; r < columns; ++r) {
      Real* const target =
          reinterpret_cast<Real*>(to.rows.data) + reals * offset(to.rows, to.members, k, i, r);
      const Real* const source = reinterpret_cast<const Real*>(from.rows.data) +
                                 reals * offset(from.rows, from.members, k, i, r);
      target[0] = source[0];
      target[reals - 1] = source[reals - 1];
    }
  }

  KOKKOS_FUNCTION void operator()(std::int64_t k, std::int64_t i) const {
    is_wide ? copy<double>(k, i) : copy<float>(k, i);
  }
};

struct ProductCell {
  OuterProducts job;
  std::int64_t reals;
  bool is_wide;

  template <class Real>
  KOKKOS_FUNCTION void take(std::int64_t k, std::int64_t entry) const {
    const auto at = [&](const Rows& rows, std::int64_t element, std::int64_t column) {
      return reinterpret_cast<Real*>(rows.data) +
             reals * offset(rows, job.members, k, element, column);
    };
    const auto load = [&](const Real* parts) {
      return Complex<Real>{parts[0], reals == 2 ? parts[1] : 0};
    };
    Complex<Real> sum{};
    for (std::int64_t r = 0; r < job.extents.columns; ++r) {
      subtract(sum, load(at(job.left, job.rows[entry], r)),
               conjugate_if(job.conjugates_right, load(at(job.right, job.columns[entry], r))));
    }
    Real* const result = at(job.result, entry, 0);
    result[0] = sum.re;
    if (reals == 2) result[1] = sum.im;
  }

  KOKKOS_FUNCTION void operator()(std::int64_t k, std::int64_t entry) const {
    is_wide ? take<double>(k, entry) : take<float>(k, entry);
  }
};

}  // namespace

Queue default_queue_of(Space space) {
  return on_space(space, [space](const auto& exec) {
    return Queue{space, queue_of(space, exec).id, nullptr};
  });
}

Space space_that_runs(Space space) {
  return on_space(space, [space](const auto& exec) { return queue_of(space, exec).space; });
}

void for_each_task(const Call& call, const char* label, std::int64_t tasks, int workers,
                   const std::function<void(std::int64_t, int)>& work) {
  std::atomic<std::int64_t> next{0};
  std::atomic<bool> has_failed{false};
  std::exception_ptr failure;
  const auto each = [&](int worker) {
    try {
      for (std::int64_t task = next++; task < tasks && !has_failed; task = next++)
        work(task, worker);
    } catch (...) {
      if (!has_failed.exchange(true)) failure = std::current_exception();
    }
  };
  const std::function<void(int)> erased = std::cref(each);
  const std::int64_t count = std::min<std::int64_t>(workers, tasks);
  if (count > 1 && space_that_runs(Space::openmp) == Space::openmp) {
    on_instance(Space::openmp, call.queue, [&](const auto& exec) {
      if constexpr (!ExecutionTraits<std::decay_t<decltype(exec)>>::is_device)
        parallel_for(exec, label, count, Workers{&erased});
    });
  } else {
    each(0);  // as a launch, it would keep other threads' solvers from the one serial instance
  }
  if (failure) std::rethrow_exception(failure);
}

void copy_rows(const Call& call, Scalar scalar, const ListedRows& to, const ListedRows& from,
               const Extents& extents) {
  for_each_cell(
      call, "wherry::sparse::copy_rows", extents,
      CopyCell{to, from, extents.columns, is_complex(scalar) ? 2 : 1, real_size(scalar) == 8});
}

void take_outer_products(const Call& call, const OuterProducts& products) {
  for_each_cell(
      call, "wherry::sparse::outer_products", products.extents,
      ProductCell{products, is_complex(products.scalar) ? 2 : 1, real_size(products.scalar) == 8});
}

}  // namespace wherry::detail::sparse
