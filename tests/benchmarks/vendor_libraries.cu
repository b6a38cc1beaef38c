// Times NVIDIA's libraries on the work of our labs, and prints one "name figure" for each, in GB/s
// or for the matrix products in GFLOP/s. labs.py reads it.
//
//   nvcc -O3 -arch=native vendor_libraries.cu -lcublas -lcusparse -o vendor_libraries

#include <cub/cub.cuh>
#include <cublas_v2.h>
#include <cusparse.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace {

constexpr int length = 1 << 28;
constexpr std::size_t scratchBytes = 1 << 30;
constexpr float one = 1;
constexpr float zero = 0;

__device__ unsigned noise(unsigned x) {
    x = (x ^ (x >> 16)) * 0x9E3779B1U;
    x = (x ^ (x >> 15)) * 0x85EBCA77U;
    return x ^ (x >> 13);
}

template <class Number>
__global__ void fill(Number* numbers, unsigned below) {
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    numbers[i] = static_cast<Number>(noise(i) % below);
}

/// The same two patterns as in kernels/labs/spmv.cl.
__global__ void makeMatrix(int* starts, int* columns, int rows, int each, bool isBanded) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const int row = i / each;
    const int place = i % each;
    if (i <= rows) {
        starts[i] = i * each;
    }
    columns[i] = isBanded ? min(max(row - each / 2, 0), rows - each) + place
                          : place * (rows / each) + noise(i) % (rows / each);
}

template <class Number>
Number* randomArray(unsigned below) {
    Number* numbers = nullptr;
    cudaMalloc(&numbers, sizeof(Number) * length);
    fill<<<length / 256, 256>>>(numbers, below);
    return numbers;
}

/// The median of 16 event timings. `call` gives a library's status, which is 0 for success.
template <class Call>
void report(const std::string& name, double work, const Call& call) {
    cudaEvent_t start, end;
    cudaEventCreate(&start);
    cudaEventCreate(&end);
    std::array<float, 16> milliseconds{};
    for (float& each : milliseconds) {
        // Work ahead of the first event keeps the host's delay out of the timing.
        call();
        cudaEventRecord(start);
        const int status = call();
        cudaEventRecord(end);
        if (status != 0 || cudaEventSynchronize(end) != cudaSuccess) {
            std::fprintf(stderr, "%s failed.\n", name.c_str());
            std::exit(1);
        }
        cudaEventElapsedTime(&each, start, end);
    }
    std::sort(milliseconds.begin(), milliseconds.end());
    std::printf("%s %.1f\n", name.c_str(), work / milliseconds[8] / 1e6);
}

void timeCub(void* scratch) {
    unsigned* in = randomArray<unsigned>(8);
    unsigned* out = randomArray<unsigned>(1);
    std::size_t room = scratchBytes;
    report("scan", 8.0 * length,
           [&] { return cub::DeviceScan::InclusiveSum(scratch, room, in, out, length); });
    for (const int bins : {2, 16, 256, 4096, 65536}) {
        fill<<<length / 256, 256>>>(in, bins);
        report("histogram-" + std::to_string(bins), 4.0 * length, [&] {
            return cub::DeviceHistogram::HistogramEven(scratch, room, in, out, bins + 1, 0U,
                                                       static_cast<unsigned>(bins), length);
        });
    }
}

void timeCublas(float* a, float* b, float* c) {
    constexpr int n = 4096;
    cublasHandle_t blas;
    cublasCreate(&blas);
    report("matmul", 2.0 * n * n * n, [&] {
        return cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, a, n, b, n, &zero, c, n);
    });
    __half* halves = randomArray<__half>(8);
    for (const cudaDataType result : {CUDA_R_32F, CUDA_R_16F}) {
        report(result == CUDA_R_32F ? "tensor" : "tensor-to-half", 2.0 * n * n * n, [&] {
            return cublasGemmEx(blas, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, halves, CUDA_R_16F,
                                n, halves + n * n, CUDA_R_16F, n, &zero, c, result, n,
                                CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
        });
    }
}

void timeCusparse(float* values, float* x, float* y, void* scratch) {
    constexpr int rows = 1 << 22;
    constexpr int each = 32;
    int* starts = randomArray<int>(1);
    int* columns = randomArray<int>(1);
    cusparseHandle_t sparse;
    cusparseCreate(&sparse);
    cusparseDnVecDescr_t from, to;
    cusparseCreateDnVec(&from, rows, x, CUDA_R_32F);
    cusparseCreateDnVec(&to, rows, y, CUDA_R_32F);
    for (const bool isBanded : {true, false}) {
        makeMatrix<<<rows * each / 256, 256>>>(starts, columns, rows, each, isBanded);
        cusparseSpMatDescr_t matrix;
        cusparseCreateCsr(&matrix, rows, rows, rows * each, starts, columns, values,
                          CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO,
                          CUDA_R_32F);
        const auto step = [&](auto function, auto last) {
            return function(sparse, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix, from, &zero, to,
                            CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT, last);
        };
        std::size_t needed = 0;
        step(cusparseSpMV_bufferSize, &needed);
        step(cusparseSpMV_preprocess, scratch);
        report(isBanded ? "banded" : "scattered", rows * (8.0 * each + 12),
               [&] { return step(cusparseSpMV, scratch); });
    }
}

} // namespace

int main() {
    void* scratch = nullptr;
    cudaMalloc(&scratch, scratchBytes);
    float* a = randomArray<float>(8);
    float* b = randomArray<float>(7);
    float* c = randomArray<float>(1);
    timeCub(scratch);
    timeCublas(a, b, c);
    timeCusparse(a, b, c, scratch);
}
