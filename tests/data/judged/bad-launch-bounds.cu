// Right answer: launch-failed
// The block has 256 threads although the launch bounds allow 128.
//@ param n = 2048 in 1..16384
//@ in x: float[n]
//@ in y: float[n]
//@ out z: float[n]
//@ expect z = 2 * x[i] + y[i]
//@ run main: saxpy<<<4, (16, 16)>>>(2.0, x, y, z, n)

__global__ void __launch_bounds__(128) saxpy(float k, const float *x, const float *y, float *z, int n) {
    int size = blockDim.x * blockDim.y;
    for (int i = blockIdx.x * size + threadIdx.y * blockDim.x + threadIdx.x; i < n; i += gridDim.x * size)
        z[i] = fmaf(k, x[i], y[i]);
}
