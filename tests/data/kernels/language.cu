//@ param WIDTH = 4 in 2,4
//@ in in: int[512] = (i * 37 + 11) % 101 - 50
//@ in table: int[4] = i * i + 1
//@ inout counter: uint[1] = 0
//@ inout out: int[64 * 16] = 0
//@ run numbers: numbers<<<2, 32>>>(in, out, true, -3)
//@ run pointers: pointers<<<2, (8, 4), 32 * 4>>>(in, out)
//@ run structs: structs<<<1, 64>>>(in, out)
//@ run templates: templates<short, WIDTH><<<1, 64>>>(in, out)
//@ run control: control<<<1, 64>>>(in, out)
//@ run warps: warps<<<1, (16, 4)>>>(in, out)
//@ run atomics: atomics<<<2, 32>>>(in, out)

// Each kernel gives every thread 16 results. They cover what means something else in OpenCL C, or
// nothing at all. language.csv has the results of NVIDIA's own compiler.

#include <cuda_runtime.h>

#define WIDTH 2
#define JOIN(a, b) a##b
#define TWICE(x) ((x) + (x))
#define APPLY(f, ...) f(__VA_ARGS__)
#if defined(WIDTH) && WIDTH > 2
#define BONUS 100
#else
#define BONUS 200
#endif

namespace shapes {
constexpr int sides = 3 + 4;
const float half = 0.5f;
enum Colour { Red, Green = 5, Blue };
} // namespace shapes
using namespace shapes;
typedef unsigned char byte;
using Index = unsigned long long;

__constant__ int primes[] = {2, 3, 5, 7};
__constant__ int table[4];
__device__ unsigned int counter;

