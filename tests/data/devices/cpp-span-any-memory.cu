//@ param blocks = 5 in 1..200
//@ inout g: int[blocks * 32 * 4] = i * 11 % 37
//@ out sums: int[blocks * 32]
//@ run spans: anywhere<<<blocks, 32>>>(g, sums)
#include "span.h"
__device__ int oddWeights[4] = {1, -3, 5, -7};
__constant__ int evenWeights[4] = {2, 4, -6, 8};
__device__ const int *chosen[2] = {oddWeights, oddWeights + 1};

__device__ __noinline__ void runningTotal(Span<int> s) {
    for (int k = 1; k < s.count; ++k) s[k] += s[k - 1];
}
__device__ __noinline__ int dot(Span<int> s, const int *w) {
    int acc = 0;
    for (int v : s) acc += v * *w++;
    return acc;
}

__global__ void anywhere(int *g, int *sums) {
    __shared__ int tile[32][4];
    const int t = threadIdx.x, id = blockIdx.x * 32 + t;
    int mine[4];
    for (int k = 0; k < 4; ++k) { mine[k] = g[4 * id + k] + k; tile[t][k] = 2 * mine[k]; }
    Span<int> places[] = {spanOf(mine), spanOf(tile[t]), {g + 4 * id, 4}};
    const int pick = (unsigned)mine[0] % 3;
    runningTotal(places[pick]);
    runningTotal(places[(pick + 1) % 3].drop(1));
    __syncthreads();
    int total = dot(spanOf(tile[31 - t]), t & 1 ? oddWeights : evenWeights);
    total += dot(places[pick].drop(1), chosen[t / 16]);
    sums[id] = total + dot(places[(pick + 2) % 3], mine);
}
