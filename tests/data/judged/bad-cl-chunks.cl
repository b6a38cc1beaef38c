// Right answer: unwritten
// The chunk length is rounded down, so nobody writes the remainder.
//@ param n = 1000 in 128..16384
//@ in a: int[n]
//@ out b: int[n]
//@ expect b = 7 - a[i]
//@ run main: invert<<<2, 64>>>(a, b, n)

__kernel void invert(__global const int *a, __global int *b, int n) {
    int items = get_global_size(0), id = get_global_id(0);
    int chunk = n / items;
    int end = min(n, (id + 1) * chunk);
    for (int i = id * chunk; i < end; i++) b[i] = 7 - a[i];
}
