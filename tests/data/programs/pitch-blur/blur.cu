// Lab 3: 5x5 Gaussian blur on a pitched RGBA image
#include <vector>
#include "check.h"
#define R 2
#define TILE 16
__constant__ int c_w[2*R+1][2*R+1];

__host__ __device__ inline int clampi(int v, int lo, int hi) { return v < lo ? lo : v > hi ? hi : v; }

__global__ void blur(const uchar4 *in, size_t ip, uchar4 *out, size_t op, int w, int h) {
    __shared__ uchar4 t[TILE+2*R][TILE+2*R];
    for (int j = threadIdx.y; j < TILE+2*R; j += TILE)
        for (int i = threadIdx.x; i < TILE+2*R; i += TILE) {
            int y = clampi((int)blockIdx.y*TILE + j - R, 0, h-1);
            int x = clampi((int)blockIdx.x*TILE + i - R, 0, w-1);
            t[j][i] = ((const uchar4 *)((const char *)in + y*ip))[x];
        }
    __syncthreads();
    int x = blockIdx.x*TILE + threadIdx.x, y = blockIdx.y*TILE + threadIdx.y;
    if (x >= w || y >= h) return;
    int3 s = make_int3(0, 0, 0);
#pragma unroll
    for (int j = 0; j <= 2*R; j++)
        for (int i = 0; i <= 2*R; i++) {
            uchar4 p = t[threadIdx.y+j][threadIdx.x+i];
            s.x += c_w[j][i]*p.x; s.y += c_w[j][i]*p.y; s.z += c_w[j][i]*p.z;
        }
    ((uchar4 *)((char *)out + y*op))[x] = make_uchar4(s.x >> 8, s.y >> 8, s.z >> 8, 255);
}

int main() {
    const int W = 203, H = 117, b[5] = {1, 4, 6, 4, 1};
    int wt[5][5];
    for (int j = 0; j < 5; j++) for (int i = 0; i < 5; i++) wt[j][i] = b[i]*b[j];
    std::vector<uchar4> img(W*H), res(W*H), crop(20*10);
    for (int i = 0; i < W*H; i++) img[i] = make_uchar4(i*7, i/3, i ^ (i >> 4), 255);
    uchar4 *in, *out; size_t ip, op;
    CHECK(cudaMallocPitch(&in, &ip, W*sizeof(uchar4), H));
    CHECK(cudaMallocPitch(&out, &op, W*sizeof(uchar4), H));
    CHECK(cudaMemset2D(out, op, 0, W*sizeof(uchar4), H));
    CHECK(cudaMemcpyToSymbol(c_w, wt, sizeof wt));
    CHECK(cudaMemcpy2D(in, ip, img.data(), W*4, W*4, H, cudaMemcpyHostToDevice));
    blur<<<dim3((W+TILE-1)/TILE, (H+TILE-1)/TILE), dim3(TILE, TILE)>>>(in, ip, out, op, W, H);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy2D(res.data(), W*4, out, op, W*4, H, cudaMemcpyDeviceToHost));
    // bottom right corner only
    CHECK(cudaMemcpy2D(crop.data(), 80, (char *)out + (H-10)*op + (W-20)*4, op, 80, 10, cudaMemcpyDefault));
    int bad = 0; long sum = 0;
    for (int y = 0; y < H; y++) for (int x = 0; x < W; x++) {
        int r = 0, g = 0, bl = 0;
        for (int j = -R; j <= R; j++) for (int i = -R; i <= R; i++) {
            uchar4 p = img[clampi(y+j, 0, H-1)*W + clampi(x+i, 0, W-1)];
            int k = wt[j+R][i+R]; r += k*p.x; g += k*p.y; bl += k*p.z;
        }
        uchar4 q = res[y*W+x];
        bad += q.x != r/256 || q.y != g/256 || q.z != bl/256;
        if (y >= H-10 && x >= W-20) bad += crop[(y-H+10)*20 + x-W+20].x != q.x;
        sum += q.x + q.y + q.z;
    }
    CHECK(cudaFree(in)); CHECK(cudaFree(out));
    printf("checksum %ld, %d wrong pixels\n%s\n", sum, bad, bad ? "FAIL" : "PASS");
    return bad != 0;
}
