// These are cuRAND's generators for device code: Marsaglia's XORWOW, the Philox of Salmon and
// others, and Sobol's sequences. They give cuRAND's numbers, and the host API uses them too.
#pragma once

#include "curand.h"
#include "xorwow_jumps.h"

#ifdef __CUDA__
#define __SS_RANDOM __SS_DEVICE
#else
#include <math.h>
#define __SS_RANDOM inline
#endif

// Normal numbers come in pairs, so one is kept for the next call.
struct __SpareNormals {
    int hasFloat, hasDouble;
    float spareFloat;
    double spareDouble;
};

typedef struct curandStateXORWOW {
    unsigned d, v[5];
    __SpareNormals __spare;
} curandStateXORWOW_t, curandState, curandState_t;

typedef struct curandStatePhilox4_32_10 {
    unsigned long long __low, __high;
    unsigned __key[2], __words[4], __used;
    __SpareNormals __spare;
} curandStatePhilox4_32_10_t;

__SS_RANDOM unsigned curand(curandState* state) {
    unsigned* v = state->v;
    unsigned t = v[0] ^ v[0] >> 2;
    v[0] = v[1], v[1] = v[2], v[2] = v[3], v[3] = v[4];
    v[4] ^= v[4] << 4 ^ t ^ t << 1;
    return v[4] + (state->d += 362437);
}

namespace __stridescope {

static __constant__ const unsigned xorwowJumps[] = {__SS_XORWOW_JUMPS};

// A state far ahead is a sum of some of the next 160, which each polynomial names.
__SS_RANDOM void jump(curandState* state, unsigned long long distance, int firstPolynomial) {
    curandState now = *state;
    for (int bit = firstPolynomial; distance != 0; distance >>= 1, ++bit) {
        if (distance & 1) {
            unsigned sum[5] = {};
            for (int word = 0; word < 5; ++word) {
                unsigned terms = xorwowJumps[5 * bit + word];
                for (int term = 0; term < 32; ++term, curand(&now)) {
                    if (terms >> term & 1)
                        for (int i = 0; i < 5; ++i)
                            sum[i] ^= now.v[i];
                }
            }
            for (int i = 0; i < 5; ++i)
                now.v[i] = sum[i];
        }
    }
    for (int i = 0; i < 5; ++i)
        state->v[i] = now.v[i];
}

__SS_RANDOM void refill(curandStatePhilox4_32_10* state) {
    unsigned a = state->__low, b = state->__low >> 32, c = state->__high, d = state->__high >> 32;
    for (unsigned round = 0; round < 10; ++round) {
        unsigned long long first = 0xD2511F53ull * a, second = 0xCD9E8D57ull * c;
        a = unsigned(second >> 32) ^ b ^ (state->__key[0] + round * 0x9E3779B9);
        c = unsigned(first >> 32) ^ d ^ (state->__key[1] + round * 0xBB67AE85);
        b = second, d = first;
    }
    state->__words[0] = a, state->__words[1] = b, state->__words[2] = c, state->__words[3] = d;
}

// These are above 0, and at most 1.
__SS_RANDOM float uniform(unsigned bits) { return bits * 0x1p-32f + 0x1p-33f; }
__SS_RANDOM double uniform(unsigned low, unsigned high) {
    return (low ^ (unsigned long long)high << 21) * 0x1p-53 + 0x1p-54;
}

} // namespace __stridescope

__SS_RANDOM void skipahead(unsigned long long count, curandState* state) {
    __stridescope::jump(state, count, 0);
    state->d += 362437 * (unsigned)count;
}
__SS_RANDOM void skipahead_sequence(unsigned long long count, curandState* state) {
    __stridescope::jump(state, count, 64);
}
__SS_RANDOM void curand_init(unsigned long long seed, unsigned long long sequence,
    unsigned long long offset, curandState* state) {
    unsigned low = 1099087573u * ((unsigned)seed ^ 0xaad26b49u);
    unsigned high = 2591861531u * (unsigned(seed >> 32) ^ 0xf7dcefddu);
    curandState own = {6615241 + high + low,
        {123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low}, {}};
    skipahead_sequence(sequence, &own);
    skipahead(offset, &own);
    *state = own;
}

__SS_RANDOM void skipahead(unsigned long long count, curandStatePhilox4_32_10* state) {
    unsigned long long blocks = count / 4 + (count % 4 + state->__used) / 4;
    state->__used = (count + state->__used) % 4;
    state->__high += (state->__low += blocks) < blocks;
    __stridescope::refill(state);
}
__SS_RANDOM void skipahead_sequence(unsigned long long count, curandStatePhilox4_32_10* state) {
    state->__high += count;
    __stridescope::refill(state);
}
__SS_RANDOM void curand_init(unsigned long long seed, unsigned long long sequence,
    unsigned long long offset, curandStatePhilox4_32_10* state) {
    *state = {0, sequence, {(unsigned)seed, unsigned(seed >> 32)}, {}, 0, {}};
    skipahead(offset, state);
}
__SS_RANDOM unsigned curand(curandStatePhilox4_32_10* state) {
    const unsigned* words = state->__words;
    unsigned used = state->__used++;
    // An index that varies would put the state into local memory.
    unsigned word = used == 0 ? words[0] : used == 1 ? words[1] : used == 2 ? words[2] : words[3];
    if (used == 3)
        skipahead(0, state);
    return word;
}
__SS_RANDOM uint4 curand4(curandStatePhilox4_32_10* state) {
    return {curand(state), curand(state), curand(state), curand(state)};
}

