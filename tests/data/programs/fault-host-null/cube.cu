#include "check.h"

__global__ void cube(int *v) { int i = threadIdx.x; v[i] = i * i * i; }

void allocHost(int *p, int n) {
    p = (int *)malloc(n * sizeof(int));
    if (!p) exit(1);
}

int main() {
    const int n = 128;
    int *d, *ref = NULL, out[n];
    CHECK(cudaMalloc(&d, sizeof out));
    cube<<<1, n>>>(d);
    CHECK(cudaMemcpy(out, d, sizeof out, cudaMemcpyDeviceToHost));
    allocHost(ref, n);
    for (int i = 0; i < n; i++) ref[i] = i * i * i;
    int bad = 0;
    for (int i = 0; i < n; i++) bad += out[i] != ref[i];
    puts(bad ? "FAIL" : "PASS");
    cudaFree(d); free(ref);
    return bad != 0;
}
