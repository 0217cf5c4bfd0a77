#include "iterative/device_factors.hpp"

#include <algorithm>
#include <numeric>
#include <utility>
#include <wherry/config.hpp>
#include <wherry/diagnostics/error.hpp>

#include "choice.hpp"
#include "direct/matching.hpp"

namespace wherry::detail::sparse {

void DeviceFactors::analyse([[maybe_unused]] const Call& call, std::vector<int> places) {
  if (cudss_ != nullptr && places == places_) return;
  cudss_.reset();
  places_ = std::move(places);
  if constexpr (config::has_cudss) {
    cudss_ = Cudss::analyse(call, rows_, places_, is_complex(problem_.scalar));
  }
}

/// A matching of the transpose, whose rows are the unknowns.
void DeviceFactors::match(const Call& call, Algebra& algebra) {
  Matching matching(rows_, algebra.sizes());
  std::vector<int> places(rows_.size());
  for (int i = 0; i < rows_.size(); ++i) places[matching.row_of_column[i]] = i;
  analyse(call, std::move(places));

  std::vector<double>& units = matching.row_scales;
  const double largest = *std::max_element(units.begin(), units.end());
  for (double& unit : units) unit = std::max(unit / largest, DBL_MIN);
  call.upload("wherry::sparse::units", reinterpret_cast<std::byte*>(cudss_->arrays().units),
              units.data(), rows_.size() * std::int64_t{sizeof(double)});
  is_matched_ = true;
}

void DeviceFactors::factor(const Call& call, Algebra& algebra, bool matches) {
  if (matches) match(call, algebra);
  if (cudss_ == nullptr) {
    std::vector<int> same(rows_.size());
    std::iota(same.begin(), same.end(), 0);
    analyse(call, std::move(same));
  }
  is_factored_ = cudss_->bytes() <= factor_memory(problem_, Side::device);
  if (is_factored_) algebra.factor(*cudss_);
}

void DeviceFactors::make_next(const Call& call, Algebra& algebra) {
  const bool is_second = std::exchange(is_factored_, false);
  const bool matches = is_second || (cudss_ == nullptr && problem_.has_shuffled_rows);
  for (bool is_retry = false;; is_retry = true) {
    try {
      factor(call, algebra, matches);
      break;
    } catch (const OutOfMemory&) {
      // cuDSS allocates outside the pool, which may be sitting on the memory that it needs.
      cudss_.reset();
      if (is_retry || !pool(call.side()).free_idle_blocks()) throw;
    }
  }
  if (is_factored_) return;
  const std::string bytes = std::to_string(std::exchange(cudss_, nullptr)->bytes());
  is_too_large_ = !is_second && problem_.options.method != Method::cudss;
  throw OutOfMemory(call.label().describe() + ": cuDSS needs " + bytes +
                    " bytes for the factors, but Options::factor_memory allows " +
                    std::to_string(factor_memory(problem_, Side::device)) + ".");
}

}  // namespace wherry::detail::sparse
