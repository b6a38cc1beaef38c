//@ param n = 16 in 8..512
//@ in in: short[n * n * n]
//@ out out: short[n * n * n]
//@ run turned: turn<<<(n / 8, n / 2, n / 4), (8, 2, 4)>>>(in, out, n)

__global__ void turn(const short* in, short* out, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    int z = blockIdx.z * blockDim.z + threadIdx.z;
    if ((x + y) % 2 == 0)
        out[(x * n + y) * n + z] = in[(z * n + y) * n + x];
    else
        out[(x * n + y) * n + z] = -1;
}
