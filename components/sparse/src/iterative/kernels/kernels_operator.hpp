#pragma once

// With short rows and a diagonal preconditioner, an iteration is a few kernels of Wherry's, which a
// device replays as a graph. Kokkos Kernels does the rest, between them.

#include <KokkosSparse_spmv.hpp>
#include <optional>
#include <wherry/config.hpp>
#include <wherry/launch/graph.hpp>

#include "iterative/kernels/factors.hpp"
#include "iterative/kernels/gram_schmidt.hpp"
#include "iterative/kernels/launcher.hpp"
#include "iterative/kernels/preconditioners.hpp"
#include "iterative/kernels/updates.hpp"

namespace wherry::detail::sparse {

/// What stays where the kernels run.
struct KeptScalars {
  Recurrence scalars;
  Sums sums;
  rowwise::Projections projections;
};

template <class Exec, class Value>
class KernelsOperator final : public Operator {
  using Own = Types<Exec, Value>;
  template <class Data>
  using View = typename Own::template View<Data>;
  using Pass = rowwise::Orthogonalising<Value>;
  static constexpr bool is_device = Launcher<Exec>::is_device;
  static constexpr bool may_factor = is_device && config::has_cudss;

 public:
  KernelsOperator(const Launcher<Exec>& launcher, const typename Own::Matrix& a,
                  const rowwise::Scaled<Value>& scaled, const Compressed& rows)
      : launcher_(launcher),
        a_(a),
        scaled_(scaled),
        rows_(rows),
        has_long_rows_(is_device && are_long(rows)),
        inverse_diagonal_(Own::template list<Value>("diagonal", a.n)),
        kept_(Own::template list<KeptScalars>("scalars", 1)) {}

  Value* inverse_diagonal() const { return inverse_diagonal_.data(); }

  void prepare(Preconditioner preconditioner, bool has_symmetric_pattern) {
    preconditioner_ = preconditioner;
    cudss_ = nullptr;
    if (is_diagonal()) return;
    launcher_.on_default_instance([&] {
      if (preconditioner == Preconditioner::gauss_seidel) {
        if (!gauss_seidel_) gauss_seidel_.emplace(a_, has_symmetric_pattern);
        gauss_seidel_->take(a_, inverse_diagonal_);
      } else {
        if (!ilu_) ilu_.emplace(a_, Levels(rows_));
        ilu_->take(a_);
      }
    });
  }
  bool has_ilu() const { return ilu_.has_value(); }

  void factor([[maybe_unused]] Cudss& cudss) {
    if constexpr (may_factor) {
      launcher_.for_each_row("wherry::sparse::to_cudss",
                             rowwise::WriteMatrix<Value>{scaled_, cudss.arrays()});
      cudss.factor(*launcher_.call);
      cudss_ = &cudss;
    }
  }
  const Cudss* cudss() const { return cudss_; }

  void axpby(double a, Vector x, double b, Vector y) override { update(a, {}, x, b, y); }

  Sums sums(Vector u, Vector y) override {
    sum_up(rowwise::Multiply<Value>{{}, nullptr, at(y), at(u)}, nullptr, Phase::none);
    Sums found{};
    launcher_.get(&found, &kept_.data()->sums, 1);
    return found;
  }

  void precondition(Vector r, Vector z) override {
    if (is_diagonal()) return update(1, diagonal(), r, 0, z);
    if (cudss_ != nullptr) return solve_with_factors(r, z);
    launcher_.on_default_instance([&] {
      if (preconditioner_ == Preconditioner::ilu) return ilu_->apply(view(r), view(z));
      gauss_seidel_->apply(a_, view(r), view(z));
    });
  }

  void turn(Vector r, Vector v, Vector p, Vector z) override {
    launcher_.for_each_row(
        "wherry::sparse::turn",
        rowwise::Turn<Value>{scalars(), diagonal(), at(r), at(v), at(p), fused(z)});
    if (z != nullptr && !is_diagonal()) precondition(p, z);
  }

