// Each thread of the group copies its share. Only a copy from global to shared memory is asynchronous.
#pragma once

#include <cooperative_groups.h>
#include <cuda_pipeline_primitives.h>

namespace cooperative_groups {

namespace __detail {

template <class _Unit, class _Group>
__SS_DEVICE void copyShare(const _Group& group, void* to, const void* from, size_t bytes) {
    for (size_t i = group.thread_rank(); i < bytes / sizeof(_Unit); i += group.size()) {
        if (sizeof(_Unit) >= 4 && __isShared(to) && __isGlobal(from))
            __pipeline_memcpy_async((_Unit*)to + i, (const _Unit*)from + i, sizeof(_Unit));
        else
            ((_Unit*)to)[i] = ((const _Unit*)from)[i];
    }
    __pipeline_commit();
}

} // namespace __detail

// The copy uses the widest access that the addresses and the size allow.
template <class _Group>
__SS_DEVICE void memcpy_async(const _Group& group, void* to, const void* from, size_t bytes) {
    typedef unsigned Quad __attribute__((ext_vector_type(4)));
    size_t alignment = (size_t)to | (size_t)from | bytes;
    if (alignment % 16 == 0)
        __detail::copyShare<Quad>(group, to, from, bytes);
    else if (alignment % 8 == 0)
        __detail::copyShare<unsigned long long>(group, to, from, bytes);
    else if (alignment % 4 == 0)
        __detail::copyShare<unsigned>(group, to, from, bytes);
    else
        __detail::copyShare<unsigned char>(group, to, from, bytes);
}

template <class _Group, class _Type>
__SS_DEVICE void memcpy_async(
    const _Group& group, _Type* to, size_t toCount, const _Type* from, size_t fromCount) {
    memcpy_async(group, to, from, sizeof(_Type) * (toCount < fromCount ? toCount : fromCount));
}

template <unsigned _Pending, class _Group> __SS_DEVICE void wait_prior(const _Group& group) {
    __pipeline_wait_prior(_Pending);
    group.sync();
}
template <class _Group> __SS_DEVICE void wait(const _Group& group) { wait_prior<0>(group); }

} // namespace cooperative_groups
