#pragma once

#include <KokkosBlas1_axpby.hpp>
#include <KokkosBlas1_dot.hpp>
#include <KokkosBlas1_mult.hpp>
#include <KokkosBlas2_gemv.hpp>
#include <KokkosSparse_spmv.hpp>
#include <optional>
#include <wherry/launch/parallel_for.hpp>
#include <wherry/launch/parallel_reduce.hpp>

#include "iterative/kernels/check.hpp"
#include "iterative/kernels/loading.hpp"
#include "iterative/kernels/preconditioners.hpp"

namespace wherry::detail::sparse {

template <class Exec, class Value>
class KernelsAlgebra final : public Algebra {
  using Own = Types<Exec, Value>;
  template <class Data>
  using View = typename Own::template View<Data>;
  using Given = rowwise::Given<Value>;

 public:
  KernelsAlgebra(const Call& call, const Form& form)
      : lines_(form.lines),
        is_wide_(real_size(form.scalar) == 8),
        a_(Own::matrix("matrix", static_cast<int>(form.structure.n), lines_.indices.size())),
        norms_(Own::template list<double>("norms", a_.n)),
        weights_(Own::template list<double>("weights", a_.n)),
        inverse_diagonal_(Own::template list<Value>("diagonal", a_.n)),
        product_("wherry::sparse::matrix", a_.n, a_.n, a_.values.size(), a_.values, a_.starts,
                 a_.columns) {
    static_assert(sizeof(std::size_t) == sizeof(std::int64_t));
    upload(call, lines_.starts, a_.starts);
    upload(call, std::vector<int>(lines_.indices.begin(), lines_.indices.end()), a_.columns);
    const Indices& duplicates = form.structure.next_duplicate;
    if (!duplicates.empty()) next_duplicate_ = uploaded(call, duplicates);
    if (!duplicates.empty() || !std::is_sorted(lines_.entries.begin(), lines_.entries.end()))
      sources_ = uploaded(call, lines_.entries);
  }

  Survey load(const Rows& values, bool conjugates) override {
    using Load = rowwise::Load<Value>;
    using Inspect = rowwise::Inspect<Value>;
    const auto sizes = maximise<Load::zeros_on_diagonal>(
        "wherry::sparse::load",
        Load{scaled(), given(values), sources_.data(), next_duplicate_.data(), conjugates});
    const auto faults = maximise("wherry::sparse::inspect", Inspect{scaled(), epsilon()});
    has_symmetric_pattern_ = faults.of[Inspect::asymmetric_pattern] == 0;
    const bool is_negative = faults.of[Inspect::not_negative] == 0;
    const double middle = std::sqrt(sizes.of[Load::norm]) / std::sqrt(sizes.of[Load::inverse_norm]);
    common_weight_ = normaliser(middle) * (is_negative ? -1 : 1);
    return {std::isfinite(sizes.of[Load::element]),
            static_cast<std::int64_t>(sizes.of[Load::empty_row]) - 1,
            static_cast<std::int64_t>(sizes.of[Load::zeros_on_diagonal]),
            faults.of[Inspect::not_hermitian] == 0 &&
                (is_negative || faults.of[Inspect::not_positive] == 0),
            faults.of[Inspect::not_floating] == 0,
            faults.of[Inspect::condition]};
  }

  void scale(bool keeps_symmetry) override {
    for_each_row("wherry::sparse::scale",
                 rowwise::Rescale<Value>{scaled(), inverse_diagonal_.data(),
                                         keeps_symmetry ? common_weight_ : 0});
  }

  void prepare(Preconditioner preconditioner) override {
    preconditioner_ = preconditioner;
    if (preconditioner == Preconditioner::gauss_seidel) {
      if (!gauss_seidel_) gauss_seidel_.emplace(a_, has_symmetric_pattern_);
      gauss_seidel_->take(a_, inverse_diagonal_);
    } else if (preconditioner == Preconditioner::ilu) {
      if (!ilu_) ilu_.emplace(a_, Levels(lines_));
      ilu_->take(a_);
    }
  }

  std::string obstacle_to_ilu(std::int64_t room) const override {
    if (ilu_) return {};
    return Levels(lines_).obstacle(room, versions::can_split_ilu_levels,
                                   versions::scans_rows_for_each_level);
  }

