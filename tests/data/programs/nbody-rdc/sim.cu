#include "nbody.h"
#include "check.h"

static __global__ void forces(const float4 *b, float3 *acc, int n) {
    extern __shared__ float4 tile[];
    int i = blockIdx.x * blockDim.x + threadIdx.x, pairs = 0;
    float4 me = b[min(i, n - 1)];
    float3 a = {0, 0, 0};
    for (int base = 0; base < n; base += blockDim.x) {
        int m = min((int)blockDim.x, n - base);
        if (threadIdx.x < m) tile[threadIdx.x] = b[base + threadIdx.x];
        __syncthreads();
        for (int j = 0; j < m; j++, pairs++) a = interact(me, tile[j], a);
        __syncthreads();
    }
    if (i < n) { acc[i] = a; atomicAdd(&d_pairs, (unsigned long long)pairs); }
}

unsigned long long accelerations(const float4 *bodies, float3 *acc, int n, Params p) {
    float4 *db; float3 *da; void *counter; size_t sz;
    CHECK(cudaMalloc(&db, n * sizeof *db));
    CHECK(cudaMalloc(&da, n * sizeof *da));
    CHECK(cudaMemcpy(db, bodies, n * sizeof *db, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpyToSymbol(c_params, &p, sizeof p));
    CHECK(cudaGetSymbolAddress(&counter, d_pairs));
    CHECK(cudaGetSymbolSize(&sz, d_pairs));
    CHECK(cudaMemset(counter, 0, sz));
    forces<<<(n + 63) / 64, 64, 64 * sizeof(float4)>>>(db, da, n);
    CHECK(cudaMemcpy(acc, da, n * sizeof *da, cudaMemcpyDeviceToHost));
    unsigned long long pairs;
    CHECK(cudaMemcpyFromSymbol(&pairs, d_pairs, sizeof pairs));
    cudaFree(db); cudaFree(da);
    return pairs;
}
