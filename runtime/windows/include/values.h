#ifndef __SS_VALUES_H
#define __SS_VALUES_H

#include <float.h>
#include <limits.h>

#define MININT INT_MIN
#define MAXINT INT_MAX
#define MINFLOAT FLT_MIN
#define MAXFLOAT FLT_MAX
#define MINDOUBLE DBL_MIN
#define MAXDOUBLE DBL_MAX

#endif
