//@ param n = 256 in 64..65536
//@ inout visits: int[n * 8]
//@ run plain: collatz<<<n / 64, 64>>>(visits)

kernel void collatz(global int* visits) {
    int i = get_global_id(0);
    for (int value = i + 1; value != 1;) {
        visits[i * 8 + value % 8] += 1;
        value = value % 2 == 0 ? value / 2 : 3 * value + 1;
    }
}
