// What else course code takes from Linux's C library that Windows' lacks or does in another way.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <windows.h>

long long sysconf(int name) {
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return name == _SC_CLK_TCK    ? 100
           : name == _SC_PAGESIZE ? system.dwPageSize
                                  : system.dwNumberOfProcessors;
}

int setenv(const char* name, const char* value, int replaces) {
    return replaces || !getenv(name) ? _putenv_s(name, value) : 0;
}

char* realpath(const char* path, char* whole) {
    return access(path, F_OK) == 0 ? _fullpath(whole, path, MAX_PATH) : NULL;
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
