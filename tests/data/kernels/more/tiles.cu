//@ param n = 64 in 32..4096
//@ param TILE = 16 in 8,16,32
//@ in a: float[n * n]
//@ in b: float[n * n]
//@ out c: float[n * n]
//@ run tiled: tiled<<<(n / TILE, n / TILE), (TILE, TILE)>>>(a, b, c, n)
//@ flops 2 * n * n * n

__global__ void tiled(const float* a, const float* b, float* c, int n) {
    __shared__ float left[TILE][TILE];
    __shared__ float right[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int col = blockIdx.x * TILE + x, row = blockIdx.y * TILE + y;
    float sum = 0.0f;
    for (int first = 0; first < n; first += TILE) {
        left[y][x] = a[row * n + first + x];
        right[y][x] = b[(first + y) * n + col];
        __syncthreads();
        for (int k = 0; k < TILE; ++k)
            sum += left[y][k] *
                   right[k][x];
        __syncthreads();
    }
    c[row * n + col] = sum;
}
