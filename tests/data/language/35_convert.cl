//@ param groups = 2 in 1..8
//@ in a: uchar[groups * 128]
//@ out c: int[groups * 128]
//@ run convert: brighten<<<groups, 32>>>(a, c)
//@ expect c = min(max(a[i] * 60 - 70, 0), 255) + (a[i] + a[i] % 2) + (a[i] + 1) / 2 + (0 - a[i] - 1) + min(a[i] + 250, 255) + 127 + a[i] + 2 * a[i] + (a[i] + 5) / 2
__kernel void brighten(__global const uchar4* a, __global int4* c) {
    int i = get_global_id(0);
    uchar4 p = a[i];
    float4 f = convert_float4(p);
    int4 v = convert_int4(p);
    int4 r = convert_int4(convert_uchar4_sat(f * 60.0f - 70.0f));
    r += convert_int4_rte(f + 0.5f) + convert_int4_rtp(f * 0.5f) + convert_int4_rtn(-f - 0.25f);
    r += convert_int4(add_sat(p, (uchar4)(250)));
    r += as_int4(convert_float4((int4)(1) << v)) >> 23;
    r += rotate(v, (int4)(1)) + hadd(v, (int4)(5));
    c[i] = r;
}
