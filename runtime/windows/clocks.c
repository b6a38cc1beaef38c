// Linux's ways to take a time.

#include <sys/resource.h>
#include <sys/time.h>
#include <time.h>
#include <windows.h>

#include <psapi.h>

static long long microsecondsOf(FILETIME time) {
    return ((long long)time.dwHighDateTime << 32 | time.dwLowDateTime) / 10;
}

static struct timeval timeOf(long long microseconds) {
    return (struct timeval){microseconds / 1000000, microseconds % 1000000};
}

int gettimeofday(struct timeval* now, void* zone) {
    (void)zone;
    const long long from1601To1970 = 11644473600LL * 1000000;
    FILETIME time;
    GetSystemTimePreciseAsFileTime(&time);
    *now = timeOf(microsecondsOf(time) - from1601To1970);
    return 0;
}

int clockOfMingw(int clock, struct timespec* now) __asm__("clock_gettime");

// MinGW's fills only the lower half of tv_nsec.
int clock_gettime(int clock, struct timespec* now) {
    now->tv_nsec = 0;
    return clockOfMingw(clock, now);
}

// Linux counts only the time of work. Windows has that in steps of 16 ms, and a program would
// divide by a time of 0.
clock_t clock(void) {
    FILETIME start, end, system, user;
    GetProcessTimes(GetCurrentProcess(), &start, &end, &system, &user);
    FILETIME time;
    GetSystemTimePreciseAsFileTime(&time);
    return microsecondsOf(time) - microsecondsOf(start);
}

int getrusage(int who, struct rusage* usage) {
    (void)who;
    FILETIME start, end, system, user;
    GetProcessTimes(GetCurrentProcess(), &start, &end, &system, &user);
    PROCESS_MEMORY_COUNTERS memory;
    K32GetProcessMemoryInfo(GetCurrentProcess(), &memory, sizeof memory);
    *usage = (struct rusage){timeOf(microsecondsOf(user)), timeOf(microsecondsOf(system)),
                             memory.PeakWorkingSetSize / 1024, memory.PageFaultCount};
    return 0;
}
