#ifndef __SS_SYS_RESOURCE_H
#define __SS_SYS_RESOURCE_H

#include <sys/time.h>

#ifdef __cplusplus
extern "C" {
#endif
#define RUSAGE_SELF 0
struct rusage {
    struct timeval ru_utime, ru_stime;
    long long ru_maxrss, ru_minflt, ru_majflt;
};
int getrusage(int who, struct rusage* usage);
#ifdef __cplusplus
}
#endif

#endif
