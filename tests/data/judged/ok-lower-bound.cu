// Right answer: none
// The half-open binary search never looks at element n.
//@ param n = 128 in 8..256
//@ in sorted: int[n] = 2 * i
//@ in keys: int[512] = i
//@ out pos: int[512]
//@ expect pos = min((i + 1) / 2, n)
//@ run main: search<<<4, 128>>>(sorted, keys, pos, n)

template <typename T> __device__ int lowerBound(const T *v, int n, T key) {
    int lo = 0, hi = n;
    while (lo < hi) {
        int mid = (lo + hi) >> 1;
        if (v[mid] < key) lo = mid + 1; else hi = mid;
    }
    return lo;
}
__global__ void search(const int *sorted, const int *keys, int *pos, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    pos[i] = lowerBound(sorted, n, keys[i]);
}
