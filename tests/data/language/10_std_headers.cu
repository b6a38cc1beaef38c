//@ param n = 200 in 1..1024
//@ in a: int[n]
//@ in b: int[n]
//@ out c: long[n]
//@ run headers: k<<<(n + 63) / 64, 64>>>(a, b, c, n)
//@ expect c = (a[i] << 33) + 255 + a[i] + b[i] + max(a[i] - b[i], b[i] - a[i]) + a[i] / 2 + 1 + 32767
#include <cstdint>
#include <cstddef>
#include <cmath>
#include <cfloat>
#include <climits>
#include <limits>
#include <type_traits>
constexpr float kInf = std::numeric_limits<float>::infinity();
constexpr int kByte = std::numeric_limits<std::uint8_t>::max();
template <class T, std::enable_if_t<std::is_integral<T>::value, int> = 0> __device__ T halve(T x) { return x >> 1; }
template <class T, std::enable_if_t<std::is_floating_point_v<T>, int> = 0> __device__ T halve(T x) { return x / 2; }
__global__ void k(const std::int32_t* a, const int32_t* b, std::int64_t* c, int n) {
    std::size_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= static_cast<std::size_t>(n)) return;
    float x = a[i]; double y = b[i];
    std::conditional_t<sizeof(int) == 4, std::int64_t, int> r = std::int64_t{a[i]} << 33;
    r += kByte + std::lround(std::sqrt(x * x)) + (int)std::floor(halve(2 * y + 1));
    r += std::abs(a[i] - b[i]) + halve(a[i]);
    r += std::isinf(kInf) && std::fmin(x, FLT_MAX) == x && a[i] < INT_MAX;
    c[i] = r + INT16_MAX;
}
