// Every host thread drives its own stream.
#include <omp.h>
#include <thread>
#include <vector>
#include "check.h"

template <unsigned BS> __global__ void sumSquares(const int *x, int n, double *result) {
    __shared__ double s[BS];
    unsigned t = threadIdx.x;
    double v = 0;
    for (int i = blockIdx.x * BS + t; i < n; i += BS * gridDim.x) v += (double)x[i] * x[i];
    s[t] = v;
    __syncthreads();
    for (unsigned k = BS / 2; k >= 32; k >>= 1) { if (t < k) s[t] += s[t + k]; __syncthreads(); }
    if (t < 32) {
        v = s[t];
        for (int m = 16; m; m >>= 1) v += __shfl_xor_sync(~0u, v, m);
        if (t == 0) atomicAdd(result, v);
    }
}

static double part(const int *h, int n) {
    int *d; double *r, out;
    CHECK(cudaSetDevice(0));
    CHECK(cudaMalloc(&d, n * sizeof(int)));
    CHECK(cudaMalloc(&r, sizeof(double)));
    CHECK(cudaMemsetAsync(r, 0, sizeof(double), cudaStreamPerThread));
    CHECK(cudaMemcpyAsync(d, h, n * sizeof(int), cudaMemcpyHostToDevice, cudaStreamPerThread));
    sumSquares<256><<<8, 256>>>(d, n, r);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpyAsync(&out, r, sizeof out, cudaMemcpyDeviceToHost, cudaStreamPerThread));
    CHECK(cudaStreamSynchronize(cudaStreamPerThread));
    CHECK(cudaFree(d)); CHECK(cudaFree(r));
    return out;
}

int main() {
    const int P = 6, n = 10000;
    std::vector<int> x(P * n);
    double ref = 0, a = 0, b = 0, res[P], t0 = omp_get_wtime();
    for (int i = 0; i < P * n; i++) { x[i] = i % 201 - 100; ref += x[i] * x[i]; }
#pragma omp parallel for num_threads(3) reduction(+ : a)
    for (int p = 0; p < P; p++) a += part(&x[p * n], n);
    std::vector<std::thread> pool;
    for (int p = 0; p < P; p++) pool.emplace_back([&, p] { res[p] = part(&x[p * n], n); });
    for (int p = 0; p < P; p++) { pool[p].join(); b += res[p]; }
    fprintf(stderr, "%.3f s\n", omp_get_wtime() - t0);
    bool ok = a == ref && b == ref;
    printf("OpenMP %.0f, std::thread %.0f\n%s\n", a, b, ok ? "PASS" : "FAIL");
    return !ok;
}
