#ifndef __SS_ALLOCA_H
#define __SS_ALLOCA_H

#include <malloc.h>

#endif
