//@ param n = 256 in 64..4096
//@ in a: int[n * 24]
//@ out sums: int[n]
//@ run plain: skipping<<<n / 64, 64>>>(a, sums, n)

// Each lane sits out other rounds, so its n-th load is not made with the n-th of its neighbour.
kernel void skipping(global const int* a, global int* sums, int n) {
    int i = get_global_id(0);
    int sum = 0;
#pragma unroll 1
    for (int k = 0; k < 8 + i % 16; ++k) {
        if ((i + k) % 3 == 0) sum += a[k * n + i];
    }
    sums[i] = sum;
}
