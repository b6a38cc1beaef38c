//@ param blocks = 4 in 1..16
//@ param BS = 64 in 32,64,128,256
//@ in a: float[blocks * BS]
//@ out c: float[blocks]
//@ run plain: plain<<<blocks, 1>>>(a, c, BS)
//@ run templated: reduce<float, BS><<<blocks, BS, BS * 4>>>(a, c)
template <class T> struct SharedMemory {
    __device__ operator T*() { extern __shared__ int raw[]; return (T*)raw; }
};
template <int N> struct Log2 { static constexpr int value = 1 + Log2<N / 2>::value; };
template <> struct Log2<1> { static constexpr int value = 0; };
template <class... Ts> __device__ auto sum(Ts... xs) { return (xs + ...); }
template <int S, class T> __device__ void step(T* s) {
    if constexpr (S > 0) {
        if (threadIdx.x < S) s[threadIdx.x] = sum(s[threadIdx.x], s[threadIdx.x + S]);
        __syncthreads();
        step<S / 2>(s);
    }
}
template <typename T, int Block> __global__ void __launch_bounds__(Block) reduce(const T* __restrict__ a, T* __restrict__ c) {
    static_assert((1 << Log2<Block>::value) == Block, "power of two");
    T* s = SharedMemory<T>();
    s[threadIdx.x] = a[blockIdx.x * Block + threadIdx.x];
    __syncthreads();
    step<Block / 2>(s);
    if (threadIdx.x == 0) c[blockIdx.x] = s[0];
}
template __global__ void reduce<float, 64>(const float*, float*);
__global__ void plain(const float* a, float* c, int m) {
    float s = 0;
    for (int j = 0; j < m; j++) s += a[blockIdx.x * m + j];
    c[blockIdx.x] = s;
}
