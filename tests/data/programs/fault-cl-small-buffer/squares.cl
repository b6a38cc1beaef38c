__kernel void squares(__global int *tmp) {
    int i = get_global_id(0);
    tmp[i] = i * i;
}

__kernel void plus_one(__global const int *tmp, __global int *out) {
    int i = get_global_id(0);
    out[i] = tmp[i] + 1;
}
