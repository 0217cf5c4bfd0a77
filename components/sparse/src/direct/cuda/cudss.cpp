#include "direct/cudss.hpp"

#include <cudss.h>

#include <wherry/diagnostics/error.hpp>

#include "cuda/streams.hpp"

namespace wherry::detail::sparse {
namespace {

void check(const Call& call, cudssStatus_t status, const char* task) {
  if (status == CUDSS_STATUS_SUCCESS) return;
  const cudaError_t cause = cudaGetLastError();  // or the next launch would be blamed for it
  const std::string text = call.label().describe() + ": cuDSS could not " + task;
  if (status == CUDSS_STATUS_ALLOC_FAILED || cause == cudaErrorMemoryAllocation)
    throw OutOfMemory(text + " for lack of GPU memory.");
  throw Error(text + ": status " + std::to_string(status) +
              ". Set CUDSS_LOG_LEVEL=1 to see its reason.");
}

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, std::function<void(Handle)>>;

/// `create` fills in a handle.
template <class Handle, class Create, class Destroy>
Owned<Handle> owned(const Call& call, const Create& create, const Destroy& destroy) {
  Handle handle{};
  check(call, create(&handle), "start");
  return {handle, destroy};
}

class Factors final : public Cudss {
 public:
  Factors(const Call& call, const Compressed& rows, const std::vector<int>& places, bool is_complex)
      : handle_(owned<cudssHandle_t>(call, cudssCreate, cudssDestroy)),
        config_(owned<cudssConfig_t>(call, cudssConfigCreate, cudssConfigDestroy)),
        data_(owned<cudssData_t>(
            call, [this](cudssData_t* data) { return cudssDataCreate(handle_.get(), data); },
            [this](cudssData_t data) {
              cudssSetStream(handle_.get(), cudaStreamLegacy);  // the last call's may be gone
              cudssDataDestroy(handle_.get(), data);
            })) {
    const std::int64_t n = rows.size();
    const std::int64_t value_size = is_complex ? 16 : 8;
    std::vector<int> columns(rows.indices.size());
    for (std::size_t e = 0; e < columns.size(); ++e) columns[e] = places[rows.indices[e]];
    arrays_ = {allocate(call, rows.starts.back() * value_size),
               allocate(call, n * value_size),
               allocate(call, n * value_size),
               uploaded(call, places),
               uploaded(call, std::vector<double>(n, 1)),
               reinterpret_cast<double*>(allocate(call, n * 8))};
    describe(call, rows, uploaded(call, std::vector<int>(rows.starts.begin(), rows.starts.end())),
             uploaded(call, columns), is_complex);
    // A replaced pivot errs by its size, and by rounding over its size. Each row has a norm near 1.
    double least_pivot = 1e-10;
    check(
        call,
        cudssConfigSet(config_.get(), CUDSS_CONFIG_PIVOT_EPSILON, &least_pivot, sizeof least_pivot),
        "start");
    use_threads(call);
    execute(call, CUDSS_PHASE_ANALYSIS, "order the matrix");

    constexpr int peak_on_device = 1;
    std::int64_t estimates[16] = {};
    std::size_t written = 0;
    check(call,
          cudssDataGet(handle_.get(), data_.get(), CUDSS_DATA_MEMORY_ESTIMATES, estimates,
                       sizeof estimates, &written),
          "estimate its memory");
    bytes_ = estimates[peak_on_device];
  }

  std::int64_t bytes() const override { return bytes_; }
  const Arrays& arrays() const override { return arrays_; }
  void factor(const Call& call) override {
    execute(call, CUDSS_PHASE_FACTORIZATION, "factor the matrix");
  }
  void solve(const Call& call) override { execute(call, CUDSS_PHASE_SOLVE, "solve"); }

 private:
  std::byte* allocate(const Call& call, std::int64_t bytes) {
    void* data = nullptr;
    const bool has_room = cudaMalloc(&data, bytes) == cudaSuccess;
    check(call, has_room ? CUDSS_STATUS_SUCCESS : CUDSS_STATUS_ALLOC_FAILED, "hold the matrix");
    memory_.push_back(Owned<void*>(data, cudaFree));
    return static_cast<std::byte*>(data);
  }

