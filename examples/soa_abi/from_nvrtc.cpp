// Links the PTX into a kernel that is compiled at run time. It needs neither Wherry nor Kokkos.

#include <cuda.h>
#include <nvJitLink.h>
#include <nvrtc.h>

#include <cstdio>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

constexpr const char* kernel_source = R"(
extern "C" __device__ void addsub(int* r1, float* r2, int x, int y);

extern "C" __global__ void fill(int* sums, float* differences, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) addsub(sums + i, differences + i, i, 7);
})";

/// All three libraries have 0 for success.
void check(int status, const std::string& step) {
  if (status != 0) throw std::runtime_error("could not " + step + ": " + std::to_string(status));
}

std::string open_device() {
  CUdevice device = 0;
  CUcontext context = nullptr;
  int major = 0;
  int minor = 0;
  check(cuInit(0), "start CUDA");
  check(cuDeviceGet(&device, 0), "find a GPU");
  check(cuDevicePrimaryCtxRetain(&context, device), "open the GPU");
  check(cuCtxSetCurrent(context), "select the GPU");
  check(cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device), "ask");
  check(cuDeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device), "ask");
  return std::to_string(10 * major + minor);
}

std::vector<char> compile(const std::string& capability) {
  nvrtcProgram program = nullptr;
  check(nvrtcCreateProgram(&program, kernel_source, "fill.cu", 0, nullptr, nullptr), "start NVRTC");
  const std::string architecture = "-arch=compute_" + capability;
  const char* options[] = {architecture.c_str(), "-rdc=true"};
  check(nvrtcCompileProgram(program, 2, options), "compile the kernel");
  std::size_t bytes = 0;
  check(nvrtcGetPTXSize(program, &bytes), "measure its PTX");
  std::vector<char> ptx(bytes);
  check(nvrtcGetPTX(program, ptx.data()), "get its PTX");
  check(nvrtcDestroyProgram(&program), "end NVRTC");
  return ptx;
}

std::vector<char> link(const std::vector<char>& kernel, const std::string& path,
                       const std::string& capability) {
  nvJitLinkHandle linker = nullptr;
  const std::string architecture = "-arch=sm_" + capability;
  const char* options[] = {architecture.c_str()};
  check(nvJitLinkCreate(&linker, 1, options), "start nvJitLink");
  check(nvJitLinkAddData(linker, NVJITLINK_INPUT_PTX, kernel.data(), kernel.size(), "fill"),
        "add the kernel");
  check(nvJitLinkAddFile(linker, NVJITLINK_INPUT_PTX, path.c_str()), "add " + path);
  check(nvJitLinkComplete(linker), "link");
  std::size_t bytes = 0;
  check(nvJitLinkGetLinkedCubinSize(linker, &bytes), "measure the cubin");
  std::vector<char> cubin(bytes);
  check(nvJitLinkGetLinkedCubin(linker, cubin.data()), "get the cubin");
  check(nvJitLinkDestroy(&linker), "end nvJitLink");
  return cubin;
}

int count_right(const std::vector<char>& cubin, int n) {
  CUmodule module = nullptr;
  CUfunction fill = nullptr;
  check(cuModuleLoadData(&module, cubin.data()), "load the cubin");
  check(cuModuleGetFunction(&fill, module, "fill"), "find the kernel");

  std::vector<int> sums(n);
  std::vector<float> differences(n);
  CUdeviceptr device_sums = 0;
  CUdeviceptr device_differences = 0;
  check(cuMemAlloc(&device_sums, n * sizeof(int)), "allocate");
  check(cuMemAlloc(&device_differences, n * sizeof(float)), "allocate");
  void* arguments[] = {&device_sums, &device_differences, &n};
  check(cuLaunchKernel(fill, (n + 255) / 256, 1, 1, 256, 1, 1, 0, nullptr, arguments, nullptr),
        "launch");
  check(cuMemcpyDtoH(sums.data(), device_sums, n * sizeof(int)), "copy");
  check(cuMemcpyDtoH(differences.data(), device_differences, n * sizeof(float)), "copy");
  check(cuMemFree(device_sums), "free");
  check(cuMemFree(device_differences), "free");
  check(cuModuleUnload(module), "unload the cubin");

  int right = 0;
  for (int i = 0; i < n; ++i) {
    if (sums[i] == i + 7 && differences[i] == static_cast<float>(i - 7)) ++right;
  }
  return right;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) throw std::runtime_error("give the path of addsub.ptx");
  constexpr int n = 1000;
  const std::string capability = open_device();
  const int right = count_right(link(compile(capability), argv[1], capability), n);
  std::printf("%d of %d results are right\n", right, n);
  return right == n ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "from_nvrtc: %s\n", error.what());
  return 1;
}
