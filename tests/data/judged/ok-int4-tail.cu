// Right answer: none
// A scalar tail finishes the elements that the int4 loop leaves.
//@ param n = 1003 in 4..16384
//@ in a: int[n]
//@ out b: int[n]
//@ expect b = 2 * a[i]
//@ run main: twice<<<2, 64>>>(a, b, n)

__global__ void twice(const int *a, int *b, int n) {
    int id = blockIdx.x * blockDim.x + threadIdx.x;
    for (int i = id; i < n / 4; i += gridDim.x * blockDim.x) {
        int4 v = ((const int4 *)a)[i];
        ((int4 *)b)[i] = make_int4(2 * v.x, 2 * v.y, 2 * v.z, 2 * v.w);
    }
    int k = n / 4 * 4 + id;
    if (k < n) b[k] = 2 * a[k];
}
