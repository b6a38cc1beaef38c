// The lines that begin with //@ say how to launch the kernels. Each param becomes a slider.
//@ param n = 2^22 in 1024..2^28
//@ in a: float[n]
//@ in b: float[n]
//@ out sum: float[n]
//@ run reference: reference<<<(n + 255) / 256, 256>>>(a, b, sum, n)
//@ run mine: mine<<<(n + 1023) / 1024, 256>>>(a, b, sum, n)

// The first run line gives the right result. The others are compared with it.
kernel void reference(global const float* a, global const float* b, global float* sum, int n) {
    int i = get_global_id(0);
    if (i < n) sum[i] = a[i] + b[i];
}

// Each work-item adds four elements. Can you make its accesses coalesced?
kernel void mine(global const float* a, global const float* b, global float* sum, int n) {
    for (int k = 0; k < 4; ++k) {
        int i = get_group_id(0) * 1024 + get_local_id(0) * 4 + k;
        if (i < n) sum[i] = a[i] + b[i];
    }
}
