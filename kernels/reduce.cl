// The kernels add up the whole array in *total, modulo 2^32. GROUP is the work-group size.

#define ARRAYS global const uint *restrict in, global uint *total, ulong length

// Every work-item adds its element atomically to the same word, so they must wait for each other.
kernel void atomic(ARRAYS) {
    if (get_global_id(0) < length) atomic_add(total, in[get_global_id(0)]);
}

// Each work-group adds up its elements with a tree reduction in local memory. Then only work-item 0
// makes an atomic addition, so there is one per work-group.
kernel void tree(ARRAYS) {
    local uint partial[GROUP];
    const uint sum = groupSum(get_global_id(0) < length ? in[get_global_id(0)] : 0, partial);
    if (get_local_id(0) == 0) atomic_add(total, sum);
}

// Each work-item first adds up PIECES vectors of WIDTH elements by itself, so the tree reduction is
// only a small part of the work.
kernel void tuned(ARRAYS) {
    local uint partial[GROUP];
    const ulong first = get_group_id(0) * GROUP * PIECES * WIDTH;
    uint mine = 0;
    if (first + GROUP * PIECES * WIDTH <= length) {
        global const uintv* pieces = (global const uintv*)(in + first) + get_local_id(0);
        uintv lanes = 0;
#pragma unroll 8
        for (int p = 0; p < PIECES; ++p) lanes += pieces[p * GROUP];
        mine = laneSum(lanes);
    } else {
        for (ulong i = first + get_local_id(0); i < length; i += GROUP) mine += in[i];
    }
    const uint sum = groupSum(mine, partial);
    if (get_local_id(0) == 0) atomic_add(total, sum);
}
