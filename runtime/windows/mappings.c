// mmap, as a view of Windows.

#include <errno.h>
#include <io.h>
#include <stdint.h>
#include <sys/mman.h>
#include <windows.h>

// Windows begins a view only at a multiple of this.
enum { viewStep = 65536 };

void* mmap(void* hint, size_t bytes, int rights, int kind, int file, long long offset) {
    (void)hint;
    const int hasFile = !(kind & MAP_ANONYMOUS);
    const int writes = !hasFile || (rights & PROT_WRITE);
    const int copies = hasFile && writes && (kind & MAP_PRIVATE);
    const uint64_t size = hasFile ? 0 : bytes;
    const HANDLE mapping =
        CreateFileMappingW(hasFile ? (HANDLE)_get_osfhandle(file) : INVALID_HANDLE_VALUE, NULL,
                           copies   ? PAGE_WRITECOPY
                           : writes ? PAGE_READWRITE
                                    : PAGE_READONLY,
                           size >> 32, size, NULL);
    const long long first = offset - offset % viewStep;
    char* view = MapViewOfFile(mapping,
                               copies   ? FILE_MAP_COPY
                               : writes ? FILE_MAP_WRITE
                                        : FILE_MAP_READ,
                               first >> 32, first, 0);
    CloseHandle(mapping);
    errno = view ? errno : EINVAL;
    return view ? view + offset % viewStep : MAP_FAILED;
}

// Windows can only end a whole view, so one that is left in part stays.
int munmap(void* first, size_t bytes) {
    MEMORY_BASIC_INFORMATION pages;
    if (VirtualQuery(first, &pages, sizeof pages) && pages.RegionSize < bytes + 4096 &&
        first == pages.AllocationBase) {
        UnmapViewOfFile(first);
    }
    return 0;
}
