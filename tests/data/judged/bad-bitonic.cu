// Right answer: race
// Both threads of a pair compare and swap the same two elements.
//@ in a: int[128] = permutation
//@ out b: int[128]
//@ expect b = i
//@ run main: bitonic<<<1, 128, 512>>>(a, b, 128)

template <class T> __device__ void exchange(T &x, T &y) { T z = x; x = y; y = z; }
__global__ void bitonic(const int *a, int *b, int n) {
    extern __shared__ int v[];
    int t = threadIdx.x;
    v[t] = a[t];
    __syncthreads();
    for (int k = 2; k <= n; k *= 2)
        for (int j = k / 2; j > 0; j /= 2) {
            int p = t ^ j, lo = min(t, p), hi = max(t, p);
            if ((v[lo] > v[hi]) == ((t & k) == 0)) exchange(v[lo], v[hi]);
            __syncthreads();
        }
    b[t] = v[t];
}
