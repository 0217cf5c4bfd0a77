#include <cuda_runtime_api.h>
#include <cudss.h>

#include <algorithm>
#include <memory>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "contenders.hpp"

namespace perf {
namespace {

template <class Status>
void check(Status status) {
  if (status != Status{}) throw std::runtime_error("cuDSS failed: " + std::to_string(status));
}

template <class T>
using Pinned = std::unique_ptr<T, cudaError_t (*)(void*)>;

template <class T>
Pinned<T> pinned_copy(const std::vector<T>& list) {
  void* memory = nullptr;
  check(cudaMallocHost(&memory, list.size() * sizeof(T)));
  std::uninitialized_copy(list.begin(), list.end(), static_cast<T*>(memory));
  return {static_cast<T*>(memory), cudaFreeHost};
}

template <class T>
class Cudss {
 public:
  Cudss(const Workload<T>& work, int systems, Home home) : work_(work), systems_(systems) {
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
    values_ = upload(values);
    check(cudssMatrixCreateCsr(&a_, work.n, work.n, work.entries(), upload(starts), nullptr,
                               upload(columns), values_, CUDA_R_32I, type, CUDSS_MTYPE_GENERAL,
                               CUDSS_MVIEW_FULL, CUDSS_BASE_ZERO));
    for (cudssMatrix_t* dense : {&b_, &x_}) {
      check(cudssMatrixCreateDn(dense, work.n, work.rhs, work.n, upload(b), type,
                                CUDSS_LAYOUT_COL_MAJOR));
    }
    solutions_ = memory_.back();
    execute(CUDSS_PHASE_ANALYSIS);
    if (home == Home::device) return;
    host_values_ = pinned_copy(values);
    host_x_ = pinned_copy(b);
    check(cudaMemset(values_, 0, value_bytes()));  // so that a right answer proves the upload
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
    if (host_values_)
      check(cudaMemcpyAsync(values_, host_values_.get(), value_bytes(), cudaMemcpyHostToDevice));
    execute(std::exchange(is_factored_, true) ? CUDSS_PHASE_REFACTORIZATION
                                              : CUDSS_PHASE_FACTORIZATION);
    execute(CUDSS_PHASE_SOLVE);
    if (host_x_) download(host_x_.get());
    check(cudaDeviceSynchronize());
  }

  bool is_right() const {
    std::vector<T> fetched(host_x_ ? 0 : unknowns());
    if (!host_x_) download(fetched.data());
    const T* const x = host_x_ ? host_x_.get() : fetched.data();
    return are_solved(work_, {x, 1, work_.n}, systems_, peer_tolerance);
  }

 private:
  std::size_t value_bytes() const { return systems_ * work_.entries() * sizeof(T); }
  std::size_t unknowns() const { return systems_ * work_.b.size(); }

  void download(T* x) const {
    check(cudaMemcpy(x, solutions_, unknowns() * sizeof(T), cudaMemcpyDeviceToHost));
  }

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
  void* values_ = nullptr;
  void* solutions_ = nullptr;
  Pinned<T> host_values_{nullptr, cudaFreeHost};
  Pinned<T> host_x_{nullptr, cudaFreeHost};
  cudssHandle_t handle_{};
  cudssConfig_t config_{};
  cudssData_t data_{};
  cudssMatrix_t a_{};
  cudssMatrix_t b_{};
  cudssMatrix_t x_{};
};

}  // namespace

template <class T>
Contender cudss_batch(const Workload<T>& work, Home home) {
  const auto systems = static_cast<int>(std::min<std::int64_t>(work.batch, 32768));
  const auto cudss = std::make_shared<Cudss<T>>(work, systems, home);
  return {home == Home::device ? "cudss" : "cudss_from_host", systems, [cudss] { cudss->run(); },
          [cudss] { return cudss->is_right(); }};
}

template Contender cudss_batch(const Workload<double>&, Home);
template Contender cudss_batch(const Workload<Complex>&, Home);

}  // namespace perf
