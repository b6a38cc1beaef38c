//@ param n = 300 in 1..2048
//@ in a: int[n]
//@ out c: int[n]
//@ run lambdas: k<<<2, 64>>>(a, c, n, 3)
//@ expect c = 3 * a[i] + 1 + 2 + 15 + a[i] * a[i]
template <class F> __device__ void grid_for(int n, F&& f) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) f(i);
}
struct Pair { int lo, hi; };
__global__ void k(const int* a, int* c, int n, int scale) {
    auto mul = [=](auto x) { return x * scale; };
    auto square = [](int x) { return x * x; };
    grid_for(n, [&](int i) {
        auto next = [count = 0]() mutable { return ++count; };
        auto [lo, hi] = Pair{next(), next()};
        int table[] = {1, 2, 3, 4, 5}, sum = 0;
        for (int t : table) sum += t;
        c[i] = mul(a[i]) + lo + hi + sum + square(a[i]);
    });
}
