#include <cuda_runtime_api.h>
#include <cudss.h>

#include <algorithm>
#include <memory>
#include <numeric>
#include <stdexcept>

#include "contenders.hpp"

namespace perf {
namespace {

template <class Status>
void check(Status status) {
  if (status != Status{}) throw std::runtime_error("cuDSS failed: " + std::to_string(status));
}

template <class T>
class Cudss {
 public:
  Cudss(const Workload<T>& work, int systems) : work_(work), systems_(systems) {
    std::vector<int> starts(work.n + 1);
    for (const int row : work.rows) ++starts[row + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<int> next = starts;
    std::vector<int> columns(work.entries());
    std::vector<int> place(work.entries());
    for (int j = 0; j < work.n; ++j) {
      for (int e = work.starts[j]; e < work.starts[j + 1]; ++e)
        columns[place[e] = next[work.rows[e]]++] = j;
    }
    std::vector<T> values(systems * work.entries());
    std::vector<T> b(systems * work.b.size());
    for (std::int64_t k = 0; k < systems; ++k) {
      for (std::int64_t e = 0; e < work.entries(); ++e)
        values[k * work.entries() + place[e]] = work.values_of(k)[e];
      for (std::size_t i = 0; i < work.b.size(); ++i)
        b[(k * work.rhs + i % work.rhs) * work.n + i / work.rhs] = work.b[i];
    }

    const cudaDataType_t type = std::is_same_v<T, Complex> ? CUDA_C_64F : CUDA_R_64F;
    check(cudssCreate(&handle_));
    check(cudssConfigCreate(&config_));
    check(cudssDataCreate(handle_, &data_));
    check(cudssConfigSet(config_, CUDSS_CONFIG_UBATCH_SIZE, &systems_, sizeof systems_));
    check(cudssMatrixCreateCsr(&a_, work.n, work.n, work.entries(), upload(starts), nullptr,
                               upload(columns), upload(values), CUDA_R_32I, type,
                               CUDSS_MTYPE_GENERAL, CUDSS_MVIEW_FULL, CUDSS_BASE_ZERO));
    for (cudssMatrix_t* dense : {&b_, &x_}) {
      check(cudssMatrixCreateDn(dense, work.n, work.rhs, work.n, upload(b), type,
                                CUDSS_LAYOUT_COL_MAJOR));
    }
    execute(CUDSS_PHASE_ANALYSIS);
  }

  Cudss(const Cudss&) = delete;
  Cudss& operator=(const Cudss&) = delete;
  ~Cudss() {
    for (cudssMatrix_t matrix : {a_, b_, x_}) cudssMatrixDestroy(matrix);
    cudssDataDestroy(handle_, data_);
    cudssConfigDestroy(config_);
    cudssDestroy(handle_);
    for (void* memory : memory_) cudaFree(memory);
  }

  void run() {
    execute(std::exchange(is_factored_, true) ? CUDSS_PHASE_REFACTORIZATION
                                              : CUDSS_PHASE_FACTORIZATION);
    execute(CUDSS_PHASE_SOLVE);
    check(cudaDeviceSynchronize());
  }

  bool is_right() const {
    std::vector<T> x(systems_ * work_.b.size());
    check(cudaMemcpy(x.data(), memory_.back(), x.size() * sizeof(T), cudaMemcpyDeviceToHost));
    return are_solved(work_, {x.data(), 1, work_.n}, systems_, peer_tolerance);
  }

 private:
  template <class Element>
  void* upload(const std::vector<Element>& list) {
    check(cudaMalloc(&memory_.emplace_back(), list.size() * sizeof(Element)));
    check(cudaMemcpy(memory_.back(), list.data(), list.size() * sizeof(Element),
                     cudaMemcpyHostToDevice));
    return memory_.back();
  }

  void execute(int phase) { check(cudssExecute(handle_, phase, config_, data_, a_, x_, b_)); }

  const Workload<T>& work_;
  int systems_;
  bool is_factored_ = false;
  std::vector<void*> memory_;
  cudssHandle_t handle_{};
  cudssConfig_t config_{};
  cudssData_t data_{};
  cudssMatrix_t a_{};
  cudssMatrix_t b_{};
  cudssMatrix_t x_{};
};

}  // namespace

template <class T>
Contender cudss_batch(const Workload<T>& work) {
  const auto systems = static_cast<int>(std::min<std::int64_t>(work.batch, 32768));
  const auto cudss = std::make_shared<Cudss<T>>(work, systems);
  return {"cudss", systems, [cudss] { cudss->run(); }, [cudss] { return cudss->is_right(); }};
}

template Contender cudss_batch(const Workload<double>&);
template Contender cudss_batch(const Workload<Complex>&);

}  // namespace perf
