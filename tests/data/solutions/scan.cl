//@ let parts = (n + 2047) / 2048
//@ scratch totals: unsigned[parts]
//@ run mine: addParts<<<parts, 256>>>(in, totals, n); scanTotals<<<1, 256>>>(totals, parts); scanParts<<<parts, 256>>>(in, totals, out, n)

#define PAD(i) ((i) + (i) / 32)

// Returns the sum of v over earlier work-items: 16 rows of 16, then the rows' sums. s has 288 elements.
uint groupScan(uint v, __local uint* s) {
    int t = get_local_id(0);
    s[t + t / 16] = v;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (t < 16) {
        uint run = 0;
        for (int j = 0; j < 16; ++j) {
            uint own = s[t * 17 + j];
            s[t * 17 + j] = run;
            run += own;
        }
        s[272 + t] = run;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    uint before = s[t + t / 16];
    for (int r = 0; r < t / 16; ++r) before += s[272 + r];
    barrier(CLK_LOCAL_MEM_FENCE);
    return before;
}

__kernel void addParts(__global const uint* in, __global uint* totals, int n) {
    __local uint s[288];
    int t = get_local_id(0), base = get_group_id(0) * 2048;
    uint sum = 0;
    for (int j = 0; j < 8; ++j) sum += base + j * 256 + t < n ? in[base + j * 256 + t] : 0;
    uint before = groupScan(sum, s);
    if (t == 255) totals[get_group_id(0)] = before + sum;
}

__kernel void scanTotals(__global uint* totals, int count) {
    __local uint s[288];
    int each = (count + 255) / 256, begin = get_local_id(0) * each, end = min(count, begin + each);
    uint sum = 0;
    for (int i = begin; i < end; ++i) sum += totals[i];
    uint run = groupScan(sum, s);
    for (int i = begin; i < end; ++i) {
        uint own = totals[i];
        totals[i] = run;
        run += own;
    }
}

__kernel void scanParts(__global const uint* in, __global const uint* totals, __global uint* out, int n) {
    __local uint s[288];
    __local uint tile[2048 + 64];
    int t = get_local_id(0), base = get_group_id(0) * 2048;
    for (int j = 0; j < 8; ++j) tile[PAD(j * 256 + t)] = base + j * 256 + t < n ? in[base + j * 256 + t] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint v[8], sum = 0;
    for (int j = 0; j < 8; ++j) v[j] = sum += tile[PAD(t * 8 + j)];
    uint before = totals[get_group_id(0)] + groupScan(sum, s);
    for (int j = 0; j < 8; ++j) tile[PAD(t * 8 + j)] = before + v[j];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int j = 0; j < 8; ++j)
        if (base + j * 256 + t < n) out[base + j * 256 + t] = tile[PAD(j * 256 + t)];
}
