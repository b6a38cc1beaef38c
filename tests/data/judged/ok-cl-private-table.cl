// Right answer: none
// Only the entries of the private table that were filled are read.
//@ param n = 256 in 1..4096
//@ in a: int[n] = i % 8
//@ out b: int[n]
//@ expect b = (a[i] + 2) * (a[i] + 3) / 2
//@ run main: triangle<<<(n + 63) / 64, 64>>>(a, b, n)

kernel void triangle(global const int *a, global int *b, int n) {
    int i = get_global_id(0);
    if (i >= n) return;
    int table[16];
    int top = (a[i] & 7) + 2;
    table[0] = 0;
    for (int k = 1; k <= top; k++) table[k] = table[k - 1] + k;
    b[i] = table[top];
}