__device__ __forceinline__ int* mine(int* out) {
    return out + 16 * ((blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x);
}

extern "C" __global__ void __launch_bounds__(64) numbers(const int* __restrict__ in, int* out, bool flag, long long shift) {
    int* global = mine(out);
    const int local = __ldg(&in[threadIdx.x + 32 * blockIdx.x]);
    auto kernel = threadIdx.x - 5;
    global[0] = kernel > 100;
    global[1] = (threadIdx.x - 40) / 1024 % 1000;
    global[2] = abs(local) - 60 < 0;
    global[3] = min(local, 7u) + max(local, -2);
    global[4] = static_cast<int>(min(local * 1.0f, 2.5f) * 2) + int(half * local);
    global[5] = sqrtf(local * local) + sqrt(16.0) + pow(2.0f, 3) + fabs(local * 0.25) * 4;
    global[6] = float(local) ? JOIN(sid, es) : TWICE(Blue);
    global[7] = flag + shift + sizeof(float3) + sizeof(uchar3) + sizeof(long long) + sizeof('a');
    global[8] = (Index(local) >> 40) % 1000 + (0xFFFFFFFF > local) + (1LL << 33 >> 30) + 0b11 + 010 + 1'000;
    global[9] = __popc(local) + 40 * __clz(local) + 1600 * __ffs(local);
    global[10] = __brev(local) >> 20;
    global[11] = (byte)local + (char)(local * 9) + -local % 7 + ~local;
    global[12] = __float_as_int(local / 3.0f);
    global[13] = APPLY(max, local, BONUS) + primes[local & 3] * table[threadIdx.x % 4];
    global[14] = __float2int_rn(local / 2.0f) + roundf(local / 2.0f) * 100 + floorf(local / 8.0f) * 10000;
    bool constant = local & 2;
    global[15] = constant + constant - - local + isnan(local * 0.0f / 0.0f);
}

__device__ int sum(const int* values, int count = 2) {
    int total = 0;
    for (const int* at = values; at != values + count; ++at) total += *at;
    return total;
}

__device__ void exchange(int& a, int& b) {
    const int kept = a;
    a = b, b = kept;
}

__device__ int corner(int rows[][8], const int& y) { return rows[y][7]; }

__device__ int passedOn(int value) {
    __shared__ int ring[32];
    const int t = threadIdx.y * 8 + threadIdx.x;
    ring[t] = value;
    __syncthreads();
    return ring[(t + 1) % 32];
}

__global__ void pointers(const int* in, int* out) {
    extern __shared__ int dynamic[];
    const int rows = 4;
    int* result = nullptr;
    result = mine(out);
    const int t = threadIdx.y * 8 + threadIdx.x;
    int own[3] = {in[t], in[t + 1]};
    {
        __shared__ int tile[rows][8];
        int *first = &tile[0][0], *second = dynamic;
        first[t] = in[t + 64];
        second[t] = in[t + 128];
        __syncthreads();
        result[0] = sum(in + t) + sum(own, 3) + sum(tile[threadIdx.y], 8) + sum(primes);
        result[1] = (t % 2 ? first : second)[31 - t];
        result[2] = corner(tile, threadIdx.y) + corner(tile, 0);
        result[3] = reinterpret_cast<int4*>(second)[t / 4].z + ((byte*)first)[4 * t];
    }
    exchange(own[0], own[2]);
    result[4] = own[2];
    exchange(result[5], own[1]);
    int& alias = result[6];
    alias = passedOn(t) + (result - out) + sizeof(own) / sizeof own[0];
    int grid[2][2] = {1, 2, 3, t};
    int (*row)[2] = grid + 1;
    result[7] = (*row)[1] + grid[0][1];
}

struct Body {
    char tag;
    double mass;
    float3 at;
    short history[3];
};

typedef struct __align__(8) {
    int low, high;
} Range;

union Bits {
    float real;
    unsigned whole;
};

__device__ Range widened(Range range) { return {range.low - 1, range.high + 1}; }

__global__ void structs(const int* in, int* out) {
    int* result = mine(out);
    Body body{};
    body.at = make_float3(in[threadIdx.x], 2, 3);
    const Body* view = &body;
    result[0] = sizeof(Body) + view->at.x + view->history[2];
    const Range range = widened(reinterpret_cast<const Range*>(in)[threadIdx.x]);
    result[1] = range.high - range.low + Range{4, 9}.high;
    result[2] = reinterpret_cast<const int3*>(in)[threadIdx.x].y;
    float4 v = {1, 2};
    float* z = &v.z;
    *z = in[threadIdx.x];
    float2 pairs[2] = {0};
    result[3] = v.x + v.y * 10 + v.z * 100 + v.w + pairs[1].y;
    reinterpret_cast<int4*>(result)[1] = make_int4(1.9f, threadIdx.x, 'A', -1);
    reinterpret_cast<int2*>(result)[4].y += 7;
    Bits bits;
    bits.real = v.z;
    result[10] = bits.whole >> 20;
    const dim3 size = blockDim;
    result[11] = size.x + size.z + gridDim.x;
}

template <typename T>
__device__ T doubled(T value) { return value + value; }

template <int Times, class T>
__device__ T scaled(const T* value) { return *value * Times / 3; }

__device__ int kind(int) { return 1; }
__device__ int kind(float) { return 2; }
__device__ int kind(double) { return 3; }

template <typename T, int Count, bool Negate = true>
__global__ void templates(const int* in, int* out) {
    int* result = mine(out);
    T kept[Count * 2];
#pragma unroll Count
    for (int i = 0; i < Count * 2; ++i) kept[i] = T(in[threadIdx.x + i] * 1000);
    result[0] = doubled(kept[Count]);
    result[1] = doubled<int>(kept[1]) + doubled(1.25f) * 2;
    const float real = in[threadIdx.x];
    result[2] = scaled<Count>(in + threadIdx.x) + 1000 * (int)(scaled<2>(&real) * 3);
    result[3] = kind(kept[0]) + 10 * kind(real) + 100 * kind(real * 1.0) + 1000 * kind(true);
    if constexpr (Negate) result[4] = -Count;
}

__global__ void control(const int* in, int* out) {
    int* result = mine(out);
    const int value = in[threadIdx.x];
    switch (value & 7) {
    case Red: result[0] = 1;
    case 1: result[0] += 2; break;
    case Green: return;
    default: result[0] = -1;
    }
    int i = 0;
    do {
        if (++i % 2) continue;
        result[1] += i;
    } while (i < (value & 15));
    for (int a = 0, b = 9;; a++, b--) {
        if (a > b + value % 3) break;
        int value = a * b;
        result[2] += value;
    }
    if (value > 0)
        if (value > 20) result[3] = 1;
        else result[3] = 2;
    result[4] = value < 0 ? -1 : value == 0 ? 0 : 1;
}

__device__ int firstAbove(int value, int limit) {
    for (int lane = 0; lane < 32; ++lane) {
        const int other = __shfl_sync(0xffffffff, value, lane);
        if (other < 0) continue;
        if (other > limit) return lane;
    }
    return -1;
}

__global__ void warps(const int* in, int* out) {
    __shared__ int stage[64];
    int* result = mine(out);
    const int t = threadIdx.y * 16 + threadIdx.x;
    const int value = in[t];
    const unsigned all = 0xffffffff;
    result[0] = __shfl_up_sync(all, value, 3) + 1000 * __shfl_down_sync(all, value, 5, 8);
    result[1] = __shfl_xor_sync(all, value * 0.5, 9) * 2 + 1000 * __shfl_sync(all, value * 0.5f, 19, 16);
    result[2] = __shfl_xor_sync(all, (long long)value << 33, 1) >> 33;
    result[3] = __ballot_sync(all, value & 4);
    result[4] = __any_sync(all, value > 48) + 2 * __all_sync(all, value > -50);
    result[5] = firstAbove(value, 20 + t / 32 * 25);
    if (t % 32 < 8) {
        result[6] = __shfl_down_sync(0xff, value, 1, 8) + __ballot_sync(0xff, value > 0);
    } else {
        result[7] = 1;
    }
    int rounds = 0;
    while (__any_sync(all, (abs(value) >> rounds) > t / 32 * 9)) ++rounds;
    result[8] = rounds;
    if (t < 32) return;
    stage[t] = value;
    __syncwarp();
    result[9] = stage[t ^ 31];
}

__global__ void atomics(const int* in, int* out) {
    __shared__ float total;
    const int value = in[blockIdx.x * 32 + threadIdx.x];
    if (threadIdx.x == 0) total = 0;
    __syncthreads();
    atomicAdd(&total, value);
    atomicAdd(out, value);
    atomicSub(out + 1, 2);
    atomicMin(out + 2, value);
    atomicMax((unsigned*)out + 3, value);
    atomicOr(out + 4, value & 21);
    atomicXor(out + 5, value);
    atomicInc((unsigned*)out + 6, 9);
    atomicDec((unsigned*)out + 7, 9);
    atomicAdd((unsigned long long*)(out + 8), 1ULL << 30);
    atomicAdd((double*)(out + 10), value);
    atomicAdd((float*)out + 12, 0.5f);
    if (atomicCAS(out + 13, 0, 7) == 0) atomicExch(out + 14, 3);
    if (atomicAdd(&counter, 1) == 63) out[15] = 1;
    __syncthreads();
    if (threadIdx.x == 0) out[16 + blockIdx.x] = total;
}
