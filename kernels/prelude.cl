// This code is placed before every program. The build options define WIDTH, which is the vector
// width, and ON_CPU.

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

// These macros load and store a vector. The pointer only has to be aligned for one component.
#if !defined(WIDTH) || WIDTH == 1
#define loadLanes(pointer) (*(pointer))
#define storeLanes(v, pointer) (*(pointer) = (v))
#else
#define loadLanes(pointer) JOIN(vload, WIDTH)(0, pointer)
#define storeLanes(v, pointer) JOIN(vstore, WIDTH)(v, 0, pointer)
#endif

// A CPU normally reads a cache line before it writes to it. A non-temporal (streaming) store avoids
// that read, so streamOut uses one on a CPU if the compiler supports it.
#if ON_CPU && defined(__has_builtin)
#if __has_builtin(__builtin_nontemporal_store)
#define streamOut(v, pointer) __builtin_nontemporal_store(v, pointer)
#endif
#endif
#ifndef streamOut
#define streamOut(v, pointer) (*(pointer) = (v))
#endif

// Asks for a cache line before it is needed. PoCL ignores OpenCL's own prefetch(), so a CPU gets
// the compiler's, which brings the line into the L2 cache.
#if ON_CPU && (defined(__x86_64__) || defined(__aarch64__))
#define fetchEarly(pointer) __builtin_prefetch((const void*)(size_t)(pointer), 0, 2)
#else
#define fetchEarly(pointer) prefetch(pointer, 1)
#endif

// On a CPU, this barrier makes all work-items of a work-group finish one iteration of a loop before
// any starts the next. That is similar to the order on a GPU. Without the barrier, a core may run
// the whole loop for one work-item after another.
#if ON_CPU
#define keepInStep() barrier(CLK_LOCAL_MEM_FENCE)
#else
#define keepInStep()
#endif

#ifdef GROUP
// Adds up `value` over the work-group. Work-item 0 gets the sum, and the others get 0. GROUP is the
// work-group size and must be a power of two. Each round halves the number of active work-items.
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

// This hash is fast enough for a timed kernel. Its values look random, so a GPU cannot compress
// them.
#define NOISE(n) ((((n) * 0x9E3779B1u) ^ (((n) * 0x9E3779B1u) >> 15)) * 0x85EBCA77u)

// Returns the input word at a position. core/model/pattern.h has the same function for the host.
uint pattern(ulong position, uint key) {
    const uint n = (uint)position + (uint)(position >> 32) * 0x3C6EF372u + key;
    const uint x = NOISE(n);
    return x ^ (x >> 13);
}

// Returns a whole number below 2^22, so a sum of up to four of them is exact in a float.
float patternFloat(ulong position, uint key) { return (float)(int)(pattern(position, key) >> 10); }

// Returns a float in which 30 bits vary. All floats for one position have the same sign and
// exponent, and their two lowest bits are 0, so a sum of up to four of them is also exact.
float patternScaled(ulong position, uint key) {
    const uint top = pattern(position, 0x5CA1Eu) & 0xFF800000u;
    const uint exponent = top >> 23 & 255;
    const uint flip = exponent < 1 || exponent > 252 ? 0x40000000u : 0;
    return as_float((top ^ flip) | (pattern(position, key) & 0x007FFFFCu));
}

uint arrayKey(uint key, uint array) { return key + array * 0x51ED270Bu; }

// FOR_MY_SHARE divides `count` positions among the work-items. On a CPU, each work-item gets one
// contiguous range. On a GPU, neighbouring work-items get consecutive positions.
#if ON_CPU
#define SHARE(count) (((count) + get_global_size(0) - 1) / get_global_size(0))
#define FOR_MY_SHARE(i, count)                                                                     \
    for (ulong i = get_global_id(0) * SHARE(count), end = min(i + SHARE(count), (ulong)(count));   \
         i < end; ++i)
#else
#define FOR_MY_SHARE(i, count)                                                                     \
    for (ulong i = get_global_id(0); i < (count); i += get_global_size(0))
#endif
