// Right answer: unwritten
// The grid rounds the height down, so the last rows are never transposed.
//@ param w = 50 in 16..200
//@ param h = 37 in 16..200
//@ in a: float[w * h]
//@ out b: float[w * h]
//@ run main: transpose<<<((w + 15) / 16, h / 16), (16, 16)>>>(a, b, w, h)

__global__ void transpose(const float *a, float *b, int w, int h) {
    __shared__ float tile[16][17];
    int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
    if (x < w && y < h) tile[threadIdx.y][threadIdx.x] = a[y * w + x];
    __syncthreads();
    x = blockIdx.y * 16 + threadIdx.x;
    y = blockIdx.x * 16 + threadIdx.y;
    if (x < h && y < w) b[y * h + x] = tile[threadIdx.x][threadIdx.y];
}
