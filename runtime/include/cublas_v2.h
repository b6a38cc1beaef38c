// These are the calls of cuBLAS that the simulator has.
#pragma once

// Programs test for this name.
#define CUBLAS_API_H_

#include "cuda_runtime_api.h"
#ifdef __cplusplus
#include "cuda_bf16.h"
#include "cuda_fp16.h"
#endif

#define __SS_BLAS_STATES(X) \
    X(SUCCESS, 0, "success") \
    X(NOT_INITIALIZED, 1, "the library was not initialized") \
    X(ALLOC_FAILED, 3, "the resource allocation failed") \
    X(INVALID_VALUE, 7, "an unsupported value or parameter was passed to the function") \
    X(ARCH_MISMATCH, 8, "the function requires an architectural feature absent from the device") \
    X(MAPPING_ERROR, 11, "an access to GPU memory space failed") \
    X(EXECUTION_FAILED, 13, "the function failed to launch on the GPU") \
    X(INTERNAL_ERROR, 14, "an internal operation failed") \
    X(NOT_SUPPORTED, 15, "the requested functionality is not supported") \
    X(LICENSE_ERROR, 16, "the functionality requested requires some license")
#define __SS_BLAS_STATE(name, number, words) CUBLAS_STATUS_##name = number,
__SS_ENUM(cublasStatus_t, __SS_BLAS_STATES(__SS_BLAS_STATE))
__SS_ENUM(cublasOperation_t, CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C)
__SS_ENUM(cublasPointerMode_t, CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE)
__SS_ENUM(cublasMath_t, CUBLAS_DEFAULT_MATH, CUBLAS_TENSOR_OP_MATH, CUBLAS_PEDANTIC_MATH,
    CUBLAS_TF32_TENSOR_OP_MATH)
__SS_ENUM(cublasGemmAlgo_t, CUBLAS_GEMM_DFALT = -1, CUBLAS_GEMM_DEFAULT = -1,
    CUBLAS_GEMM_DFALT_TENSOR_OP = 99, CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99)
__SS_ENUM(cublasComputeType_t, CUBLAS_COMPUTE_16F = 64, CUBLAS_COMPUTE_32F = 68,
    CUBLAS_COMPUTE_32F_PEDANTIC, CUBLAS_COMPUTE_64F, CUBLAS_COMPUTE_32F_FAST_16F = 74,
    CUBLAS_COMPUTE_32F_FAST_16BF, CUBLAS_COMPUTE_32F_FAST_TF32 = 77)
typedef struct cublasContext* cublasHandle_t;
struct __half;

__SS_API const char* cublasGetStatusName(cublasStatus_t status);
__SS_API const char* cublasGetStatusString(cublasStatus_t status);
__SS_API cublasStatus_t cublasCreate(cublasHandle_t* handle);
__SS_API cublasStatus_t cublasDestroy(cublasHandle_t handle);
__SS_API cublasStatus_t cublasGetVersion(cublasHandle_t handle, int* version);
__SS_API cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream);
__SS_API cublasStatus_t cublasGetStream(cublasHandle_t handle, cudaStream_t* stream);
__SS_API cublasStatus_t cublasSetPointerMode(cublasHandle_t handle, cublasPointerMode_t mode);
__SS_API cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode);
__SS_API cublasStatus_t cublasSetVector(int n, int size, const void* from, int fromStep, void* to,
    int toStep);
__SS_API cublasStatus_t cublasGetVector(int n, int size, const void* from, int fromStep, void* to,
    int toStep);
__SS_API cublasStatus_t cublasSetMatrix(int rows, int columns, int size, const void* from,
    int fromLead, void* to, int toLead);
__SS_API cublasStatus_t cublasGetMatrix(int rows, int columns, int size, const void* from,
    int fromLead, void* to, int toLead);
__SS_API cublasStatus_t cublasSetMatrixAsync(int rows, int columns, int size, const void* from,
    int fromLead, void* to, int toLead, cudaStream_t stream);
