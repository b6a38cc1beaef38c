//@ param groups = 2 in 1..8
//@ in a: float[groups * 32]
//@ in b: float[groups * 32]
//@ out c: int[groups * 32]
//@ run geometry: geometry<<<groups, 32>>>(a, b, c)
//@ expect c = (a[i] + 2 * b[i] + 3) + 10 * (2 * a[i] - b[i]) + 5 * a[i] + 3 * b[i] + 60 + 5 * b[i]
__kernel void geometry(__global const float* a, __global const float* b, __global int* c) {
    int i = get_global_id(0);
    float x = a[i], y = b[i];
    float3 p = (float3)(x, y, 1.0f), q = (float3)(1.0f, 2.0f, 3.0f);
    float r = dot(p, q) + 10.0f * cross(p, q).z;
    r += length((float2)(3.0f * x, 4.0f * x));
    r += distance(q, q + y * (float3)(1.0f, 2.0f, 2.0f));
    r += 100.0f * normalize((float4)(3.0f, 0.0f, 4.0f, 0.0f) * (x + 1.0f)).x;
    r += fast_length((float2)(3.0f, 4.0f) * y);
    c[i] = (int)round(r);
}
