// expect: out-of-bounds
// mistake: insertion writes best[K] (line 14)
//@ in d: float[16*20] = random(i) % 100
//@ out o: float[16]
//@ run k: knn<<<1,16>>>(d,o,20)
#include <cfloat>
#define K 4
struct Top { float best[K]; int count; };
__global__ void knn(const float* d, float* o, int n) {
  Top t; t.count = 0;
  for (int k = 0; k < K; k++) t.best[k] = FLT_MAX;
  for (int j = 0; j < n; j++) {
    float v = d[threadIdx.x*n + j]; int k = K;
    while (k > 0 && t.best[k-1] > v) { t.best[k] = t.best[k-1]; k--; }
    if (k < K) t.best[k] = v;
    t.count++;
  }
  o[threadIdx.x] = t.best[K-1];
}
