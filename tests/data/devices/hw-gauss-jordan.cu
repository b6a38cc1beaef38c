// Solves many small systems, one per block, with partial pivoting.
//@ param systems = 12 in 1..200
//@ param dim = 9 in 2..20
//@ in aug: double[systems * dim * (dim + 1)] = (i * i + 3 * i) % 7 + 200 * ((i / (dim + 1) % dim + i % (dim + 1) + 1) % (dim + 1) / dim)
//@ out x: double[systems * dim]
//@ run solve: solve<<<systems, (dim + 1, dim), 8 * dim * (dim + 2) + 4>>>(aug, x, dim)
#include <math.h>
#define M(r, c) mat[(r) * (n + 1) + (c)]

__global__ void solve(const double* aug, double* x, int n)
{
    extern __shared__ double mat[];
    double* factor = &mat[n * (n + 1)];
    int* pivot = (int*)(factor + n);
    int c = threadIdx.x, r = threadIdx.y;
    M(r, c) = aug[(blockIdx.x * n + r) * (n + 1) + c];

    for (int k = 0; k < n; k++) {
        __syncthreads();
        if (r == 0 && c == 0) {
            *pivot = k;
            for (int j = k + 1; j < n; j++)
                if (fabs(M(j, k)) > fabs(M(*pivot, k))) *pivot = j;
        }
        __syncthreads();
        if (*pivot != k) {                  // the same for the whole block
            double other = M(r == k ? *pivot : r == *pivot ? k : r, c);
            __syncthreads();
            M(r, c) = other;
            __syncthreads();
        }
        if (fabs(M(k, k)) < 1e-9) {         // singular: everybody gives up
            if (c == 0) x[blockIdx.x * n + r] = -1;
            return;
        }
        if (c == k) factor[r] = M(r, k) / M(k, k);
        __syncthreads();
        if (r != k) M(r, c) -= factor[r] * M(k, c);
    }
    __syncthreads();
    if (c == r) x[blockIdx.x * n + r] = M(r, n) / M(r, r);
}
