#pragma once

#include "runtime/library/launches.h"

// The kernels and the variables that each of a program's CUDA files registers before `main`.

namespace stridescope::runtime {

struct Kernel {
    Code* code = nullptr;
    std::string symbol;
    std::optional<std::int64_t> mostDynamicBytes; ///< As the program has set it.
};

/// These take the address that the host knows it by, and throw Mistake.
Kernel& kernelAt(const void* stub);
Allocation& variableAt(const void* symbol);
std::optional<std::string> nameOfSymbol(const void* symbol);

} // namespace stridescope::runtime
