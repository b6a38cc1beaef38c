// These are the operations that reductions and scans combine values with.
#pragma once

namespace cooperative_groups {

#define __SS_GROUP_OPERATOR(name, ...) \
    template <class _Type> struct name { \
        __SS_DEVICE _Type operator()(_Type a, _Type b) const { return __VA_ARGS__; } \
    };
__SS_GROUP_OPERATOR(plus, a + b)
__SS_GROUP_OPERATOR(bit_and, a & b)
__SS_GROUP_OPERATOR(bit_or, a | b)
__SS_GROUP_OPERATOR(bit_xor, a ^ b)
// Unlike their namesakes in the standard library, these two return the chosen value.
__SS_GROUP_OPERATOR(less, b < a ? b : a)
__SS_GROUP_OPERATOR(greater, a < b ? b : a)

} // namespace cooperative_groups
