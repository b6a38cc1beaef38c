#ifndef __SS_SYS_TYPES_H
#define __SS_SYS_TYPES_H

#include <_timespec.h>
#include_next <sys/types.h>

typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long long ulong;
typedef unsigned char u_char, u_int8_t;
typedef unsigned short u_short, u_int16_t;
typedef unsigned int u_int, u_int32_t;
typedef unsigned long long u_int64_t;

#endif
