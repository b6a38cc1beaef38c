//@ param n = 96 in 1..256
//@ in a: int[n]
//@ out c: int[n]
//@ run heap: k<<<(n + 31) / 32, 32>>>(a, c, n)
//@ expect c = a[i] * (a[i] + 1) / 2 + 4 * i + 6 + i % 32
#include <cstdlib>
#include <cstring>
struct Node { int v; Node* next; __device__ Node(int v, Node* n) : v(v), next(n) {} };
__global__ void k(const int* a, int* c, int n) {
    __shared__ int* common;
    if (threadIdx.x == 0) { common = (int*)malloc(32 * sizeof(int)); memset(common, 0, 32 * sizeof(int)); }
    __syncthreads();
    common[31 - threadIdx.x] += 31 - threadIdx.x;
    __syncthreads();
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        Node* head = nullptr;
        for (int j = 1; j <= a[i]; j++) head = new Node(j, head);
        int sum = 0;
        while (head) { Node* t = head; sum += t->v; head = t->next; delete t; }
        int* p = new int[4];
        for (int j = 0; j < 4; j++) p[j] = i + j;
        int q[4];
        memcpy(q, p, sizeof q);
        delete[] p;
        c[i] = sum + q[0] + q[1] + q[2] + q[3] + common[threadIdx.x];
    }
    __syncthreads();
    if (threadIdx.x == 0) free(common);
}
