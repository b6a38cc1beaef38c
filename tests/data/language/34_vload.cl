//@ param groups = 1 in 1..4
//@ in a: float[groups * 384]
//@ scratch h: ushort[groups * 384]
//@ out c: float[groups * 384]
//@ run three: by3<<<groups * 4, 32>>>(a, c)
//@ run sixteen: by16<<<groups, 24>>>(a, c)
//@ run halves: pack<<<groups * 3, 32>>>(a, h); unpack<<<groups * 12, 32>>>(h, c)
//@ expect c = 3 * a[i] + 1
kernel void by3(global const float* a, global float* c) { size_t i = get_global_id(0); vstore3(vload3(i, a) * 3.0f + 1.0f, i, c); }
kernel void by16(global const float* restrict a, global float* restrict c) {
    size_t i = get_global_id(0);
    float tmp[16];
    vstore16(vload16(i, a) * 3.0f, 0, tmp);
    vstore8(vload8(0, tmp) + 1.0f, 2 * i, c);
    vstore8(vload8(1, tmp) + 1.0f, 2 * i + 1, c);
}
kernel void pack(global const float* a, global half* h) { size_t i = get_global_id(0); vstore_half4(vload4(i, a), i, h); }
kernel void unpack(global const half* h, global float* c) { size_t i = get_global_id(0); c[i] = mad(vload_half(i, h), 3.0f, 1.0f); }
