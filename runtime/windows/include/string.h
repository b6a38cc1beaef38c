#ifndef __SS_STRING_H
#define __SS_STRING_H

#include_next <string.h>

#define bzero(first, bytes) ((void)memset(first, 0, bytes))

#ifdef __cplusplus
extern "C" {
char* basename(char* path);
#endif
char* strndup(const char* text, size_t most);
char* strcasestr(const char* text, const char* part);
char* strsep(char** rest, const char* separators);
#ifdef __cplusplus
}
#endif

#endif
