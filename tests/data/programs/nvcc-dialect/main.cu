// nvcc accepts all this, and Clang accepts none of it as it is written.
#include "lanes.h"
#include <stdio.h>

__global__ void lanes(uint64_t* out) {
    __shared__ alignas(16) unsigned masks[32];
    unsigned below, odd, laneid = 5;
    READ_BELOW(below);
    asm("{ .reg .pred %p;\n"
        "setp.gt.u32 %p, %1, 2; mov.u32 %0, %%tid.x; selp.u32 %0, %0, 0, %p; }" : "=r"(odd) : "r"(laneOf() %laneid));
    masks[laneOf()] = below;
    __syncthreads();
    out[threadIdx.x] = masks[31 - threadIdx.x] + odd;
}

int main() {
    uint64_t* out;
    cudaMallocManaged(&out, 32 * sizeof(uint64_t));
    lanes<<<1, 32>>>(out);
    cudaDeviceSynchronize();
    printf("%llu %llu %smid\n", out[0], out[29], "a");
    cudaFree(out);
}
