// Right answer: unwritten
// The alpha byte of each output pixel is never stored.
//@ param n = 300 in 1..8192
//@ in rgb: unsigned char[3 * n]
//@ out rgba: unsigned char[4 * n]
//@ run main: expand<<<(n + 127) / 128, 128>>>(rgb, rgba, n)

__global__ void expand(const unsigned char *rgb, uchar4 *rgba, int n) {
    __shared__ uchar3 px[128];
    int t = threadIdx.x, i = blockIdx.x * 128 + t;
    if (i >= n) return;
    px[t] = make_uchar3(rgb[3 * i], rgb[3 * i + 1], rgb[3 * i + 2]);
    __syncthreads();
    uchar3 p = px[t & ~1];
    rgba[i].x = p.x;
    rgba[i].y = p.y;
    rgba[i].z = p.z;
}