#define __SS_FOR_STATE(Result) template <class _State> __SS_RANDOM Result

__SS_FOR_STATE(float) curand_uniform(_State* state) { return __stridescope::uniform(curand(state)); }
__SS_RANDOM double curand_uniform_double(curandState* state) {
    unsigned low = curand(state);
    return __stridescope::uniform(low, curand(state));
}
__SS_RANDOM double curand_uniform_double(curandStatePhilox4_32_10* state) {
    return curand(state) * 0x1p-32 + 0x1p-32;
}
__SS_RANDOM float4 curand_uniform4(curandStatePhilox4_32_10* state) {
    return {curand_uniform(state), curand_uniform(state), curand_uniform(state), curand_uniform(state)};
}

// These follow Box and Muller.
__SS_FOR_STATE(float2) curand_normal2(_State* state) {
    float radius = sqrtf(-2 * logf(curand_uniform(state)));
    float angle = 6.2831855f * curand_uniform(state);
    return {radius * sinf(angle), radius * cosf(angle)};
}
__SS_FOR_STATE(double2) curand_normal2_double(_State* state) {
    unsigned words[] = {curand(state), curand(state), curand(state), curand(state)};
    double radius = sqrt(-2 * log(__stridescope::uniform(words[0], words[1])));
    double angle = 6.283185307179586 * __stridescope::uniform(words[2], words[3]);
    return {radius * sin(angle), radius * cos(angle)};
}
__SS_RANDOM float4 curand_normal4(curandStatePhilox4_32_10* state) {
    float2 first = curand_normal2(state), second = curand_normal2(state);
    return {first.x, first.y, second.x, second.y};
}
__SS_FOR_STATE(float) curand_normal(_State* state) {
    if (!(state->__spare.hasFloat ^= 1))
        return state->__spare.spareFloat;
    float2 pair = curand_normal2(state);
    state->__spare.spareFloat = pair.y;
    return pair.x;
}
__SS_FOR_STATE(double) curand_normal_double(_State* state) {
    if (!(state->__spare.hasDouble ^= 1))
        return state->__spare.spareDouble;
    double2 pair = curand_normal2_double(state);
    state->__spare.spareDouble = pair.y;
    return pair.x;
}
__SS_FOR_STATE(float) curand_log_normal(_State* state, float mean, float deviation) {
    return expf(mean + deviation * curand_normal(state));
}
__SS_FOR_STATE(double) curand_log_normal_double(_State* state, double mean, double deviation) {
    return exp(mean + deviation * curand_normal_double(state));
}

template <class _Word> struct __Sobol {
    _Word __place, __directions[8 * sizeof(_Word)], __value;
};
typedef __Sobol<unsigned> curandStateSobol32, curandStateSobol32_t;
typedef __Sobol<unsigned long long> curandStateSobol64, curandStateSobol64_t;

// A number is the sum of the directions that the Gray code of its place names.
template <class _Word> __SS_RANDOM void skipahead(unsigned long long count, __Sobol<_Word>* state) {
    _Word changes = state->__place;
    changes ^= state->__place += count;
    for (changes ^= changes >> 1; changes != 0; changes &= changes - 1)
        state->__value ^= state->__directions[__builtin_ctzll(changes)];
}
template <class _Word>
__SS_RANDOM void curand_init(const _Word* directions, unsigned long long offset, __Sobol<_Word>* state) {
    state->__place = state->__value = 0;
    for (unsigned bit = 0; bit < 8 * sizeof(_Word); ++bit)
        state->__directions[bit] = directions[bit];
    skipahead(offset, state);
}
template <class _Word> __SS_RANDOM _Word curand(__Sobol<_Word>* state) {
    _Word value = state->__value;
    skipahead(1, state);
    return value;
}
__SS_RANDOM float curand_uniform(curandStateSobol64* state) {
    return __stridescope::uniform(unsigned(curand(state) >> 32));
}
__SS_RANDOM double curand_uniform_double(curandStateSobol32* state) {
    return curand(state) * 0x1p-32 + 0x1p-32;
}
__SS_RANDOM double curand_uniform_double(curandStateSobol64* state) {
    return (curand(state) >> 11) * 0x1p-53 + 0x1p-54;
}
// Box and Muller's method would spoil these sequences.
template <class _Word> __SS_RANDOM float2 curand_normal2(__Sobol<_Word>*)
    __attribute__((unavailable("the simulator gives only uniform numbers from Sobol's sequences")));
template <class _Word> __SS_RANDOM double2 curand_normal2_double(__Sobol<_Word>*)
    __attribute__((unavailable("the simulator gives only uniform numbers from Sobol's sequences")));
