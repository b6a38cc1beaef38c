// The headers of this folder come before MinGW's, and add what a program has on Linux.
#ifndef __SS_STDLIB_H
#define __SS_STDLIB_H

#include_next <stdlib.h>
#include <sys/types.h>

#undef rand_r
#undef RAND_MAX
#define RAND_MAX 2147483647

#ifdef __cplusplus
extern "C" {
#endif
long long random(void);
void srandom(unsigned seed);
int rand_r(unsigned* seed);
void srand48(long long seed);
double drand48(void);
double erand48(unsigned short state[3]);
long long lrand48(void);
long long nrand48(unsigned short state[3]);
long long mrand48(void);
void* aligned_alloc(size_t alignment, size_t bytes);
int setenv(const char* name, const char* value, int replaces);
char* realpath(const char* path, char* whole);
int posix_memalign(void** result, size_t alignment, size_t bytes);
#ifdef __cplusplus
}
#endif

#endif