__SS_API cublasStatus_t cublasGetMatrixAsync(int rows, int columns, int size, const void* from,
    int fromLead, void* to, int toLead, cudaStream_t stream);
__SS_API cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t ofA,
    cublasOperation_t ofB, int m, int n, int k, const void* alpha, const void* a,
    cudaDataType typeOfA, int lda, const void* b, cudaDataType typeOfB, int ldb, const void* beta,
    void* c, cudaDataType typeOfC, int ldc, int computeType, cublasGemmAlgo_t algorithm);
__SS_API cublasStatus_t cublasHgemm(cublasHandle_t handle, cublasOperation_t ofA,
    cublasOperation_t ofB, int m, int n, int k, const struct __half* alpha, const struct __half* a,
    int lda, const struct __half* b, int ldb, const struct __half* beta, struct __half* c, int ldc);

#define __SS_BLAS(X, small, Real) \
    __SS_API cublasStatus_t cublas##X##axpy(cublasHandle_t handle, int n, const Real* alpha, \
        const Real* x, int incx, Real* y, int incy); \
    __SS_API cublasStatus_t cublas##X##scal(cublasHandle_t handle, int n, const Real* alpha, Real* x, \
        int incx); \
    __SS_API cublasStatus_t cublas##X##copy(cublasHandle_t handle, int n, const Real* x, int incx, \
        Real* y, int incy); \
    __SS_API cublasStatus_t cublas##X##swap(cublasHandle_t handle, int n, Real* x, int incx, Real* y, \
        int incy); \
    __SS_API cublasStatus_t cublas##X##dot(cublasHandle_t handle, int n, const Real* x, int incx, \
        const Real* y, int incy, Real* result); \
    __SS_API cublasStatus_t cublas##X##nrm2(cublasHandle_t handle, int n, const Real* x, int incx, \
        Real* result); \
    __SS_API cublasStatus_t cublas##X##asum(cublasHandle_t handle, int n, const Real* x, int incx, \
        Real* result); \
    __SS_API cublasStatus_t cublasI##small##amax(cublasHandle_t handle, int n, const Real* x, int incx, \
        int* result); \
    __SS_API cublasStatus_t cublasI##small##amin(cublasHandle_t handle, int n, const Real* x, int incx, \
        int* result); \
    __SS_API cublasStatus_t cublas##X##gemv(cublasHandle_t handle, cublasOperation_t ofA, int m, int n, \
        const Real* alpha, const Real* a, int lda, const Real* x, int incx, const Real* beta, Real* y, \
        int incy); \
    __SS_API cublasStatus_t cublas##X##ger(cublasHandle_t handle, int m, int n, const Real* alpha, \
        const Real* x, int incx, const Real* y, int incy, Real* a, int lda); \
    __SS_API cublasStatus_t cublas##X##geam(cublasHandle_t handle, cublasOperation_t ofA, \
        cublasOperation_t ofB, int m, int n, const Real* alpha, const Real* a, int lda, \
        const Real* beta, const Real* b, int ldb, Real* c, int ldc); \
    __SS_API cublasStatus_t cublas##X##gemm(cublasHandle_t handle, cublasOperation_t ofA, \
        cublasOperation_t ofB, int m, int n, int k, const Real* alpha, const Real* a, int lda, \
        const Real* b, int ldb, const Real* beta, Real* c, int ldc); \
    __SS_API cublasStatus_t cublas##X##gemmStridedBatched(cublasHandle_t handle, cublasOperation_t ofA, \
        cublasOperation_t ofB, int m, int n, int k, const Real* alpha, const Real* a, int lda, \
        long long strideA, const Real* b, int ldb, long long strideB, const Real* beta, Real* c, \
        int ldc, long long strideC, int count); \
    __SS_API cublasStatus_t cublas##X##gemmBatched(cublasHandle_t handle, cublasOperation_t ofA, \
        cublasOperation_t ofB, int m, int n, int k, const Real* alpha, const Real* const* a, int lda, \
        const Real* const* b, int ldb, const Real* beta, Real* const* c, int ldc, int count);
__SS_BLAS(S, s, float)
__SS_BLAS(D, d, double)
