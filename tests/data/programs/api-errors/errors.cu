// Recitation 2: what the runtime returns when you ask for something impossible.
// None of these errors is sticky, so the context still works at the end.
#include <cstdio>
static int failures;

static void expect(const char *what, cudaError_t got, cudaError_t want, cudaError_t alt = cudaErrorUnknown) {
    bool ok = got == want || (alt != cudaErrorUnknown && got == alt);
    printf("%-30s %s\n", what, ok ? "as expected" : cudaGetErrorName(got));
    failures += !ok;
}
__global__ void iota(int *p) { p[threadIdx.x] = threadIdx.x; }

int main() {
    int *d, h[32], count;
    void *huge;
    expect("device count", cudaGetDeviceCount(&count), cudaSuccess);
    expect("device past the last", cudaSetDevice(count), cudaErrorInvalidDevice);
    expect("1 PB allocation", cudaMalloc(&huge, 1ull << 50), cudaErrorMemoryAllocation);
    expect("peek keeps the error", cudaPeekAtLastError(), cudaErrorMemoryAllocation);
    expect("get returns it", cudaGetLastError(), cudaErrorMemoryAllocation);
    expect("and clears it", cudaGetLastError(), cudaSuccess);
    expect("free(NULL)", cudaFree(nullptr), cudaSuccess);
    expect("small allocation", cudaMalloc(&d, sizeof h), cudaSuccess);
    // the code differs between toolkit versions
    iota<<<1, 2048>>>(d);
    expect("2048 threads", cudaGetLastError(), cudaErrorInvalidConfiguration, cudaErrorInvalidValue);
    iota<<<0, 32>>>(d);
    expect("empty grid", cudaGetLastError(), cudaErrorInvalidConfiguration, cudaErrorInvalidValue);
    expect("nonsense direction", cudaMemcpy(h, d, sizeof h, (cudaMemcpyKind)7), cudaErrorInvalidMemcpyDirection);
    expect("unregister plain memory", cudaHostUnregister(h), cudaErrorHostMemoryNotRegistered, cudaErrorInvalidValue);
    cudaEvent_t a, b; float ms;
    cudaEventCreateWithFlags(&a, cudaEventDisableTiming); cudaEventCreate(&b);
    cudaEventRecord(a); cudaEventRecord(b); cudaEventSynchronize(b);
    expect("timing an untimed event", cudaEventElapsedTime(&ms, a, b), cudaErrorInvalidResourceHandle);
    cudaGetLastError();
    iota<<<1, 32>>>(d);
    expect("good launch", cudaGetLastError(), cudaSuccess);
    expect("good copy", cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost), cudaSuccess);
    for (int i = 0; i < 32; i++) failures += h[i] != i;
    cudaEventDestroy(a); cudaEventDestroy(b); cudaFree(d);
    puts(failures ? "FAIL" : "PASS");
    return failures != 0;
}
