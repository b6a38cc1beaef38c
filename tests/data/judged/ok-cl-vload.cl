// Right answer: none
// vload4 needs only the alignment of a float, and the last window ends with the buffer.
//@ param n = 256 in 8..4096
//@ in a: float[n + 3]
//@ out b: float[n]
//@ run main: window<<<(n + 63) / 64, 64>>>(a, b, n)

__kernel void window(__global const float *a, __global float *b, int n) {
    int i = get_global_id(0);
    if (i < n) {
        float4 v = vload4(0, a + i);
        b[i] = dot(v, (float4)(1.0f, 2.0f, 2.0f, 1.0f));
    }
}
