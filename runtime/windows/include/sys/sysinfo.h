#ifndef __SS_SYS_SYSINFO_H
#define __SS_SYS_SYSINFO_H

#include <unistd.h>

#define get_nprocs() ((int)sysconf(_SC_NPROCESSORS_ONLN))

#endif
