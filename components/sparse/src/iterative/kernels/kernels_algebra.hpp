#pragma once

#include "iterative/kernels/check.hpp"
#include "iterative/kernels/kernels_operator.hpp"
#include "iterative/kernels/loading.hpp"

namespace wherry::detail::sparse {

template <class Exec, class Value>
class KernelsAlgebra final : public Algebra {
  using Own = Types<Exec, Value>;
  template <class Data>
  using View = typename Own::template View<Data>;
  using Given = rowwise::Given<Value>;

 public:
  KernelsAlgebra(const Call& call, const Form& form)
      : launcher_{&call, static_cast<int>(form.structure.n)},
        lines_(form.lines),
        is_wide_(real_size(form.scalar) == 8),
        a_(Own::matrix("matrix", launcher_.n, lines_.indices.size())),
        norms_(Own::template list<double>("norms", a_.n)),
        weights_(Own::template list<double>("weights", a_.n)),
        operator_(launcher_, a_, scaled(), lines_) {
    static_assert(sizeof(std::size_t) == sizeof(std::int64_t));
    upload(lines_.starts.data(), a_.starts.data(), a_.starts.size() * sizeof(std::size_t));
    upload(as_words(lines_.indices).get(), a_.columns.data(), a_.columns.size() * sizeof(int));
    next_duplicate_ = uploaded(form.structure.next_duplicate);
    sources_ = uploaded(lines_.entries);
  }

  void enter(const Call& call) override { launcher_.call = &call; }
  Operator& operations() override { return operator_; }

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
            2 * sizes.of[Load::outweighed_diagonals] > a_.n,
            faults.of[Inspect::not_hermitian] == 0 &&
                (is_negative || faults.of[Inspect::not_positive] == 0),
            faults.of[Inspect::not_floating] == 0,
            faults.of[Inspect::condition]};
  }

  void scale(bool keeps_symmetry) override {
    for_each_row("wherry::sparse::scale",
                 rowwise::Rescale<Value>{scaled(), operator_.inverse_diagonal(),
                                         keeps_symmetry ? common_weight_ : 0});
  }

  void prepare(Preconditioner preconditioner) override {
    operator_.prepare(preconditioner, has_symmetric_pattern_);
  }

  std::string obstacle_to_ilu(std::int64_t room) const override {
    if (operator_.has_ilu()) return {};
    return Levels(lines_).obstacle(room, versions::can_split_ilu_levels,
                                   versions::scans_rows_for_each_level);
  }

  std::vector<double> sizes() override {
    std::vector<Value> values(a_.values.size());
    std::vector<double> weights(a_.n);
    download(values, a_.values.data());
    download(weights, weights_.data());
    std::vector<double> found(values.size());
    for (int i = 0; i < a_.n; ++i) {
      for (auto e = lines_.starts[i]; e < lines_.starts[i + 1]; ++e)
        found[e] = rowwise::modulus(values[e] / weights[i]);
    }
    return found;
  }

  void factor(Cudss& cudss) override { operator_.factor(cudss); }
  void measure_in_units(bool is_on) override { measures_in_units_ = is_on; }

  Range survey_b(const Rows& b) override {
    using Measure = rowwise::MeasureB<Value>;
    const auto sizes = maximise("wherry::sparse::measure_b", Measure{given(b), measured().norms});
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
        maximise("wherry::sparse::measure_x", rowwise::MeasureX<Value>{measured(), values_at(x)})
            .of[0];
    if (!std::isfinite(x_size)) return {HUGE_VAL, HUGE_VAL, HUGE_VAL, HUGE_VAL, 0};
    const auto worst = maximise<Check::square>(
        "wherry::sparse::check", Check{measured(), values_at(b), values_at(x), values_at(residual),
                                       range, x_size, tolerances});
    const double square = worst.of[Check::square];
    return {worst.of[Check::backward_error], worst.of[Check::excess], x_size,
            std::isnan(square) ? HUGE_VAL : std::sqrt(square),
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
                 rowwise::WriteProbe<Value>{measured().norms, number, given(b)});
    return b;
  }
  Rows probe_x() override { return side_of_probe(1); }

 private:
  static Value* values_at(Vector x) { return reinterpret_cast<Value*>(x); }

  Given given(const Rows& rows) const { return {rows.data, rows.element, is_wide_}; }
  rowwise::Scaled<Value> scaled() const {
    return {a_.starts.data(), a_.columns.data(), a_.values.data(), norms_.data(), weights_.data()};
  }

  rowwise::Scaled<Value> measured() const {
    rowwise::Scaled<Value> a = scaled();
    if (!measures_in_units_) return a;
    a.norms = operator_.cudss()->arrays().norms;
    a.units = operator_.cudss()->arrays().units;
    return a;
  }

  double epsilon() const { return is_wide_ ? DBL_EPSILON : FLT_EPSILON; }

  Rows side_of_probe(std::size_t which) {
    if (probe_.size() == 0) {
      probe_ = Own::template list<Value>("probe", 2 * std::size_t(a_.n));
      operator_.zero(reinterpret_cast<Vector>(probe_.data() + a_.n));
    }
    return {reinterpret_cast<std::byte*>(probe_.data() + which * a_.n), 0, 1, 0};
  }

  void upload(const void* from, void* to, std::size_t bytes) const {
    launcher_.call->upload("wherry::sparse::pattern", static_cast<std::byte*>(to), from,
                           static_cast<std::int64_t>(bytes));
  }
  View<std::int64_t*> uploaded(const Indices& from) const {
    if (from.empty()) return {};
    const auto to = Own::template list<std::int64_t>("pattern", from.size());
    upload(from.data(), to.data(), from.size() * sizeof(std::int64_t));
    return to;
  }
  template <class T>
  void download(std::vector<T>& to, const T* from) const {
    launcher_.call->download("wherry::sparse::matrix", to.data(),
                             reinterpret_cast<const std::byte*>(from),
                             static_cast<std::int64_t>(to.size() * sizeof(T)));
  }

  template <class Row>
  void for_each_row(const char* label, const Row& row) const {
    launcher_.for_each_row(label, row);
  }
  template <int first_sum = rowwise::Maxima::count, class Row>
  rowwise::Maxima maximise(const char* label, const Row& row) const {
    rowwise::Maxima maxima{};
    launcher_.reduce(label, rowwise::Maximise<Row, first_sum>{row}, maxima);
    return maxima;
  }

  Launcher<Exec> launcher_;
  const Compressed& lines_;
  bool is_wide_;
  typename Own::Matrix a_;
  View<std::int64_t*> sources_;
  View<std::int64_t*> next_duplicate_;
  View<double*> norms_;
  View<double*> weights_;
  View<Value*> probe_;
  KernelsOperator<Exec, Value> operator_;
  double common_weight_ = 1;
  bool has_symmetric_pattern_ = false;
  bool measures_in_units_ = false;
};

template <class Value>
std::unique_ptr<Algebra> make_algebra(const Call& call, const Form& form) {
  return on_space(call.queue.space, [&](const auto& exec) -> std::unique_ptr<Algebra> {
    return std::make_unique<KernelsAlgebra<std::decay_t<decltype(exec)>, Value>>(call, form);
  });
}

}  // namespace wherry::detail::sparse
