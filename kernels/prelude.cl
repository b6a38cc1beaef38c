// Stands before every program. WIDTH, the vector width, and ON_CPU come from the build options.

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)

#if !defined(WIDTH) || WIDTH == 1
#define VECTOR(type) type
#else
#define VECTOR(type) JOIN(type, WIDTH)
#endif
typedef VECTOR(uint) uintv;
typedef VECTOR(float) floatv;

uint sum2(uint2 v) { return v.x + v.y; }
uint sum4(uint4 v) { return sum2(v.lo + v.hi); }
uint sum8(uint8 v) { return sum4(v.lo + v.hi); }
uint sum16(uint16 v) { return sum8(v.lo + v.hi); }

#if !defined(WIDTH) || WIDTH == 1
#define laneSum(v) (v)
#define LANES 0u
#else
#define laneSum JOIN(sum, WIDTH)
#if WIDTH == 2
#define LANES ((uint2)(0, 1))
#elif WIDTH == 4
#define LANES ((uint4)(0, 1, 2, 3))
#elif WIDTH == 8
#define LANES ((uint8)(0, 1, 2, 3, 4, 5, 6, 7))
#else
#define LANES ((uint16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15))
#endif
#endif

// vloadn and vstoren, which need no alignment beyond that of one lane.
#if !defined(WIDTH) || WIDTH == 1
#define loadLanes(pointer) (*(pointer))
#define storeLanes(v, pointer) (*(pointer) = (v))
#else
#define loadLanes(pointer) JOIN(vload, WIDTH)(0, pointer)
#define storeLanes(v, pointer) JOIN(vstore, WIDTH)(v, 0, pointer)
#endif

// A CPU reads a cache line before it writes to it, unless the store is marked as streaming.
#if ON_CPU && defined(__has_builtin)
#if __has_builtin(__builtin_nontemporal_store)
#define streamOut(v, pointer) __builtin_nontemporal_store(v, pointer)
#endif
#endif
#ifndef streamOut
#define streamOut(v, pointer) (*(pointer) = (v))
#endif

// Makes a CPU core take its work-items through a loop in step, as a GPU does, not one by one.
#if ON_CPU
#define keepInStep() barrier(CLK_LOCAL_MEM_FENCE)
#else
#define keepInStep()
#endif

#ifdef GROUP
// Gives work-item 0 the sum of the whole group's values. GROUP is a power of two, and half of the
// work-items still at work retire in each round.
uint groupSum(uint value, local uint* partial) {
    const uint lane = get_local_id(0);
    partial[lane] = value;
    for (uint active = GROUP / 2; active > 0; active /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < active) {
            partial[lane] += partial[lane + active];
        }
    }
    return lane == 0 ? partial[0] : 0;
}
#endif

// Cheap enough for a timed kernel, yet irregular enough that no GPU can compress it.
#define NOISE(n) ((((n) * 0x9E3779B1u) ^ (((n) * 0x9E3779B1u) >> 15)) * 0x85EBCA77u)

// The input word at a position. core/model/pattern.h is the host's twin.
uint pattern(ulong position, uint key) {
    const uint n = (uint)position + (uint)(position >> 32) * 0x3C6EF372u + key;
    const uint x = NOISE(n);
    return x ^ (x >> 13);
}

// A whole number below 2^22, so that a sum of up to four is exact in a float.
float patternFloat(ulong position, uint key) { return (float)(int)(pattern(position, key) >> 10); }

// A float with 30 bits that vary. Floats at one position share their sign and exponent and have two
// bits to spare, so that a sum of up to four is exact here too.
float patternScaled(ulong position, uint key) {
    const uint top = pattern(position, 0x5CA1Eu) & 0xFF800000u;
    const uint exponent = top >> 23 & 255;
    const uint flip = exponent < 1 || exponent > 252 ? 0x40000000u : 0;
    return as_float((top ^ flip) | (pattern(position, key) & 0x007FFFFCu));
}

uint arrayKey(uint key, uint array) { return key + array * 0x51ED270Bu; }

// Deals out `count` positions for untimed passes: a CPU wants a run for each work-item, and a
// GPU wants neighbouring work-items side by side.
#if ON_CPU
#define SHARE(count) (((count) + get_global_size(0) - 1) / get_global_size(0))
#define FOR_MY_SHARE(i, count)                                                                     \
    for (ulong i = get_global_id(0) * SHARE(count), end = min(i + SHARE(count), (ulong)(count));   \
         i < end; ++i)
#else
#define FOR_MY_SHARE(i, count)                                                                     \
    for (ulong i = get_global_id(0); i < (count); i += get_global_size(0))
#endif
