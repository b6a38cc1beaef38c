#pragma once

// The program is built for any processor of its family. The functions that matter are built a
// second time with AVX2, and the choice is made when a kernel is decoded.

namespace stridescope::sim {

#ifdef __x86_64__
#define STRIDESCOPE_WITH_VECTORS [[gnu::target("avx2,fma,bmi,bmi2,popcnt"), gnu::flatten]]

inline bool hasWideVectors() {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
           __builtin_cpu_supports("bmi2");
}
#else
#define STRIDESCOPE_WITH_VECTORS

inline bool hasWideVectors() {
    return false;
}
#endif

template <auto Function, class... Arguments>
STRIDESCOPE_WITH_VECTORS auto withVectors(Arguments... arguments) {
    return Function(arguments...);
}

template <auto Function, class Result, class... Arguments>
constexpr auto vectorTwinOf(Result (*)(Arguments...)) {
    return &withVectors<Function, Arguments...>;
}

template <auto Function>
auto fastest(bool usesVectors) {
    return usesVectors ? vectorTwinOf<Function>(Function) : Function;
}

} // namespace stridescope::sim
