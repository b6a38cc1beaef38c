#pragma once

#include "runtime/library/copies.h"

#include <cuda_runtime_api.h>

// What every function of CUDA's runtime has in common.

namespace stridescope::runtime {

/// Ends a call with an error that is an answer, and no mistake of the program's.
struct Declined {
    cudaError_t error;
};

/// Does the work of one call. A mistake is reported, and becomes CUDA's error for it.
cudaError_t cudaCall(const char* function, const std::function<void()>& work,
                     const CallSite* site = nullptr);

/// Throws Mistake.
void require(bool holds, const char* why, int error = cudaErrorInvalidValue);
Stream& streamOf(cudaStream_t handle);
/// Where a call puts its result. Throws Mistake.
template <class Value>
Value& resultAt(Value* pointer) {
    require(pointer != nullptr, "It needs the address of a variable for its result, as with &.");
    return *pointer;
}

/// The work of a launch, with a copy of its arguments. Throws Mistake.
std::function<void(Stream&)> launchOf(const void* stub, dim3 grid, dim3 block, void** arguments,
                                      std::size_t sharedBytes, bool isCooperative);
/// Without a stream the host waits for it. Throws Mistake.
void copy(const Transfer& what, cudaMemcpyKind kind, std::optional<cudaStream_t> stream);

} // namespace stridescope::runtime
