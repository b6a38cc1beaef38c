// What CUDA has and OpenCL C 1.2 lacks. It stands before every translated program.
// The trace relies on two names: it counts no access in a function that begins with ss_quiet or
// ss_warp, and a barrier in an ss_warp function orders only the work-items of one SIMD group.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif
#ifdef cl_khr_int64_extended_atomics
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif

int ss_first_set(ulong bits) { return 64 - (int)clz(bits & (0 - bits)); }

uint ss_reversed(uint bits) {
    uint reversed = 0;
    for (int i = 0; i < 32; ++i) reversed |= (bits >> i & 1) << (31 - i);
    return reversed;
}

// An atomic operation as a loop that tries to swap `old` for NEW. The first swap only guesses, and
// is the one that the trace counts.
#define SS_SWAPPING(NAME, SPACE, TYPE, BITS, SWAP, NEW)                                    \
    TYPE ss_quiet_##NAME##_##SPACE(volatile SPACE BITS* word, TYPE value, BITS seen) {     \
        for (;;) {                                                                         \
            const TYPE old = as_##TYPE(seen);                                              \
            const BITS found = SWAP(word, seen, as_##BITS(NEW));                           \
            if (found == seen) return old;                                                 \
            seen = found;                                                                  \
        }                                                                                  \
    }                                                                                      \
    TYPE ss_##NAME##_##SPACE(volatile SPACE TYPE* address, TYPE value) {                   \
        volatile SPACE BITS* word = (volatile SPACE BITS*)address;                         \
        return ss_quiet_##NAME##_##SPACE(word, value, SWAP(word, (BITS)0, (BITS)0));       \
    }
#define SS_ATOMIC(NAME, TYPE, BITS, SWAP, NEW)       \
    SS_SWAPPING(NAME, global, TYPE, BITS, SWAP, NEW) \
    SS_SWAPPING(NAME, local, TYPE, BITS, SWAP, NEW)

SS_ATOMIC(inc_uint, uint, uint, atomic_cmpxchg, (old >= value ? 0u : old + 1))
SS_ATOMIC(dec_uint, uint, uint, atomic_cmpxchg, (old == 0 || old > value ? value : old - 1))
#if defined(cl_khr_fp64) && defined(cl_khr_int64_base_atomics)
SS_ATOMIC(add_double, double, ulong, atom_cmpxchg, old + value)
#endif

#if SS_NVIDIA

float ss_add_float_global(volatile global float* address, float value) {
    float old;
    __asm__ volatile("atom.global.add.f32 %0, [%1], %2;" : "=f"(old) : "l"(address), "f"(value) : "memory");
    return old;
}

float ss_add_float_local(volatile local float* address, float value) {
    float old;
    __asm__ volatile("atom.shared.add.f32 %0, [%1], %2;" : "=f"(old) : "l"((ulong)address), "f"(value) : "memory");
    return old;
}

void ss_fence(void) { __asm__ volatile("membar.gl;" ::: "memory"); }

void ss_warp_sync(uint mask) { __asm__ volatile("bar.warp.sync %0;" ::"r"(mask) : "memory"); }

uint ss_warp_active(void) {
    uint mask;
    __asm__ volatile("activemask.b32 %0;" : "=r"(mask));
    return mask;
}

uint ss_warp_ballot(uint mask, bool vote) {
    uint votes;
    __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, %2; }"
                     : "=r"(votes) : "r"((uint)vote), "r"(mask));
    return votes;
}

// The instruction takes the width and the last lane that may be read in one word.
#define SS_SHUFFLE(NAME, MODE, LAST)                                                              \
    uint ss_word_##NAME(uint mask, uint word, int operand, int width) {                           \
        __asm__ volatile("shfl.sync." MODE ".b32 %0, %1, %2, %3, %4;"                             \
                         : "=r"(word)                                                             \
                         : "r"(word), "r"(operand), "r"((32 - width) << 8 | LAST), "r"(mask));    \
        return word;                                                                              \
    }                                                                                             \
    ulong ss_warp_##NAME(uint mask, ulong bits, int operand, int width, bool isWide) {            \
        const uint high = isWide ? ss_word_##NAME(mask, bits >> 32, operand, width) : 0;          \
        return (ulong)high << 32 | ss_word_##NAME(mask, bits, operand, width);                    \
    }

SS_SHUFFLE(shfl, "idx", 31)
SS_SHUFFLE(shfl_up, "up", 0)
SS_SHUFFLE(shfl_down, "down", 31)
SS_SHUFFLE(shfl_xor, "bfly", 31)

#else

SS_ATOMIC(add_float, float, uint, atomic_cmpxchg, old + value)

void ss_fence(void) { mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); }

// Every work-item of the group calls these, even one that only waits because `off` is not 0.
// `lanes` has a place for each work-item of CUDA's largest block.
#define SS_LANES 1024

int ss_item(void) {
    return (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
}

int ss_items(void) { return get_local_size(0) * get_local_size(1) * get_local_size(2); }

void ss_warp_sync(local ulong* lanes, int off, uint mask) { barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); }

bool ss_warp_group_any(local ulong* lanes, bool vote) {
    if (ss_item() == 0) lanes[0] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (vote) lanes[0] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    const bool any = lanes[0] != 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    return any;
}

uint ss_warp_ballot(local ulong* lanes, int off, uint mask, bool vote) {
    const int first = ss_item() & ~31;
    lanes[ss_item()] = vote && !off;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint votes = 0;
    for (int lane = 0; lane < 32; ++lane) {
        if (first + lane < ss_items()) votes |= (uint)lanes[first + lane] << lane;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return votes & mask;
}

// A lane whose source lies outside its part of the warp keeps its own value.
#define SS_SHUFFLE(NAME, SOURCE, INSIDE)                                                            \
    ulong ss_warp_##NAME(local ulong* lanes, int off, uint mask, ulong bits, int operand, int width, \
                         bool isWide) {                                                             \
        const int lane = ss_item() & 31;                                                            \
        const int first = lane & ~(width - 1);                                                      \
        const int source = SOURCE;                                                                  \
        lanes[ss_item()] = bits;                                                                    \
        barrier(CLK_LOCAL_MEM_FENCE);                                                               \
        const ulong found = lanes[(ss_item() & ~31) + ((INSIDE) ? source & 31 : lane)];             \
        barrier(CLK_LOCAL_MEM_FENCE);                                                               \
        return found;                                                                               \
    }

SS_SHUFFLE(shfl, first + (operand & (width - 1)), true)
SS_SHUFFLE(shfl_up, lane - (operand & 31), source >= first)
SS_SHUFFLE(shfl_down, lane + (operand & 31), source < first + width)
SS_SHUFFLE(shfl_xor, lane ^ (operand & 31), source < first + width)

#endif
