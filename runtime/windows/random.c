// The random numbers that a program gets on Linux, so that it makes the same input here.

#include <stdint.h>
#include <stdlib.h>

// Each number is the sum of the 31st and the 3rd before it.
enum { farLag = 31, nearLag = 3 };
static uint32_t latest[farLag];
static unsigned oldest = farLag;

long long random(void) {
    if (oldest == farLag) {
        srandom(1);
    }
    const uint32_t sum = latest[oldest] += latest[(oldest + farLag - nearLag) % farLag];
    oldest = (oldest + 1) % farLag;
    return sum >> 1;
}

void srandom(unsigned seed) {
    int64_t word = seed == 0 ? 1 : (int32_t)seed;
    for (int i = 0; i < farLag; ++i) {
        latest[i] = (uint32_t)word;
        word = (word * 16807 % INT32_MAX + INT32_MAX) % INT32_MAX;
    }
    oldest = nearLag;
    for (int i = 0; i < 10 * farLag; ++i) {
        random();
    }
}

int rand(void) {
    return (int)random();
}

void srand(unsigned seed) {
    srandom(seed);
}

int rand_r(unsigned* seed) {
    unsigned bits = 0;
    for (int part = 0; part < 3; ++part) {
        *seed = *seed * 1103515245 + 12345;
        bits = bits << 10 ^ (*seed >> 16) % (part == 0 ? 2048 : 1024);
    }
    return (int)bits;
}

// POSIX defines the rest.
static unsigned short state48[3];

static uint64_t next48(unsigned short state[3]) {
    const uint64_t before = (uint64_t)state[2] << 32 | (uint64_t)state[1] << 16 | state[0];
    const uint64_t after = (before * 0x5DEECE66D + 11) & 0xFFFFFFFFFFFF;
    for (int part = 0; part < 3; ++part) {
        state[part] = (unsigned short)(after >> 16 * part);
    }
    return after;
}

void srand48(long long seed) {
    state48[0] = 0x330E;
    state48[1] = (unsigned short)seed;
    state48[2] = (unsigned short)(seed >> 16);
}

double erand48(unsigned short state[3]) {
    return (double)next48(state) * 0x1p-48;
}

double drand48(void) {
    return erand48(state48);
}

long long nrand48(unsigned short state[3]) {
    return (long long)(next48(state) >> 17);
}

long long lrand48(void) {
    return nrand48(state48);
}

long long mrand48(void) {
    return (int32_t)(next48(state48) >> 16);
}
