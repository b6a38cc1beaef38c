#ifndef __SS_SYS_MMAN_H
#define __SS_SYS_MMAN_H

#include <sys/types.h>

#define PROT_NONE 0
#define PROT_READ 1
#define PROT_WRITE 2
#define MAP_SHARED 1
#define MAP_PRIVATE 2
#define MAP_ANONYMOUS 0x20
#define MAP_ANON MAP_ANONYMOUS
#define MAP_FAILED ((void*)-1)
// These are only advice.
#define MAP_POPULATE 0
#define MAP_NORESERVE 0
#define madvise(first, bytes, advice) ((void)(first), (void)(bytes), 0)
#define posix_madvise madvise
// A file that is mapped already reads as its memory does.
#define msync madvise

#ifdef __cplusplus
extern "C" {
#endif
void* mmap(void* hint, size_t bytes, int rights, int kind, int file, long long offset);
int munmap(void* first, size_t bytes);
#ifdef __cplusplus
}
#endif

#endif
