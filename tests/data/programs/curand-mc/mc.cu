#include <curand.h>
#include <curand_kernel.h>
#include <math.h>
#include <vector>
#include "check.h"
#ifndef SEED
#define SEED 1ULL
#endif
#define RAND(x) do { if ((x) != CURAND_STATUS_SUCCESS) { printf("cuRAND error, line %d\n", __LINE__); return 1; } } while (0)
const int THREADS = 512, PER = 128, N = THREADS * PER;

__global__ void setup(curandState *st) { int id = threadIdx.x + blockIdx.x * blockDim.x; curand_init(SEED, id, 0, &st[id]); }
__global__ void darts(curandState *st, int *hits) {
    int id = threadIdx.x + blockIdx.x * blockDim.x, c = 0;
    curandState s = st[id];
    for (int i = 0; i < PER; i++) { float x = curand_uniform(&s), y = curand_uniform(&s); c += x*x + y*y <= 1.f; }
    st[id] = s;
    atomicAdd(hits, c);
}
__global__ void gauss(float *out) {
    int id = threadIdx.x + blockIdx.x * blockDim.x;
    curandStatePhilox4_32_10_t s;
    curand_init(SEED, id, 0, &s);
    for (int i = 0; i < PER; i++) out[i * THREADS + id] = curand_normal(&s);
}

static bool moments(const char *name, const float *d, double mean, double sd) {
    std::vector<float> v(N);
    CHECK(cudaMemcpy(v.data(), d, N * sizeof(float), cudaMemcpyDeviceToHost));
    double s = 0, q = 0;
    for (float x : v) { s += x; q += (double)x * x; }
    s /= N; q = sqrt(q / N - s * s);
    bool ok = fabs(s - mean) < 0.025 * sd && fabs(q - sd) < 0.025 * sd;
    printf("%s: %s\n", name, ok ? "within tolerance" : "off");
    return ok;
}

int main() {
    float *d; curandState *st; int *d_hits, hits;
    CHECK(cudaMalloc(&d, N * sizeof(float)));
    CHECK(cudaMalloc(&st, THREADS * sizeof(curandState)));
    CHECK(cudaMalloc(&d_hits, sizeof(int)));
    CHECK(cudaMemset(d_hits, 0, sizeof(int)));
    curandGenerator_t g;
    RAND(curandCreateGenerator(&g, CURAND_RNG_PSEUDO_DEFAULT));
    RAND(curandSetPseudoRandomGeneratorSeed(g, SEED));
    RAND(curandGenerateUniform(g, d, N));
    bool ok = moments("host uniform", d, 0.5, sqrt(1 / 12.0));
    RAND(curandGenerateNormal(g, d, N, 10.f, 2.f));
    ok &= moments("host normal", d, 10, 2);
    RAND(curandDestroyGenerator(g));
    gauss<<<THREADS / 64, 64>>>(d);
    ok &= moments("device normal", d, 0, 1);
    setup<<<THREADS / 64, 64>>>(st);
    darts<<<THREADS / 64, 64>>>(st, d_hits);
    CHECK(cudaMemcpy(&hits, d_hits, sizeof hits, cudaMemcpyDeviceToHost));
    ok &= fabs(4.0 * hits / N - M_PI) < 0.04;
    printf("pi is about %.0f\n%s\n", 4.0 * hits / N, ok ? "PASS" : "FAIL");
    cudaFree(d); cudaFree(st); cudaFree(d_hits);
    return !ok;
}
