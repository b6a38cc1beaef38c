//@ param groups = 2 in 1..8
//@ in a: float[groups * 32]
//@ in b: float[groups * 32]
//@ out c: int[groups * 32]
//@ run common: shade<<<groups, 32>>>(a, b, c)
//@ expect c = min(max(a[i], 2), 5) + (3 * a[i] + b[i]) + (a[i] >= 4 ? 1 : 0) + (a[i] > b[i] ? 1 : (a[i] < b[i] ? 0 - 1 : 0)) + a[i] * a[i] * (24 - 2 * a[i]) + 10 * b[i] + 1 + a[i] * a[i] + 1 + b[i] + (i % 2 + 1) * 1000
__constant float bias[2] = {1000.0f, 2000.0f};
__kernel __attribute__((reqd_work_group_size(32, 1, 1)))
void shade(__global const float* a, __constant float* b, __global int* c) {
    int i = mad24((int)get_group_id(0), (int)get_local_size(0), (int)get_local_id(0));
    float x = a[i], y = b[i], whole, co;
    float r = clamp(x, 2.0f, 5.0f) + 4.0f * mix(x, y, 0.25f) + step(4.0f, x) + sign(x - y);
    r += 512.0f * smoothstep(0.0f, 8.0f, x) + degrees(radians(10.0f * y));
    r += 4.0f * fract(x + 0.25f, &whole);
    r += pown(whole, 2);
    float s = sincos(x * M_PI_F / 7.0f, &co);
    r += s * s + co * co + native_divide(2.0f * y, 2.0f);
    c[i] = convert_int_rte(r + bias[i & 1]);
}
