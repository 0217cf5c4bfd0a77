#include "call/launches.hpp"

#include <wherry/launch/parallel_for.hpp>

#include "device/host_threads.hpp"
#include "kernels/numbers.hpp"
#include "pattern/passes.hpp"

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
void for_each_cell(const Call& call, const char* label, const Extents& extents, const Cell& cell) {
  const std::int64_t cells = extents.members * extents.elements;
  if (call.side() == Side::device) {
    return on_instance(call.queue.space, call.queue, [&](const auto& exec) {
      if constexpr (ExecutionTraits<std::decay_t<decltype(exec)>>::is_device)
        parallel_for(exec, label, cells, EachCell<Cell>{cell, extents.elements});
    });
  }
  // Threads that first touch one huge page together each clear a copy of it.
  const auto part = std::clamp<std::int64_t>(cells / 4 / call.host_threads(), 1 << 14, 1 << 20);
  for_each_task(call, label, (cells + part - 1) / part, call.host_threads(),
                [&](std::int64_t task, int /*worker*/) {
                  const Cell own = cell;  // which no store can alias
                  auto [k, i] = std::div(task * part, extents.elements);
                  for (auto left = std::min(part, cells - task * part); left > 0; --left) {
                    own(k, i);
                    k += ++i == extents.elements ? 1 : 0;
                    i = i == extents.elements ? 0 : i;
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

/// Of the values if it `samples`, and else of the vectors.
template <class Real, bool is_complex, bool samples>
struct ProductCell {
  using Value = ValueOf<Real, is_complex>;

  KOKKOS_FUNCTION Real* at(const Rows& rows, std::int64_t k, std::int64_t element,
                           std::int64_t column) const {
    return reinterpret_cast<Real*>(rows.data) +
           (is_complex ? 2 : 1) * offset(rows, job.members, k, element, column);
  }
  KOKKOS_FUNCTION static Value load(const Real* parts) {
    if constexpr (is_complex) {
      return {parts[0], parts[1]};
    } else {
      return *parts;
    }
  }
  KOKKOS_FUNCTION void store(Real* parts, const Value& negated) const {
    const Value sum = scaled(negated, static_cast<Real>(-job.sign));
    if constexpr (is_complex) {
      parts[0] = sum.re;
      parts[1] = sum.im;
    } else {
      *parts = sum;
    }
  }

  KOKKOS_FUNCTION void operator()(std::int64_t k, std::int64_t i) const {
    Value sum{};
    for (std::int64_t r = 0; r < job.extents.columns; ++r) {
      if constexpr (samples) {
        subtract(sum, load(at(job.left, k, places.rows[i], r)),
                 conjugate_if(job.conjugates_right, load(at(job.right, k, places.columns[i], r))));
      } else {
        sum = {};
        for (std::int64_t t = places.starts[i]; t < places.starts[i + 1]; ++t) {
          const std::int64_t entry = places.by_rows[t];
          subtract(sum, load(at(job.left, k, entry, 0)),
                   load(at(job.right, k, places.columns[entry], r)));
        }
        store(at(job.result, k, i, r), sum);
      }
    }
    if constexpr (samples) store(at(job.result, k, i, 0), sum);
  }

  PatternProduct job;
  Places places;
};

struct CompareCell {
  KOKKOS_FUNCTION void operator()(std::int64_t /*k*/, std::int64_t i) const {
    if (a[i] != b[i]) Kokkos::atomic_exchange(differs, 1);
  }

  const std::uint32_t* a;
  const std::uint32_t* b;
  int* differs;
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
  const auto start = [&](int count, const std::function<void(int)>& each) {
    if (space_that_runs(Space::openmp) != Space::openmp) {
      // Old Kokkos gives its threads only to the one that started it, but OpenMP has no such limit.
      const auto turn = lock_instance({Space::openmp, 0, nullptr});
      return run_on_host_threads(count, each);
    }
    on_instance(Space::openmp, call.queue, [&](const auto& exec) {
      if constexpr (!ExecutionTraits<std::decay_t<decltype(exec)>>::is_device)
        parallel_for(exec, label, count, Workers{&each});
    });
  };
  const auto interruptible = [&](std::int64_t task, int worker) {
    allow_interruption();
    work(task, worker);
  };
  share_tasks(tasks, workers, std::cref(start), std::cref(interruptible));
}

void copy_rows(const Call& call, Scalar scalar, const ListedRows& to, const ListedRows& from,
               const Extents& extents) {
  for_each_cell(
      call, "wherry::sparse::copy_rows", extents,
      CopyCell{to, from, extents.columns, is_complex(scalar) ? 2 : 1, real_size(scalar) == 8});
}

void take_product(const Call& call, const PatternProduct& product, const Places& places) {
  with_type_of(product.scalar, [&](auto type) {
    using Real = typename decltype(type)::real;
    constexpr bool is_complex = decltype(type)::is_complex;
    if (product.samples) {
      for_each_cell(call, "wherry::sparse::outer_products", product.extents,
                    ProductCell<Real, is_complex, true>{product, places});
    } else {
      for_each_cell(call, "wherry::sparse::products", product.extents,
                    ProductCell<Real, is_complex, false>{product, places});
    }
  });
}

bool have_same_bits(const Call& call, const std::byte* a, const std::byte* b, std::int64_t bytes) {
  if (call.side() != Side::device) return std::memcmp(a, b, bytes) == 0;
  constexpr const char* name = "wherry::sparse::compare";
  int differs = 0;
  const ScopedBuffer flag = call.buffer(name, sizeof differs);
  call.upload(name, flag.data(), &differs, sizeof differs);
  for_each_cell(
      call, name, {1, bytes / 4, 1},
      CompareCell{reinterpret_cast<const std::uint32_t*>(a),
                  reinterpret_cast<const std::uint32_t*>(b), reinterpret_cast<int*>(flag.data())});
  call.download(name, &differs, flag.data(), sizeof differs);
  return differs == 0;
}

}  // namespace wherry::detail::sparse
