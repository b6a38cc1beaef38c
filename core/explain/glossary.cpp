#include "core/explain/glossary.h"

#include "core/opencl/kernel_text.h"

#include <array>

namespace stridescope {
namespace {

struct Entry {
    /// What shows that it applies: a piece of OpenCL C in the kernels, or a declared term.
    std::variant<const char*, Term> sign;
    const char* openCl;
    const char* cuda;
};

constexpr std::array<Entry, 18> entries{{
    {"kernel void", "work-item", "thread"},
    {"kernel void", "work-group", "thread block"},
    {"kernel void", "SIMD group", "warp"},
    {"kernel void", "kernel", "__global__ function"},
    {Term::ComputeUnit, "compute unit", "multiprocessor (SM)"},
    {"local uint", "local memory", "__shared__ memory"},
    {"get_global_id", "get_global_id(0)", "blockIdx.x * blockDim.x + threadIdx.x"},
    {"get_local_id", "get_local_id(0)", "threadIdx.x"},
    {"get_group_id", "get_group_id(0)", "blockIdx.x"},
    {"get_local_size", "get_local_size(0)", "blockDim.x"},
    {"get_global_size", "get_global_size(0)", "gridDim.x * blockDim.x"},
    {"barrier(", "barrier()", "__syncthreads()"},
    {"atomic_", "atomic_add()", "atomicAdd()"},
    {Term::CommandQueue, "command queue", "stream"},
    {Term::HostAllocation, "CL_MEM_ALLOC_HOST_PTR", "cudaHostAlloc()"},
    {Term::PinnedMemory, "pinned memory", "cudaMallocHost()"},
    {Term::BufferCopy, "clEnqueueWriteBuffer()", "cudaMemcpy()"},
    {Term::Upload, "upload, download", "cudaMemcpy() to and from the device"},
}};

} // namespace

Keyed<std::string> cudaWords(const Experiment& experiment) {
    const std::string code = editablePart(experiment.listing.file);
    Keyed<std::string> words;
    for (const Entry& entry : entries) {
        const Term* term = std::get_if<Term>(&entry.sign);
        if (term ? isAmong(*term, experiment.terms)
                 : code.find(std::get<const char*>(entry.sign)) != std::string::npos) {
            words.set(entry.openCl, entry.cuda);
        }
    }
    return words;
}

} // namespace stridescope
