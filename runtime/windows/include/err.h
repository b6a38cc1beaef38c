#ifndef __SS_ERR_H
#define __SS_ERR_H

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// These have no symbols, because many programs have a variable with the name err.
#define __SS_COMPLAINT(name, hasCause, ending, ...) \
    static inline void name(__VA_ARGS__, ...) { \
        const char* cause = strerror(errno); \
        __builtin_va_list values; \
        __builtin_va_start(values, format); \
        format ? vfprintf(stderr, format, values) : 0; \
        __builtin_va_end(values); \
        fprintf(stderr, "%s%s\n", hasCause && format ? ": " : "", hasCause ? cause : ""); \
        ending; \
    }
__SS_COMPLAINT(warn, 1, , const char* format)
__SS_COMPLAINT(warnx, 0, , const char* format)
__attribute__((noreturn)) __SS_COMPLAINT(err, 1, exit(code), int code, const char* format)
__attribute__((noreturn)) __SS_COMPLAINT(errx, 0, exit(code), int code, const char* format)

#endif
