#ifndef __SS_STDIO_H
#define __SS_STDIO_H

#pragma push_macro("_GNU_SOURCE")
#undef _GNU_SOURCE
#define _GNU_SOURCE
#include_next <stdio.h>
#pragma pop_macro("_GNU_SOURCE")

#define getchar_unlocked getchar
#define putchar_unlocked putchar

#ifdef __cplusplus
extern "C" {
#endif
long long getdelim(char** line, size_t* room, int end, FILE* file);
long long getline(char** line, size_t* room, FILE* file);
#ifdef __cplusplus
}
#endif

#endif
