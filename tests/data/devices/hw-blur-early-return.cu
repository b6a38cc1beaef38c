// Lab 3, question 2: five-point blur, each block clamps at its own edge.
//@ param n = 1000 in 1..100000
//@ in x: int[n]
//@ out y: int[n]
//@ run blur: blur<<<n / 96 + 2, 96>>>(x, y, n)
__global__ void blur(const int *x, int *y, int n)
{
    __shared__ int s[96];
    int first = blockIdx.x * blockDim.x;
    int t = threadIdx.x;
    if (first + t >= n) return;          // spare threads go home
    int live = min(96, n - first);
    s[t] = x[first + t];
    __syncthreads();
    for (int pass = 0; pass < 3; pass++) {
        int sum = 0;
        for (int d = -2; d <= 2; d++)
            sum += s[max(0, min(live - 1, t + d))] * (3 - abs(d));
        __syncthreads();
        s[t] = sum;
        __syncthreads();
    }
    y[first + t] = s[live - 1 - t] - s[t] / 2;
}
