#pragma once

// Lets clang-tidy parse the host side of a CUDA build with a toolkit that is newer than clang
// knows. Device functions become host functions too, and built-in names get declarations that fit
// any use.

#pragma clang system_header

#include <stdlib.h>

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#include <algorithm>
#include <cmath>
#include <complex>
#include <new>
#undef __host__
#undef __device__

#include <cuda.h>
#include <cuda_runtime.h>

// Thrust's own device code is beyond this.
#define THRUST_DEVICE_SYSTEM THRUST_DEVICE_SYSTEM_CPP
#define CCCL_DISABLE_FP16_SUPPORT
#define CCCL_DISABLE_BF16_SUPPORT

#define __CUDACC__ 1
#undef __device__
#undef __global__
#undef __constant__
#define __device__ __attribute__((host, device))
#define __global__ __attribute__((global))
#define __constant__
#define __launch_bounds__(...)

extern const uint3 threadIdx, blockIdx;
extern const dim3 blockDim, gridDim;
extern "C" unsigned cudaConfigureCall(dim3, dim3, size_t = 0, void* = nullptr);
extern "C" unsigned __cudaPushCallConfiguration(dim3, dim3, size_t = 0, void* = nullptr);

#define WHERRY_BUILT_IN(result, name) \
  template <class... Args>            \
  result name(Args...);
WHERRY_BUILT_IN(void, __syncthreads)
WHERRY_BUILT_IN(void, __syncwarp)
WHERRY_BUILT_IN(unsigned, __shfl_up_sync)
WHERRY_BUILT_IN(unsigned, __shfl_xor_sync)
WHERRY_BUILT_IN(unsigned, __float_as_uint)
WHERRY_BUILT_IN(float, __uint_as_float)
WHERRY_BUILT_IN(void, __threadfence)
WHERRY_BUILT_IN(void, __threadfence_block)
WHERRY_BUILT_IN(int, __syncthreads_or)
WHERRY_BUILT_IN(int, __ffs)
WHERRY_BUILT_IN(int, __double2hiint)
WHERRY_BUILT_IN(int, __double2loint)
WHERRY_BUILT_IN(double, __hiloint2double)
WHERRY_BUILT_IN(size_t, __umul64hi)
WHERRY_BUILT_IN(size_t, __cvta_generic_to_global)
WHERRY_BUILT_IN(size_t, __cvta_generic_to_shared)
WHERRY_BUILT_IN(void*, __cvta_global_to_generic)
WHERRY_BUILT_IN(void*, __cvta_shared_to_generic)
WHERRY_BUILT_IN(int, atomicCAS)
WHERRY_BUILT_IN(int, atomicExch)
WHERRY_BUILT_IN(int, atomicInc)
WHERRY_BUILT_IN(cudaError_t, cudaFuncGetAttributes)
WHERRY_BUILT_IN(cudaError_t, cudaFuncSetCacheConfig)
WHERRY_BUILT_IN(cudaError_t, cudaMemcpyToSymbol)
WHERRY_BUILT_IN(cudaError_t, cudaMemcpyToSymbolAsync)