  Range survey_b(const Rows& b) override {
    using Measure = rowwise::MeasureB<Value>;
    const auto sizes = maximise("wherry::sparse::measure_b", Measure{given(b), norms_.data()});
    return {std::isfinite(sizes.of[Measure::element]), 1 / sizes.of[Measure::inverse_least],
            sizes.of[Measure::most], sizes.of[Measure::element]};
  }

  void read_b(const Rows& b, double factor, Vector to) override {
    for_each_row("wherry::sparse::read",
                 rowwise::Read<Value>{given(b), weights_.data(), factor, values_at(to)});
  }
  void read_x(const Rows& x, double factor, Vector to) override {
    for_each_row("wherry::sparse::read",
                 rowwise::Read<Value>{given(x), nullptr, factor, values_at(to)});
  }
  void write_x(Vector from, double factor, const Rows& x) override {
    for_each_row("wherry::sparse::write", rowwise::Write<Value>{values_at(from), factor, given(x)});
  }

  Verdict check(Vector b, const Range& range, Vector x, Tolerances tolerances,
                Vector residual) override {
    using Check = rowwise::Check<Value>;
    const double x_size =
        maximise("wherry::sparse::measure_x", rowwise::MeasureX<Value>{values_at(x)}).of[0];
    if (!std::isfinite(x_size)) return {HUGE_VAL, HUGE_VAL, HUGE_VAL, 0};
    const auto worst =
        maximise("wherry::sparse::check", Check{scaled(), values_at(b), values_at(x),
                                                values_at(residual), range, x_size, tolerances});
    return {worst.of[Check::backward_error], worst.of[Check::excess], x_size,
            static_cast<std::int64_t>(worst.of[Check::largest_unknown])};
  }

  Proof prove(Vector b, const Range& range, Vector x) override {
    using Prove = rowwise::Prove<Value>;
    const auto found = maximise<Prove::missed_as_given>(
        "wherry::sparse::prove", Prove{scaled(), values_at(b), values_at(x), epsilon()});
    const double summed = worse(found.of[Prove::missed_as_given] / found.of[Prove::b_as_given],
                                found.of[Prove::missed] / found.of[Prove::b_scaled]);
    return {found.of[Prove::most_error], summed, found.of[Prove::most_missed] / range.most};
  }

  Rows probe_b(int number) override {
    const Rows b = side_of_probe(0);
    for_each_row("wherry::sparse::probe",
                 rowwise::WriteProbe<Value>{norms_.data(), number, given(b)});
    return b;
  }
  Rows probe_x() override { return side_of_probe(1); }

  void multiply(Vector x, Vector product) override {
    KokkosSparse::spmv("N", Value(1), product_, view(x), Value(0), view(product));
  }

  void precondition(Vector r, Vector z) override {
    if (preconditioner_ == Preconditioner::gauss_seidel) {
      gauss_seidel_->apply(a_, view(r), view(z));
    } else if (preconditioner_ == Preconditioner::ilu) {
      ilu_->apply(view(r), view(z));
    } else if (preconditioner_ == Preconditioner::jacobi) {
      KokkosBlas::mult(Value(0), view(z), Value(1), inverse_diagonal_, view(r));
    } else {
      copy(r, z);
    }
  }

  Number dot(Vector x, Vector y) override { return number(KokkosBlas::dot(view(x), view(y))); }

  void axpby(Number a, Vector x, Number b, Vector y) override {
    KokkosBlas::axpby(value(a), view(x), value(b), view(y));
  }

  // Not `gemv`, whose transposed form gives each column only one of a GPU's multiprocessors.
  void orthogonalise(Vector basis, int count, Vector w, Number* h) override {
    constexpr int most_at_once = 16;  // the sums are in a GPU's shared memory
    const View<Value*> factors = room_for_factors(count);
    for (int first = 0; first < count; first += most_at_once) {
      const int some = std::min(most_at_once, count - first);
      KokkosBlas::dot(View<Value*>(factors.data() + first, some), columns(basis, first, some),
                      view(w));
    }
    KokkosBlas::gemv("N", Value(-1), columns(basis, 0, count), factors, Value(1), view(w));
    std::vector<Value> on_host(count);
    Kokkos::deep_copy(host_view(on_host), factors);
    std::transform(on_host.begin(), on_host.end(), h, number);
  }

