//@ param n = 100 in 1..512
//@ in a: int[n]
//@ in b: int[n]
//@ out c: int[n]
//@ run loops: loops<<<(n + 31) / 32, 32>>>(a, b, c, n)
//@ run recursive: recursive<<<(n + 31) / 32, 32>>>(a, b, c, n)
__device__ int fib(int x) { return x < 2 ? x : fib(x - 1) + fib(x - 2); }
__device__ int gcd(int x, int y) { return y ? gcd(y, x % y) : x; }
__device__ bool odd(int x);
__device__ bool even(int x) { return x == 0 || odd(x - 1); }
__device__ bool odd(int x) { return x != 0 && even(x - 1); }
__global__ void recursive(const int* a, const int* b, int* c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = fib(a[i]) + 100 * gcd(a[i], b[i]) + 1000 * odd(b[i]);
}
__global__ void loops(const int* a, const int* b, int* c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    int f = 0, g = 1, x = a[i], y = b[i];
    for (int j = 0; j < a[i]; j++) { int t = f + g; f = g; g = t; }
    while (y) { int t = x % y; x = y; y = t; }
    c[i] = f + 100 * x + 1000 * (b[i] & 1);
}