  template <class T>
  T* uploaded(const Call& call, const std::vector<T>& list) {
    const auto bytes = static_cast<std::int64_t>(list.size() * sizeof(T));
    std::byte* const to = allocate(call, bytes);
    call.upload("wherry::sparse::pattern", to, list.data(), bytes);
    return reinterpret_cast<T*>(to);
  }

  void describe(const Call& call, const Compressed& rows, int* starts, int* columns,
                bool is_complex) {
    const std::int64_t n = rows.size();
#if CUDSS_VERSION < 800
    const auto type = is_complex ? CUDA_C_64F : CUDA_R_64F;
    const auto create = [&](cudssMatrix_t* a) {
      return cudssMatrixCreateCsr(a, n, n, rows.starts[n], starts, nullptr, columns, arrays_.values,
                                  CUDA_R_32I, type, CUDSS_MTYPE_GENERAL, CUDSS_MVIEW_FULL,
                                  CUDSS_BASE_ZERO);
    };
#else
    const auto type = is_complex ? CUDSS_C_64F : CUDSS_R_64F;
    const auto create = [&](cudssMatrix_t* a) {
      return cudssMatrixCreateCsr(a, n, n, rows.starts[n], starts, nullptr, columns, arrays_.values,
                                  CUDSS_R_32I, CUDSS_R_32I, type, CUDSS_MTYPE_GENERAL,
                                  CUDSS_MVIEW_FULL, CUDSS_BASE_ZERO);
    };
    // Its own matching would read values, and tie the analysis to them.
    const cudssMatchingAlg_t none = CUDSS_MATCHING_ALG_NONE;
    check(call, cudssConfigSet(config_.get(), CUDSS_CONFIG_MATCHING_ALG, &none, sizeof none),
          "start");
#endif
    const auto vector = [&](std::byte* data) {
      return owned<cudssMatrix_t>(
          call,
          [&](cudssMatrix_t* v) {
            return cudssMatrixCreateDn(v, n, 1, n, data, type, CUDSS_LAYOUT_COL_MAJOR);
          },
          cudssMatrixDestroy);
    };
    a_ = owned<cudssMatrix_t>(call, create, cudssMatrixDestroy);
    b_ = vector(arrays_.b);
    x_ = vector(arrays_.x);
  }

  /// They make the ordering several times as fast. cuDSS finds the library beside its own, and goes
  /// on with one thread if it has none.
  void use_threads(const Call& call) {
    int threads = call.host_threads();
    const std::string layer = "libcudss_mtlayer_gomp.so." + std::to_string(CUDSS_VERSION_MAJOR);
    if (threads == 1 ||
        cudssSetThreadingLayer(handle_.get(), layer.c_str()) != CUDSS_STATUS_SUCCESS)
      return;
    check(call, cudssConfigSet(config_.get(), CUDSS_CONFIG_HOST_NTHREADS, &threads, sizeof threads),
          "start");
  }

  void execute(const Call& call, int phase, const char* task) {
    check(call, cudssSetStream(handle_.get(), stream_named_by(call.queue)), task);
    check(call,
          cudssExecute(handle_.get(), phase, config_.get(), data_.get(), a_.get(), x_.get(),
                       b_.get()),
          task);
  }

  std::vector<Owned<void*>> memory_;
  Arrays arrays_{};
  std::int64_t bytes_ = 0;
  Owned<cudssHandle_t> handle_;
  Owned<cudssConfig_t> config_;
  Owned<cudssData_t> data_;
  Owned<cudssMatrix_t> a_;
  Owned<cudssMatrix_t> b_;
  Owned<cudssMatrix_t> x_;
};

}  // namespace

std::unique_ptr<Cudss> Cudss::analyse(const Call& call, const Compressed& rows,
                                      const std::vector<int>& places, bool is_complex) {
  return std::make_unique<Factors>(call, rows, places, is_complex);
}

}  // namespace wherry::detail::sparse
