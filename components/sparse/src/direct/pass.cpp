#include "direct/pass.hpp"

#include "call/launches.hpp"

namespace wherry::detail::sparse {
namespace {
constexpr const char* verdicts_name = "wherry::sparse::verdicts";
}

Pass::Pass(const Call& call, const Plan& plan, Job job, Op op, const Members& members)
    : call_(call), members_(call, members) {
  job.elimination = plan.elimination;
  job.sweep = op == Op::none ? plan.plain : plan.transposed;
  job.conjugates = op == Op::adjoint;
  job.members = members_.data();
  job.count = members.count();
  const std::int64_t results = std::int64_t{job.count} * (job.estimates_error ? 2 : 1);
  if (call.side() == Side::host) {
    verdicts_.resize(results);
    job.find_tables_in(plan.tables.data());
    job.verdicts = verdicts_.data();
    run_in_lanes(call, job);
    return;
  }

  Lease tables(call.label(), call.queue);
  tables.add(plan.tracked_tables(call.label()), Access::in);
  tables.open();
  job.find_tables_in(tables.region(0).data);
  far_verdicts_.emplace(call.buffer(verdicts_name, results * std::int64_t{sizeof(float)}));
  job.verdicts = reinterpret_cast<float*>(far_verdicts_->data());
  if constexpr (has_device) {
    if (call.side() == Side::device) run_in_device_teams(call, job);
  }
  if (call.side() == Side::emulated) run_in_lanes(call, job);
  tables.finish(Written::nothing);
  verdicts_.resize(results);  // while the device works
}

std::vector<float> Pass::finish() {
  if (far_verdicts_) {
    call_.download(verdicts_name, verdicts_.data(), far_verdicts_->data(),
                   static_cast<std::int64_t>(verdicts_.size() * sizeof(float)));
  }
  return std::move(verdicts_);
}

}  // namespace wherry::detail::sparse
