#ifndef __SS_UNISTD_H
#define __SS_UNISTD_H

#include_next <unistd.h>

#ifdef __cplusplus
extern "C" {
#endif
#define _SC_CLK_TCK 2
#define _SC_PAGESIZE 30
#define _SC_PAGE_SIZE _SC_PAGESIZE
#define _SC_NPROCESSORS_CONF 83
#define _SC_NPROCESSORS_ONLN 84
long long sysconf(int name);
#define getpagesize() ((int)sysconf(_SC_PAGESIZE))
#define fsync _commit
#ifdef __cplusplus
}
#endif

#endif
