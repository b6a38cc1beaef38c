//@ param groups = 2 in 1..8
//@ in a: float[groups * 128]
//@ in b: float[groups * 128]
//@ out c: float[groups * 128]
//@ run swizzles: swizzles<<<groups, 32>>>(a, b, c)
//@ expect c = 2 * a[i] + max(a[i], b[i]) + i % 4 + (a[i] == b[i] ? 0 - 1 : 0)
__kernel void swizzles(__global const float4* a, __global const float4* b, __global float4* c) {
    size_t i = get_global_id(0);
    float4 x = a[i], y = b[i], r = x.wzyx, t;
    float8 both = (float8)(x, y);
    t.even = r.wy; t.odd = r.s20;
    int4 greater = x > y;
    float4 hi = select(both.hi, both.lo, greater);
    float4 ramp = shuffle((float4)(3.0f, 2.0f, 1.0f, 0.0f), (uint4)(3, 2, 1, 0));
    if (any(x < 0.0f) || !all(isfinite(y))) ramp = (float4)(-100.0f);
    c[i] = 2.0f * t + hi + ramp + convert_float4(isequal(x, y));
}
