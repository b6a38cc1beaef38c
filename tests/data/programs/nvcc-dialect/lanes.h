typedef unsigned long long uint64_t;

#define READ_BELOW(mask) \
    asm volatile("mov.u32 %0, %lanemask_lt;" : "=r"(mask))

__device__ inline unsigned laneOf() {
    unsigned lane;
    asm("mov.u32 %0, %laneid;" : "=r"(lane));
    return lane;
}
