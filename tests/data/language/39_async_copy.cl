//@ param groups = 3 in 1..8
//@ in a: float[groups * 128]
//@ out c: float[groups * 64]
//@ run plain: plain<<<groups, 64>>>(a, c)
//@ run async: staged<<<groups, 64>>>(a, c)
__kernel void plain(__global const float* a, __global float* c) {
    int l = get_local_id(0), base = get_group_id(0) * 128;
    c[get_global_id(0)] = a[base + 127 - l] + 10.0f * a[base + 2 * l];
}
__kernel void staged(__global const float* a, __global float* c) {
    __local float whole[128], evens[64], result[64];
    int l = get_local_id(0), g = get_group_id(0);
    event_t ev[2];
    prefetch(a + g * 128, 128);
    ev[0] = async_work_group_copy(whole, a + g * 128, 128, 0);
    ev[1] = async_work_group_strided_copy(evens, a + g * 128, 64, 2, 0);
    wait_group_events(2, ev);
    result[l] = whole[127 - l] + 10.0f * evens[l];
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t done = async_work_group_copy(c + g * 64, result, 64, 0);
    wait_group_events(1, &done);
}
