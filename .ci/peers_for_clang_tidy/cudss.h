#pragma once

// Declares what the benchmark calls, so that clang-tidy can check it where cuDSS is not installed.

#include <library_types.h>

#include <cstddef>
#include <cstdint>

using cudssHandle_t = struct CudssHandle*;
using cudssConfig_t = struct CudssConfig*;
using cudssData_t = struct CudssData*;
using cudssMatrix_t = struct CudssMatrix*;

enum {
  CUDSS_BASE_ZERO,
  CUDSS_CONFIG_UBATCH_SIZE,
  CUDSS_LAYOUT_COL_MAJOR,
  CUDSS_MTYPE_GENERAL,
  CUDSS_MVIEW_FULL,
  CUDSS_PHASE_ANALYSIS,
  CUDSS_PHASE_FACTORIZATION,
  CUDSS_PHASE_REFACTORIZATION,
  CUDSS_PHASE_SOLVE,
};

int cudssCreate(cudssHandle_t*);
int cudssDestroy(cudssHandle_t);
int cudssConfigCreate(cudssConfig_t*);
int cudssConfigSet(cudssConfig_t, int, void*, std::size_t);
int cudssConfigDestroy(cudssConfig_t);
int cudssDataCreate(cudssHandle_t, cudssData_t*);
int cudssDataDestroy(cudssHandle_t, cudssData_t);
int cudssMatrixCreateCsr(cudssMatrix_t*, std::int64_t, std::int64_t, std::int64_t, void*, void*,
                         void*, void*, cudaDataType_t, cudaDataType_t, int, int, int);
int cudssMatrixCreateDn(cudssMatrix_t*, std::int64_t, std::int64_t, std::int64_t, void*,
                        cudaDataType_t, int);
int cudssMatrixDestroy(cudssMatrix_t);
int cudssExecute(cudssHandle_t, int, cudssConfig_t, cudssData_t, cudssMatrix_t, cudssMatrix_t,
                 cudssMatrix_t);
