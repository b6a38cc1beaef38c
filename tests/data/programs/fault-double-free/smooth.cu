#include <iostream>
#include <vector>

__global__ void rotate(const int *in, int *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = in[(i + 1) % n];
}

int main() {
    const int n = 900, steps = 5;
    std::vector<int> v(n);
    for (int i = 0; i < n; i++) v[i] = i;
    int *a, *b;
    cudaMalloc(&a, n * sizeof(int));
    cudaMalloc(&b, n * sizeof(int));
    cudaMemcpy(a, v.data(), n * sizeof(int), cudaMemcpyHostToDevice);
    int *cur = a, *next = b;
    for (int s = 0; s < steps; s++) {
        rotate<<<4, 256>>>(cur, next, n);
        std::swap(cur, next);
    }
    cudaMemcpy(v.data(), cur, n * sizeof(int), cudaMemcpyDeviceToHost);
    bool ok = true;
    for (int i = 0; i < n; i++) ok &= v[i] == (i + steps) % n;
    cudaFree(a);
    cudaFree(b);
    cudaFree(cur);
    std::cout << (ok ? "PASS" : "FAIL") << "\n";
    return !ok;
}
