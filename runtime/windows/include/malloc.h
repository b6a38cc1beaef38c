#ifndef __SS_MALLOC_H
#define __SS_MALLOC_H

#include_next <malloc.h>

#ifdef __cplusplus
extern "C" {
#endif
void* memalign(size_t alignment, size_t bytes) __asm__("aligned_alloc");
#ifdef __cplusplus
}
#endif

#endif
