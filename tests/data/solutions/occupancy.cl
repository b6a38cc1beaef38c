//@ run mine: reverseRows<<<(rows + 15) / 16, 128>>>(in, out, rows)

__kernel void reverseRows(__global const float4* in, __global float4* out, int rows) {
    int id = get_global_id(0), row = id / 8;
    if (row >= rows) return;
    int left = row * 16 + id % 8, right = row * 16 + 15 - id % 8;
    float4 a = in[left], b = in[right];
    out[left] = b.wzyx;
    out[right] = a.wzyx;
}
