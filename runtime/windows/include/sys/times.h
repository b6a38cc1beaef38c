#ifndef __SS_SYS_TIMES_H
#define __SS_SYS_TIMES_H

#include <sys/resource.h>
#include <time.h>

struct tms {
    clock_t tms_utime, tms_stime, tms_cutime, tms_cstime;
};

// In hundredths of a second.
static inline clock_t times(struct tms* used) {
    struct rusage own;
    getrusage(RUSAGE_SELF, &own);
    if (used) {
        used->tms_utime = __SS_MICROSECONDS(&own.ru_utime) / 10000;
        used->tms_stime = __SS_MICROSECONDS(&own.ru_stime) / 10000;
        used->tms_cutime = used->tms_cstime = 0;
    }
    return clock() / 10000;
}

#endif
