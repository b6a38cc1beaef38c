// MinGW's has nanoseconds of 32 bits, which "%ld" would read as 64.
#ifndef _TIMESPEC_DEFINED
#define _TIMESPEC_DEFINED

struct timespec {
    long long tv_sec, tv_nsec;
};

#endif
