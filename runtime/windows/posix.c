// What course code takes from Linux's C library, and Windows' lacks or does in another way.

#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>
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

long long sysconf(int name) {
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return name == _SC_CLK_TCK    ? 100
           : name == _SC_PAGESIZE ? system.dwPageSize
                                  : system.dwNumberOfProcessors;
}

// Windows begins a view only at a multiple of this.
enum { viewStep = 65536 };

void* mmap(void* hint, size_t bytes, int rights, int kind, int file, long long offset) {
    (void)hint;
    const int hasFile = !(kind & MAP_ANONYMOUS);
    const int writes = !hasFile || (rights & PROT_WRITE);
    const int copies = hasFile && writes && (kind & MAP_PRIVATE);
    const uint64_t size = hasFile ? 0 : bytes;
    const HANDLE mapping =
        CreateFileMappingW(hasFile ? (HANDLE)_get_osfhandle(file) : INVALID_HANDLE_VALUE, NULL,
                           copies   ? PAGE_WRITECOPY
                           : writes ? PAGE_READWRITE
                                    : PAGE_READONLY,
                           size >> 32, size, NULL);
    const long long first = offset - offset % viewStep;
    char* view = MapViewOfFile(mapping,
                               copies   ? FILE_MAP_COPY
                               : writes ? FILE_MAP_WRITE
                                        : FILE_MAP_READ,
                               first >> 32, first, 0);
    CloseHandle(mapping);
    errno = view ? errno : EINVAL;
    return view ? view + offset % viewStep : MAP_FAILED;
}

// Windows can only end a whole view, so one that is left in part stays.
int munmap(void* first, size_t bytes) {
    MEMORY_BASIC_INFORMATION pages;
    if (VirtualQuery(first, &pages, sizeof pages) && pages.RegionSize < bytes + 4096 &&
        first == pages.AllocationBase) {
        UnmapViewOfFile(first);
    }
    return 0;
}

int setenv(const char* name, const char* value, int replaces) {
    return replaces || !getenv(name) ? _putenv_s(name, value) : 0;
}

char* realpath(const char* path, char* whole) {
    return access(path, F_OK) == 0 ? _fullpath(whole, path, MAX_PATH) : NULL;
}

char* strndup(const char* text, size_t most) {
    const size_t length = strnlen(text, most);
    char* own = calloc(length + 1, 1);
    return own ? memcpy(own, text, length) : NULL;
}

char* strcasestr(const char* text, const char* part) {
    for (; strncasecmp(text, part, strlen(part)) != 0; ++text) {
        if (!*text) {
            return NULL;
        }
    }
    return (char*)text;
}

char* strsep(char** rest, const char* separators) {
    char* const word = *rest;
    if (word && (*rest = strpbrk(word, separators))) {
        *(*rest)++ = '\0';
    }
    return word;
}

long long getdelim(char** line, size_t* room, int end, FILE* file) {
    size_t length = 0;
    *room = *line ? *room : 0;
    for (int letter = EOF; letter != end && (letter = fgetc(file)) != EOF;) {
        if (length + 2 > *room) {
            char* longer = realloc(*line, 2 * length + 120);
            if (!longer) {
                return -1;
            }
            *line = longer;
            *room = 2 * length + 120;
        }
        (*line)[length++] = (char)letter;
        (*line)[length] = '\0';
    }
    return length > 0 ? (long long)length : -1;
}

long long getline(char** line, size_t* room, FILE* file) {
    return getdelim(line, room, '\n', file);
}

// Windows' own may ask in a dialog. MinGW's assert calls it through this pointer.
static void failAssertion(const char* condition, const char* file, unsigned line) {
    fprintf(stderr, "%s:%u: Assertion `%s' failed.\n", file, line, condition);
    abort();
}
void (*__imp__assert)(const char*, const char*, unsigned) = failAssertion;

typedef int (*Comparison)(const void*, const void*);

static void mergeSort(char* first, size_t count, size_t size, Comparison compare, char* spare) {
    if (count < 2) {
        return;
    }
    char* const middle = first + count / 2 * size;
    mergeSort(first, count / 2, size, compare, spare);
    mergeSort(middle, count - count / 2, size, compare, spare);
    char* left = first;
    char* right = middle;
    for (size_t i = 0; i < count; ++i) {
        const int takesLeft =
            right == first + count * size || (left < middle && compare(left, right) <= 0);
        char** from = takesLeft ? &left : &right;
        memcpy(spare + i * size, *from, size);
        *from += size;
    }
    memcpy(first, spare, count * size);
}

// Linux's keeps equal elements in their order.
void qsort(void* first, size_t count, size_t size, Comparison compare) {
    char* spare = realloc(NULL, count * size + 1);
    spare ? mergeSort(first, count, size, compare, spare) : abort();
    free(spare);
}
