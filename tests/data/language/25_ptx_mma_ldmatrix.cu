//@ param tiles = 2 in 1..8
//@ in a: float[tiles * 256]
//@ in b: float[tiles * 128]
//@ out c: float[tiles * 128]
//@ run plain: plain<<<tiles, (8, 16)>>>(a, b, c)
//@ run mma: tensor<<<tiles, 32>>>(a, b, c)
#include <cuda_fp16.h>
#include <cstdint>
// C (16 x 8) = A (16 x 16) * B (16 x 8), all row-major
__global__ void plain(const float* a, const float* b, float* c) {
    float s = 0;
    for (int k = 0; k < 16; k++) s += a[blockIdx.x * 256 + threadIdx.y * 16 + k] * b[blockIdx.x * 128 + k * 8 + threadIdx.x];
    c[blockIdx.x * 128 + threadIdx.y * 8 + threadIdx.x] = s;
}
__global__ void tensor(const float* a, const float* b, float* c) {
    __shared__ __align__(16) half As[16][16];
    __shared__ __align__(16) half Bs[16][8];
    int lane = threadIdx.x;
    for (int j = lane; j < 256; j += 32) As[j / 16][j % 16] = __float2half(a[blockIdx.x * 256 + j]);
    for (int j = lane; j < 128; j += 32) Bs[j / 8][j % 8] = __float2half(b[blockIdx.x * 128 + j]);
    __syncthreads();
    uint32_t A[4], B[2]; float d[4] = {};
    uint32_t pa = __cvta_generic_to_shared(&As[lane % 16][lane / 16 * 8]), pb = __cvta_generic_to_shared(&Bs[lane % 16][0]);
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];" : "=r"(A[0]), "=r"(A[1]), "=r"(A[2]), "=r"(A[3]) : "r"(pa));
    asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0,%1}, [%2];" : "=r"(B[0]), "=r"(B[1]) : "r"(pb));
    asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
                 : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
                 : "r"(A[0]), "r"(A[1]), "r"(A[2]), "r"(A[3]), "r"(B[0]), "r"(B[1]));
    float* o = c + blockIdx.x * 128 + lane / 4 * 8 + lane % 4 * 2;
    o[0] = d[0]; o[1] = d[1]; o[64] = d[2]; o[65] = d[3];
}
