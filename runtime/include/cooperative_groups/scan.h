// These are prefix sums over the lanes of a group.
#pragma once

#include <cooperative_groups.h>
#include <cooperative_groups/operators.h>

namespace cooperative_groups {

// A wide tile has no shfl_up, so it takes the second pair.
template <class _Group, class _Type, class _Combine = plus<_Type>>
__SS_DEVICE auto inclusive_scan(const _Group& group, _Type value, _Combine combine = {})
    -> decltype(group.shfl_up(value, 1)) {
    for (unsigned delta = 1; delta < group.size(); delta *= 2) {
        _Type earlier = group.shfl_up(value, delta);
        if (group.thread_rank() >= delta)
            value = combine(earlier, value);
    }
    return value;
}

template <class _Group, class _Type, class _Combine = plus<_Type>>
__SS_DEVICE auto exclusive_scan(const _Group& group, _Type value, _Combine combine = {})
    -> decltype(group.shfl_up(value, 1)) {
    _Type earlier = group.shfl_up(inclusive_scan(group, value, combine), 1);
    return group.thread_rank() == 0 ? _Type() : earlier;
}

template <unsigned _Size, class _Type, class _Combine = plus<_Type>>
__SS_DEVICE _Type inclusive_scan(const __tile<_Size, true>& group, _Type value, _Combine combine = {}) {
    unsigned warp = group.thread_rank() / 32;
    value = inclusive_scan(tiled_partition<32>(group), value, combine);
    _Type earlier = group.__across(value, __detail::lane() == 31, 0, warp, combine);
    return warp == 0 ? value : combine(earlier, value);
}

template <unsigned _Size, class _Type, class _Combine = plus<_Type>>
__SS_DEVICE _Type exclusive_scan(const __tile<_Size, true>& group, _Type value, _Combine combine = {}) {
    unsigned warp = group.thread_rank() / 32;
    value = inclusive_scan(group, value, combine);
    _Type ofLane = tiled_partition<32>(group).shfl_up(value, 1);
    _Type ofWarp = group.__across(value, __detail::lane() == 31, warp - 1, warp, combine);
    return __detail::lane() > 0 ? ofLane : warp > 0 ? ofWarp : _Type();
}

} // namespace cooperative_groups
