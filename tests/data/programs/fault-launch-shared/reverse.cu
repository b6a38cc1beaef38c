#include <vector>
#include "check.h"

__global__ void reverse(double *v, int n) {
    extern __shared__ double s[];
    for (int i = threadIdx.x; i < n; i += blockDim.x) s[i] = v[i];
    __syncthreads();
    for (int i = threadIdx.x; i < n; i += blockDim.x) v[i] = s[n - 1 - i];
}

int main() {
    int bad = 0;
    for (int n = 1024; n <= 8192; n *= 2) {
        std::vector<double> v(n);
        for (int i = 0; i < n; i++) v[i] = i;
        double *d;
        CHECK(cudaMalloc(&d, n * sizeof(double)));
        CHECK(cudaMemcpy(d, v.data(), n * sizeof(double), cudaMemcpyHostToDevice));
        reverse<<<1, 256, n * sizeof(double)>>>(d, n);
        CHECK(cudaDeviceSynchronize());
        CHECK(cudaMemcpy(v.data(), d, n * sizeof(double), cudaMemcpyDeviceToHost));
        for (int i = 0; i < n; i++) bad += v[i] != n - 1 - i;
        printf("n = %d: %d errors so far\n", n, bad);
        CHECK(cudaFree(d));
    }
    puts(bad ? "FAIL" : "PASS");
    return bad != 0;
}
