// Capture one fork/join iteration into a graph and replay it.
#include <vector>
#include "check.h"
#define N 4096

__global__ void shiftLeft(const int *x, int *a)  { int i = blockIdx.x * 256 + threadIdx.x; a[i] = x[(i + 1) % N]; }
__global__ void triple(const int *x, int *b)     { int i = blockIdx.x * 256 + threadIdx.x; b[i] = 3 * x[i]; }
__global__ void combine(const int *a, const int *b, int *x, int *odd) {
  int i = blockIdx.x * 256 + threadIdx.x;
  int v = (a[i] + b[i]) % 1009;
  x[i] = v;
  int c = __syncthreads_count(v & 1);
  if (threadIdx.x == 0) atomicAdd(odd, c);
}

int main() {
  std::vector<int> ref(N), next(N), got(N);
  for (int i = 0; i < N; i++) ref[i] = i * i % 1009;
  int *x, *a, *b, *odd, *h_odd;
  CHECK(cudaMalloc(&x, 3 * N * sizeof(int)));
  a = x + N; b = a + N;
  CHECK(cudaMalloc(&odd, sizeof(int)));
  CHECK(cudaMallocHost(&h_odd, sizeof(int)));
  CHECK(cudaMemcpy(x, ref.data(), N * sizeof(int), cudaMemcpyHostToDevice));
  cudaStream_t s1, s2; cudaEvent_t fork, join;
  cudaStreamCreate(&s1); cudaStreamCreate(&s2);
  cudaEventCreate(&fork); cudaEventCreate(&join);

  cudaGraph_t graph; cudaGraphExec_t exec;
  CHECK(cudaStreamBeginCapture(s1, cudaStreamCaptureModeGlobal));
  CHECK(cudaMemsetAsync(odd, 0, sizeof(int), s1));
  CHECK(cudaEventRecord(fork, s1));
  CHECK(cudaStreamWaitEvent(s2, fork));
  shiftLeft<<<N / 256, 256, 0, s1>>>(x, a);
  triple<<<N / 256, 256, 0, s2>>>(x, b);
  CHECK(cudaEventRecord(join, s2));
  CHECK(cudaStreamWaitEvent(s1, join));
  combine<<<N / 256, 256, 0, s1>>>(a, b, x, odd);
  CHECK(cudaMemcpyAsync(h_odd, odd, sizeof(int), cudaMemcpyDeviceToHost, s1));
  CHECK(cudaStreamEndCapture(s1, &graph));
  size_t nodes = 0;
  CHECK(cudaGraphGetNodes(graph, nullptr, &nodes));
  printf("graph has %zu nodes\n", nodes);
  CHECK(cudaGraphInstantiate(&exec, graph, NULL, NULL, 0));
  CHECK(cudaGraphDestroy(graph));

  bool ok = nodes == 5;
  for (int it = 0; it < 5; it++) {
    CHECK(cudaGraphLaunch(exec, s1));
    int want = 0;
    for (int i = 0; i < N; i++) { next[i] = (ref[(i + 1) % N] + 3 * ref[i]) % 1009; want += next[i] & 1; }
    ref.swap(next);
    CHECK(cudaStreamSynchronize(s1));
    printf("iteration %d: %d odd\n", it, *h_odd);
    ok &= *h_odd == want;
  }
  CHECK(cudaMemcpy(got.data(), x, N * sizeof(int), cudaMemcpyDeviceToHost));
  ok &= got == ref;
  cudaGraphExecDestroy(exec); cudaStreamDestroy(s1); cudaStreamDestroy(s2);
  cudaFree(x); cudaFree(odd); cudaFreeHost(h_odd);
  printf(ok ? "PASS\n" : "FAIL\n");
  return !ok;
}