  void multiply(Vector z, Vector image, Vector u, Phase phase) override {
    if constexpr (is_device) {
      if (has_long_rows_) {
        const KokkosSparse::CrsMatrix<Value, int, typename Own::Device, void, std::size_t> matrix(
            "wherry::sparse::matrix", a_.n, a_.n, a_.values.size(), a_.values, a_.starts,
            a_.columns);
        launcher_.on_default_instance(
            [&] { KokkosSparse::spmv("N", Value(1), matrix, view(z), Value(0), view(image)); });
        if (phase == Phase::none) return;
      }
    }
    const auto rows = has_long_rows_ ? rowwise::Scaled<Value>{} : scaled_;
    sum_up(rowwise::Multiply<Value>{rows, at(z), at(image), at(u)},
           phase == Phase::none ? nullptr : scalars(), phase);
  }

  void descend(const Descent& vectors, Phase phase) override {
    auto [x, direction, r, image, z, u] = vectors;
    const bool is_whole = z == nullptr || is_diagonal();
    const rowwise::Descend<Value> row{scalars(), diagonal(), at(x),    at(direction),
                                      at(r),     at(image),  fused(z), is_whole ? at(u) : nullptr};
    if (is_whole && phase != Phase::none) return sum_up(row, scalars(), phase);
    launcher_.for_each_row("wherry::sparse::descend",
                           rowwise::Unsummed<rowwise::Descend<Value>>{row});
    if (!is_whole) precondition(r, z);
    if (phase != Phase::none)
      sum_up(rowwise::Multiply<Value>{{}, nullptr, at(r), at(u)}, scalars(), phase);
  }

  Loop loop([[maybe_unused]] const char* name, std::function<void()> iteration) override {
    std::shared_ptr<const Graph> graph;
    if constexpr (is_device) {
      if (runs_ahead() && !has_long_rows_) {
        const Label label = Label::of_call(name, launcher_.call->label().site());
        graph = std::make_shared<const Graph>(launcher_.exec(), label, iteration);
      }
    }
    return [this, graph, iteration = std::move(iteration)](Recurrence& on_host) {
      launcher_.put(scalars(), &on_host, 1);
      while (on_host.stop == Stop::none) {
        const int count = runs_ahead() ? on_host.most_iterations : 1;
        if (graph != nullptr) graph->run(count);
        for (int done = 0; done < count && graph == nullptr; ++done) iteration();
        launcher_.get(&on_host, scalars(), 1);
      }
    };
  }

  std::vector<HessenbergColumn> extend(Vectors basis, int count, int most, Vector work) override {
    const int steps = std::min(most, runs_ahead() ? 10 : 1);
    const std::size_t pitch = Pass::first_part + count + steps;
    Value* const factors = room_for(pitch * (steps + 1));
    Value* const columns = factors + pitch;
    for (int step = 0; step < steps; ++step) {
      Vector w = basis[count + step];
      precondition(basis[count + step - 1], work);
      multiply(work, w, work, Phase::none);
      Value* const column = columns + step * pitch;
      for (const bool is_second : {false, true})
        orthogonalise({at(basis[0]), a_.n, count + step, at(w), factors, column, is_second});
      launcher_.for_each_row("wherry::sparse::normalise",
                             rowwise::Normalise<Value>{column + Pass::left, at(w)});
    }
    std::vector<Value> found(pitch * steps);
    launcher_.get(found.data(), columns, found.size());
    std::vector<HessenbergColumn> added;
    for (int step = 0; step < steps; ++step) {
      std::vector<Number> all(pitch);
      std::transform(&found[step * pitch], &found[step * pitch] + pitch, all.begin(), number);
      const auto first = all.begin() + Pass::first_part;
      added.push_back(
          {{first, first + count + step}, all[Pass::left].real(), all[Pass::length].real()});
    }
    return added;
  }

