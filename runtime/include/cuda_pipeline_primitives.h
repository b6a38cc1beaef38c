// These functions copy from global to shared memory in the background.
#pragma once

// The instructions take their sizes and counts as literals, so each value has its own case.
#define __SS_COPY_ASYNC(cache, bytes) \
    case bytes: \
        asm volatile("cp.async." #cache ".shared.global [%0], [%1], " #bytes ", %2;" \
            ::"r"(target), "l"(source), "r"(unsigned(size - zeros)) : "memory"); \
        break;
#define __SS_WAIT_ASYNC(count) asm volatile("cp.async.wait_group " #count ";" ::: "memory")

__SS_DEVICE void __pipeline_memcpy_async(
    void* to, const void* from, size_t size, size_t zeros = 0) {
    unsigned target = __cvta_generic_to_shared(to);
    size_t source = __cvta_generic_to_global(from);
    switch (size) {
        __SS_COPY_ASYNC(ca, 4)
        __SS_COPY_ASYNC(ca, 8)
        __SS_COPY_ASYNC(cg, 16)
    default: __trap();
    }
}

__SS_DEVICE void __pipeline_commit() { asm volatile("cp.async.commit_group;" ::: "memory"); }

__SS_DEVICE void __pipeline_wait_prior(size_t pending) {
    switch (pending) {
    case 0: __SS_WAIT_ASYNC(0); break;
    case 1: __SS_WAIT_ASYNC(1); break;
    case 2: __SS_WAIT_ASYNC(2); break;
    case 3: __SS_WAIT_ASYNC(3); break;
    case 4: __SS_WAIT_ASYNC(4); break;
    case 5: __SS_WAIT_ASYNC(5); break;
    case 6: __SS_WAIT_ASYNC(6); break;
    case 7: __SS_WAIT_ASYNC(7); break;
    default: __SS_WAIT_ASYNC(8);
    }
}
