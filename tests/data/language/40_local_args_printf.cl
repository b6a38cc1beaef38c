//@ param groups = 3 in 1..8
//@ param wg = 64 in 32,64,128
//@ in a: int[groups * wg]
//@ out c: int[groups * wg]
//@ run plain: plain<<<groups, wg>>>(a, c)
//@ run scan: scan<<<groups, wg, wg * 4>>>(a, c)
__kernel void plain(__global const int* a, __global int* c) {
    int s = 0;
    for (size_t j = get_group_id(0) * get_local_size(0); j <= get_global_id(0); j++) s += a[j];
    c[get_global_id(0)] = s;
}
__kernel void scan(__global const int* a, __local int* from, __global int* c, __local int* to) {
    uint l = get_local_id(0);
    from[l] = a[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint d = 1; d < get_local_size(0); d <<= 1) {
        to[l] = l >= d ? from[l] + from[l - d] : from[l];
        barrier(CLK_LOCAL_MEM_FENCE);
        __local int* t = from; from = to; to = t;
    }
    c[get_global_id(0)] = from[l];
    if (get_global_id(0) == 0)
        printf("%s: %u groups, %u-D, first %v4hld, means %2.2v2hlf\n", "scan", (uint)get_num_groups(0), get_work_dim(), vload4(0, from), (float2)((float)from[0], from[1] / 2.0f));
}
