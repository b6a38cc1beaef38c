// These are reductions over the lanes of a group, whose result every lane receives.
#pragma once

#include <cooperative_groups/scan.h>

namespace cooperative_groups {

template <unsigned _Size, class _Type, class _Combine>
__SS_DEVICE _Type reduce(const __tile<_Size, false>& group, _Type value, _Combine combine) {
#pragma unroll
    for (unsigned distance = _Size / 2; distance > 0; distance /= 2)
        value = combine(value, group.shfl_xor(value, distance));
    return value;
}

template <unsigned _Size, class _Type, class _Combine>
__SS_DEVICE _Type reduce(const __tile<_Size, true>& group, _Type value, _Combine combine) {
    value = reduce(tiled_partition<32>(group), value, combine);
    return group.__across(value, __detail::lane() == 0, 0, _Size / 32, combine);
}

// The butterfly above needs a power of two, and this group can have any size.
template <class _Type, class _Combine>
__SS_DEVICE _Type reduce(const coalesced_group& group, _Type value, _Combine combine) {
    return group.shfl(inclusive_scan(group, value, combine), group.size() - 1);
}

} // namespace cooperative_groups