  void combine(Vectors basis, std::vector<Number> h, Vector y) override {
    std::vector<Value> negated(h.size());
    std::transform(h.begin(), h.end(), negated.begin(), [](const Number& a) {
      return rowwise::value_of<Value>({-a.real(), -a.imag()});
    });
    Value* const column = room_for(Pass::first_part + h.size());
    launcher_.put(column + Pass::first_part, negated.data(), h.size());
    zero(y);
    subtract({at(basis[0]), a_.n, static_cast<int>(h.size()), at(y), column + Pass::first_part,
              column, false});
  }

 private:
  /// One thread of a device would read such a row slowly, and Kokkos Kernels gives it several.
  static bool are_long(const Compressed& rows) {
    const auto is_very_long = [&](auto i) { return rows.starts[i + 1] - rows.starts[i] > 1000; };
    return rows.starts.back() > 32 * rows.size() || count_where(rows.size(), is_very_long) > 0;
  }

  static Number number(const Value& a) { return {rowwise::parts(a).re, rowwise::parts(a).im}; }
  static Value* at(Vector x) { return reinterpret_cast<Value*>(x); }
  View<Value*> view(Vector x) const { return View<Value*>(at(x), a_.n); }
  Recurrence* scalars() const { return &kept_.data()->scalars; }

  bool is_diagonal() const {
    return cudss_ == nullptr &&
           (preconditioner_ == Preconditioner::none || preconditioner_ == Preconditioner::jacobi);
  }
  rowwise::Diagonal<Value> diagonal() const {
    return {preconditioner_ == Preconditioner::jacobi ? inverse_diagonal() : nullptr};
  }
  Value* fused(Vector z) const { return is_diagonal() ? at(z) : nullptr; }

  /// Whether to queue iterations that may turn out needless. A sweep costs more than a wait.
  bool runs_ahead() const { return is_device && is_diagonal(); }

  void update(double a, rowwise::Diagonal<Value> diagonal, Vector x, double b, Vector y) const {
    launcher_.for_each_row("wherry::sparse::update",
                           rowwise::Axpby<Value>{a, diagonal, at(x), b, at(y)});
  }

  template <class Row>
  void sum_up(const Row& row, Recurrence* scalars, Phase phase) const {
    launcher_.reduce("wherry::sparse::sums", rowwise::Summed<Row>{row, scalars, phase},
                     View<Sums>(&kept_.data()->sums));
  }

  void orthogonalise(const Pass& pass) const {
    if (!is_device && pass.is_needless()) return;
    for (int first = 0; first < pass.count; first += rowwise::Projections::count) {
      launcher_.reduce("wherry::sparse::project", rowwise::Project<Value>{pass, first},
                       View<rowwise::Projections>(&kept_.data()->projections));
    }
    subtract(pass);
  }

  void subtract(const Pass& pass) const {
    launcher_.reduce("wherry::sparse::subtract", rowwise::Subtract<Value>{pass},
                     View<Complex<double>>(&kept_.data()->sums.dot));
  }

  void solve_with_factors([[maybe_unused]] Vector r, [[maybe_unused]] Vector z) const {
    if constexpr (may_factor) {
      launcher_.for_each_row("wherry::sparse::to_cudss",
                             rowwise::WriteB<Value>{at(r), scaled_.weights, cudss_->arrays()});
      cudss_->solve(*launcher_.call);
      launcher_.for_each_row("wherry::sparse::from_cudss",
                             rowwise::ReadX<Value>{cudss_->arrays(), at(z)});
    }
  }

  Value* room_for(std::size_t count) {
    if (columns_.size() < count) columns_ = Own::template list<Value>("columns", 2 * count + 512);
    return columns_.data();
  }

  const Launcher<Exec>& launcher_;
  const typename Own::Matrix& a_;
  const rowwise::Scaled<Value> scaled_;
  const Compressed& rows_;
  const bool has_long_rows_;
  View<Value*> inverse_diagonal_;
  View<KeptScalars*> kept_;
  View<Value*> columns_;
  Preconditioner preconditioner_ = Preconditioner::none;
  std::optional<GaussSeidel<Exec, Value>> gauss_seidel_;
  std::optional<Ilu<Exec, Value>> ilu_;
  Cudss* cudss_ = nullptr;
};

}  // namespace wherry::detail::sparse
