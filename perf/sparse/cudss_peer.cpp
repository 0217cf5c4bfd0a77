#include <cuda_runtime_api.h>
#include <cudss.h>

#include <algorithm>
#include <chrono>
#include <memory>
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

/// cuDSS's objects for one pattern, and the GPU's memory for them.
template <class T>
class Session {
 public:
  Session() {
    check(cudssCreate(&handle_));
    check(cudssConfigCreate(&config_));
    check(cudssDataCreate(handle_, &data_));
  }
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() {
    for (cudssMatrix_t matrix : {a_, b_, x_}) cudssMatrixDestroy(matrix);
    cudssDataDestroy(handle_, data_);
    cudssConfigDestroy(config_);
    cudssDestroy(handle_);
    for (void* memory : memory_) cudaFree(memory);
  }

  void set(cudssConfigParam_t option, int value) {
    check(cudssConfigSet(config_, option, &value, sizeof value));
  }

  void use_threads() {
    const std::string layer = "libcudss_mtlayer_gomp.so." + std::to_string(CUDSS_VERSION_MAJOR);
    check(cudssSetThreadingLayer(handle_, layer.c_str()));
  }

  template <class Element>
  Element* allocate(std::size_t count) {
    check(cudaMalloc(&memory_.emplace_back(), count * sizeof(Element)));
    return static_cast<Element*>(memory_.back());
  }

  template <class Element>
  Element* upload(const std::vector<Element>& list) {
    auto* const to = allocate<Element>(list.size());
    check(cudaMemcpy(to, list.data(), list.size() * sizeof(Element), cudaMemcpyHostToDevice));
    return to;
  }

  void analyse(const Workload<T>& work, const ByRows<T>& rows, T* values, T* b, T* x,
               bool is_symmetric = false) {
    const auto mtype = is_symmetric ? CUDSS_MTYPE_SYMMETRIC : CUDSS_MTYPE_GENERAL;
    const auto mview = is_symmetric ? CUDSS_MVIEW_UPPER : CUDSS_MVIEW_FULL;
    int* const starts = upload(rows.starts);
    int* const columns = upload(rows.columns);
#if CUDSS_VERSION < 800
    const auto type = std::is_same_v<T, Complex> ? CUDA_C_64F : CUDA_R_64F;
    check(cudssMatrixCreateCsr(&a_, work.n, work.n, work.entries(), starts, nullptr, columns,
                               values, CUDA_R_32I, type, mtype, mview, CUDSS_BASE_ZERO));
#else
    const auto type = std::is_same_v<T, Complex> ? CUDSS_C_64F : CUDSS_R_64F;
    check(cudssMatrixCreateCsr(&a_, work.n, work.n, work.entries(), starts, nullptr, columns,
                               values, CUDSS_R_32I, CUDSS_R_32I, type, mtype, mview,
                               CUDSS_BASE_ZERO));
    set(CUDSS_CONFIG_MATCHING_ALG, CUDSS_MATCHING_ALG_NONE);  // which these matrices do not need
#endif
    check(cudssMatrixCreateDn(&b_, work.n, work.rhs, work.n, b, type, CUDSS_LAYOUT_COL_MAJOR));
    check(cudssMatrixCreateDn(&x_, work.n, work.rhs, work.n, x, type, CUDSS_LAYOUT_COL_MAJOR));
    execute(CUDSS_PHASE_ANALYSIS);
  }

  void factor_solve(T* values, T* x) {
    check(cudssMatrixSetValues(a_, values));
    check(cudssMatrixSetValues(x_, x));
    execute(std::exchange(is_factored_, true) ? CUDSS_PHASE_REFACTORIZATION
                                              : CUDSS_PHASE_FACTORIZATION);
    execute(CUDSS_PHASE_SOLVE);
  }

 private:
  void execute(int phase) { check(cudssExecute(handle_, phase, config_, data_, a_, x_, b_)); }

  bool is_factored_ = false;
  std::vector<void*> memory_;
  cudssHandle_t handle_{};
  cudssConfig_t config_{};
  cudssData_t data_{};
  cudssMatrix_t a_{};
  cudssMatrix_t b_{};
  cudssMatrix_t x_{};
};

template <class T>
class UniformBatch {
 public:
  UniformBatch(const Workload<T>& work, int systems, Home home) : work_(work), systems_(systems) {
    const ByRows<T> rows(work, systems);
    std::vector<T> b(systems * work.b.size());
    for (std::int64_t k = 0; k < systems; ++k) {
      for (std::size_t i = 0; i < work.b.size(); ++i)
        b[(k * work.rhs + i % work.rhs) * work.n + i / work.rhs] = work.b[i];
    }
    session_.set(CUDSS_CONFIG_UBATCH_SIZE, systems);
    values_ = session_.upload(rows.values);
    solutions_ = session_.upload(b);
    session_.analyse(work, rows, values_, session_.upload(b), solutions_);
    if (home == Home::device) return;
    host_values_ = pinned_copy(rows.values);
    host_x_ = pinned_copy(b);
    check(cudaMemset(values_, 0, value_bytes()));  // so that a right answer proves the upload
  }

  void run() {
    if (host_values_)
      check(cudaMemcpyAsync(values_, host_values_.get(), value_bytes(), cudaMemcpyHostToDevice));
    session_.factor_solve(values_, solutions_);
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

  const Workload<T>& work_;
  int systems_;
  Session<T> session_;
  T* values_ = nullptr;
  T* solutions_ = nullptr;
  Pinned<T> host_values_{nullptr, cudaFreeHost};
  Pinned<T> host_x_{nullptr, cudaFreeHost};
};

}  // namespace

template <class T>
Contender cudss_batch(const Workload<T>& work, Home home) {
  const auto systems = static_cast<int>(std::min<std::int64_t>(work.batch, 32768));
  const auto cudss = std::make_shared<UniformBatch<T>>(work, systems, home);
  return {home == Home::device ? "cudss" : "cudss_from_host", systems, [cudss] { cudss->run(); },
          [cudss] { return cudss->is_right(); }};
}

double cudss_one_by_one(const Workload<double>& work, const ByRows<double>& rows, int refinements,
                        bool is_symmetric, std::vector<double>& x) {
  using Clock = std::chrono::steady_clock;
  const bool is_from_host = work.batch == 1;
  auto start = Clock::now();
  Session<double> session;
  session.use_threads();
  session.set(CUDSS_CONFIG_IR_N_STEPS, refinements);
  double* const values = session.upload(rows.values);
  double* const b = session.upload(work.b);
  auto* const solutions = session.allocate<double>(x.size());
  if (!is_from_host) start = Clock::now();
  session.analyse(work, rows, values, b, solutions, is_symmetric);
  for (std::int64_t k = 0; k < work.batch; ++k)
    session.factor_solve(values + k * work.entries(), solutions + k * work.n);
  check(cudaDeviceSynchronize());
  const auto solved = Clock::now();
  check(cudaMemcpy(x.data(), solutions, x.size() * sizeof(double), cudaMemcpyDeviceToHost));
  return std::chrono::duration<double>((is_from_host ? Clock::now() : solved) - start).count();
}

template Contender cudss_batch(const Workload<double>&, Home);
template Contender cudss_batch(const Workload<Complex>&, Home);

}  // namespace perf
