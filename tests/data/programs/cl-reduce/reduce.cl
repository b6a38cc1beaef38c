__kernel void reduce(__global const T *in, __global T *out, __local T *scratch, int n) {
    int l = get_local_id(0);
    T s = 0;
    for (int i = get_global_id(0); i < n; i += get_global_size(0)) s += in[i];
    scratch[l] = s;
    for (int k = get_local_size(0) / 2; k > 0; k >>= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (l < k) scratch[l] += scratch[l + k];
    }
    if (l == 0) out[get_group_id(0)] = scratch[0];
}
