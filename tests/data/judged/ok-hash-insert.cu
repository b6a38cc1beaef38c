// Right answer: none
// Linear probing visits every slot, so each key finds room.
//@ param n = 48 in 1..64
//@ in keys: int[n] = 2 * i + 2
//@ inout table: int[64] = 0
//@ run main: insert<<<(n + 31) / 32, 32>>>(keys, table, n)

#include <cassert>
__global__ void insert(const int *keys, int *table, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    int key = keys[i];
    bool placed = false;
    for (int probe = 0; probe < 64 && !placed; probe++)
        placed = atomicCAS(&table[(key + probe) & 63], 0, key) == 0;
    assert(placed);
}
