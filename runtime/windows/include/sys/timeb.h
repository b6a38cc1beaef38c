#ifndef __SS_SYS_TIMEB_H
#define __SS_SYS_TIMEB_H

#include <_timespec.h>
#include_next <sys/timeb.h>

#endif
