//@ param n = 40 in 1..96
//@ in A: float[n * n]
//@ in B: float[n * n]
//@ out C: float[n * n]
//@ run naive: matmulNaive<<<((n + 15) / 16, (n + 15) / 16), (16, 16)>>>(A, B, C, n)
//@ run tiled: matmulTiled<<<((n + 15) / 16, (n + 15) / 16), (16, 16)>>>(A, B, C, n)
#include <algorithm>
#include <chrono>
#include <iomanip>
#include <iostream>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>
#include <cuda_runtime.h>
using namespace std;
#define CHECK(call) do { cudaError_t e = (call); if (e != cudaSuccess) \
    throw runtime_error(string(__FILE__) + ":" + to_string(__LINE__) + " " + cudaGetErrorString(e)); } while (0)
const int TILE = 16;
template <class T> struct DeviceBuffer {
    T* p = nullptr;
    explicit DeviceBuffer(const vector<T>& v) { CHECK(cudaMalloc(&p, v.size() * sizeof(T))); CHECK(cudaMemcpy(p, v.data(), v.size() * sizeof(T), cudaMemcpyHostToDevice)); }
    ~DeviceBuffer() { cudaFree(p); }
};
__global__ void matmulNaive(const float* A, const float* B, float* C, int n) {
    int col = blockIdx.x * TILE + threadIdx.x, row = blockIdx.y * TILE + threadIdx.y;
    if (row >= n || col >= n) return;
    float s = 0;
    for (int k = 0; k < n; k++) s += A[row * n + k] * B[k * n + col];
    C[row * n + col] = s;
}
__global__ void matmulTiled(const float* A, const float* B, float* C, int n) {
    __shared__ float As[TILE][TILE], Bs[TILE][TILE];
    int tx = threadIdx.x, ty = threadIdx.y, col = blockIdx.x * TILE + tx, row = blockIdx.y * TILE + ty;
    float s = 0;
    for (int t = 0; t < n; t += TILE) {
        As[ty][tx] = row < n && t + tx < n ? A[row * n + t + tx] : 0;
        Bs[ty][tx] = col < n && t + ty < n ? B[(t + ty) * n + col] : 0;
        __syncthreads();
        for (int k = 0; k < min(TILE, n - t); k++) s += As[ty][k] * Bs[k][tx];
        __syncthreads();
    }
    if (row < n && col < n) C[row * n + col] = s;
}
int main(int argc, char** argv) {
    try {
        int n = argc > 1 ? stoi(argv[1]) : 512;
        vector<float> a(n * n), b(n * n), c(n * n);
        mt19937 rng(42);
        uniform_real_distribution<float> dist(0, 1);
        generate(a.begin(), a.end(), [&] { return dist(rng); });
        generate(b.begin(), b.end(), [&] { return dist(rng); });
        DeviceBuffer<float> da(a), db(b), dc(c);
        dim3 block(TILE, TILE), grid((n + TILE - 1) / TILE, (n + TILE - 1) / TILE);
        auto start = chrono::high_resolution_clock::now();
        matmulTiled<<<grid, block>>>(da.p, db.p, dc.p, n);
        CHECK(cudaGetLastError());
        CHECK(cudaDeviceSynchronize());
        chrono::duration<double, milli> ms = chrono::high_resolution_clock::now() - start;
        cout << fixed << setprecision(3) << ms.count() << " ms" << endl;
    } catch (const exception& e) { cerr << e.what() << '\n'; return 1; }
}
