#include <bits/stdc++.h>
using namespace std;

#define gpuErrchk(ans) { gpuAssert((ans), __FILE__, __LINE__); }
inline void gpuAssert(cudaError_t code, const char *file, int line) {
    if (code != cudaSuccess) {
        cerr << "GPUassert: " << cudaGetErrorString(code) << " " << file << " " << line << endl;
        exit(code);
    }
}
const int T = 64;

__global__ void scanBlock(long *a, long *sums, int n) {
    extern __shared__ long s[];
    int t = threadIdx.x, m = 2 * blockDim.x, g = blockIdx.x * m + 2 * t;
    s[2*t] = g < n ? a[g] : 0;
    s[2*t+1] = g + 1 < n ? a[g+1] : 0;
    for (int d = 1; d < m; d <<= 1) {
        __syncthreads();
        int i = (t + 1) * 2 * d - 1;
        if (i < m) s[i] += s[i-d];
    }
    __syncthreads();
    if (t == 0) { sums[blockIdx.x] = s[m-1]; s[m-1] = 0; }
    for (int d = m / 2; d > 0; d >>= 1) {
        __syncthreads();
        int i = (t + 1) * 2 * d - 1;
        if (i < m) { long x = s[i-d]; s[i-d] = s[i]; s[i] += x; }
    }
    __syncthreads();
    if (g < n) a[g] = s[2*t];
    if (g + 1 < n) a[g+1] = s[2*t+1];
}

__global__ void addBack(long *a, long *sums, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) a[i] += sums[blockIdx.x];
}

void scanAll(long *a, int n) {
    int blocks = (n + 2*T - 1) / (2*T);
    long *sums;
    gpuErrchk(cudaMalloc(&sums, blocks * sizeof(long)));
    scanBlock<<<blocks, T, 2 * T * sizeof(long)>>>(a, sums, n);
    if (blocks > 1) {
        scanAll(sums, blocks);
        addBack<<<blocks, 2*T>>>(a, sums, n);
    }
    gpuErrchk(cudaDeviceSynchronize());
    cudaFree(sums);
}

int main() {
    ios::sync_with_stdio(false);
    srand(42);
    for (int n : {1, 127, 129, 5000, 20001}) {
        vector<long> v(n), want(n, 0), got(n);
        generate(v.begin(), v.end(), rand);
        partial_sum(v.begin(), v.end() - 1, want.begin() + 1);
        long *d;
        gpuErrchk(cudaMalloc(&d, n * sizeof(long)));
        cudaMemcpy(d, v.data(), n * sizeof(long), cudaMemcpyHostToDevice);
        scanAll(d, n);
        cudaMemcpy(got.data(), d, n * sizeof(long), cudaMemcpyDeviceToHost);
        cudaFree(d);
        cout << "n=" << left << setw(7) << n << "last=" << setw(16) << got.back() << (got == want ? "OK" : "WRONG") << "\n";
    }
}
