#ifndef __SS_TIME_H
#define __SS_TIME_H

#define _CLOCK_T_DEFINED
typedef long long clock_t;

#include <_timespec.h>

#ifdef __cplusplus
extern "C" {
#endif
clock_t clock(void) __asm__("stridescopeClock");
int clock_gettime(int clock, struct timespec* now) __asm__("stridescopeTimeOfClock");
#ifdef __cplusplus
}
#endif

#include_next <time.h>

#undef CLOCKS_PER_SEC
#define CLOCKS_PER_SEC 1000000LL
#define CLOCK_MONOTONIC_RAW CLOCK_MONOTONIC
#define CLOCK_MONOTONIC_COARSE CLOCK_MONOTONIC
#define CLOCK_BOOTTIME CLOCK_MONOTONIC

#endif
