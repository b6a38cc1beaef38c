//@ param n = 2048 in 32..16384
//@ param TILE = 32 in 8,16,32
//@ param PAD = 0 in 0..2
//@ in in: float[n * n]
//@ out out: float[n * n]
//@ run direct: direct<<<((n + 31) / 32, (n + 7) / 8), (32, 8)>>>(in, out, n)
//@ run tiled: tiled<<<((n + TILE - 1) / TILE, (n + TILE - 1) / TILE), (TILE, 8)>>>(in, out, n)

__global__ void direct(const float* in, float* out, int n) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < n && col < n) out[col * n + row] = in[row * n + col];
}

// TILE and PAD are in capitals, so they are macros as well as sliders. Try PAD = 1.
__global__ void tiled(const float* in, float* out, int n) {
    __shared__ float tile[TILE][TILE + PAD];
    int left = blockIdx.x * TILE, top = blockIdx.y * TILE;
    int x = threadIdx.x;
    for (int y = threadIdx.y; y < TILE; y += blockDim.y)
        if (top + y < n && left + x < n)
            tile[y][x] = in[(top + y) * n + left + x];
    __syncthreads();
    for (int y = threadIdx.y; y < TILE; y += blockDim.y)
        if (left + y < n && top + x < n)
            out[(left + y) * n + top + x] = tile[x][y];
}