  void combine(Vector basis, int count, const Number* h, Vector y) override {
    std::vector<Value> on_host(count);
    std::transform(h, h + count, on_host.begin(), value);
    const View<Value*> factors = room_for_factors(count);
    Kokkos::deep_copy(factors, host_view(on_host));
    KokkosBlas::gemv("N", Value(1), columns(basis, 0, count), factors, Value(0), view(y));
  }

 private:
  static Value value(const Number& a) { return Given::value(a.real(), a.imag()); }
  static Number number(const Value& a) { return {rowwise::parts(a).re, rowwise::parts(a).im}; }
  static Value* values_at(Vector x) { return reinterpret_cast<Value*>(x); }
  static auto host_view(std::vector<Value>& list) {
    return Kokkos::View<Value*, Kokkos::LayoutLeft, Kokkos::HostSpace>(list.data(), list.size());
  }

  View<Value*> view(Vector x) const { return View<Value*>(values_at(x), a_.n); }
  View<Value**> columns(Vector basis, std::int64_t first, int count) const {
    return View<Value**>(values_at(basis) + first * a_.n, a_.n, count);
  }
  Given given(const Rows& rows) const { return {rows.data, rows.element, is_wide_}; }
  rowwise::Scaled<Value> scaled() const {
    return {a_.starts.data(), a_.columns.data(), a_.values.data(), norms_.data(), weights_.data()};
  }

  double epsilon() const { return is_wide_ ? DBL_EPSILON : FLT_EPSILON; }

  Rows side_of_probe(std::size_t which) {
    if (probe_.size() == 0) probe_ = View<Value*>("wherry::sparse::probe", 2 * std::size_t(a_.n));
    return {reinterpret_cast<std::byte*>(probe_.data() + which * a_.n), 0, 1, 0};
  }

  View<Value*> room_for_factors(std::size_t count) {
    if (factors_.size() < count) factors_ = Own::template list<Value>("factors", 2 * count + 32);
    return View<Value*>(factors_.data(), count);
  }

  template <class From, class To>
  static void upload(const Call& call, const std::vector<From>& from, const To& to) {
    call.upload("wherry::sparse::pattern", reinterpret_cast<std::byte*>(to.data()), from.data(),
                static_cast<std::int64_t>(from.size() * sizeof(From)));
  }
  static View<std::int64_t*> uploaded(const Call& call, const Indices& from) {
    const auto to = Own::template list<std::int64_t>("pattern", from.size());
    upload(call, from, to);
    return to;
  }

  template <class Row>
  void for_each_row(const char* label, const Row& row) const {
    wherry::parallel_for(Exec{}, label, a_.n, row);
  }
  template <int first_sum = rowwise::Maxima::count, class Row>
  rowwise::Maxima maximise(const char* label, const Row& row) const {
    rowwise::Maxima maxima{};
    wherry::parallel_reduce(Exec{}, label, a_.n, rowwise::Maximise<Row, first_sum>{row}, maxima);
    return maxima;
  }

  const Compressed& lines_;
  bool is_wide_;
  typename Own::Matrix a_;
  View<std::int64_t*> sources_;
  View<std::int64_t*> next_duplicate_;
  View<double*> norms_;
  View<double*> weights_;
  View<Value*> inverse_diagonal_;
  View<Value*> factors_;
  View<Value*> probe_;
  KokkosSparse::CrsMatrix<Value, int, typename Own::Device, void, std::size_t> product_;
  double common_weight_ = 1;
  bool has_symmetric_pattern_ = false;
  Preconditioner preconditioner_ = Preconditioner::none;
  std::optional<GaussSeidel<Exec, Value>> gauss_seidel_;
  std::optional<Ilu<Exec, Value>> ilu_;
};

template <class Value>
std::unique_ptr<Algebra> make_algebra(const Call& call, const Form& form) {
  return on_space(call.queue.space, [&](const auto& exec) -> std::unique_ptr<Algebra> {
    return std::make_unique<KernelsAlgebra<std::decay_t<decltype(exec)>, Value>>(call, form);
  });
}

}  // namespace wherry::detail::sparse
