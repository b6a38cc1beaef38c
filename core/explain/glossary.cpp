#include "core/explain/glossary.h"

#include "core/opencl/kernel_text.h"

#include <array>

namespace stridescope {

namespace {

struct Term {
    const char* clue; ///< Text whose presence shows that the term is used.
    const char* openCl;
    const char* cuda;
};

constexpr std::array<Term, 18> terms{{
    {"kernel void", "work-item", "thread"},
    {"kernel void", "work-group", "thread block"},
    {"kernel void", "SIMD group", "warp"},
    {"kernel void", "kernel", "__global__ function"},
    {"compute unit", "compute unit", "multiprocessor (SM)"},
    {"local uint", "local memory", "__shared__ memory"},
    {"get_global_id", "get_global_id(0)", "blockIdx.x * blockDim.x + threadIdx.x"},
    {"get_local_id", "get_local_id(0)", "threadIdx.x"},
    {"get_group_id", "get_group_id(0)", "blockIdx.x"},
    {"get_local_size", "get_local_size(0)", "blockDim.x"},
    {"get_global_size", "get_global_size(0)", "gridDim.x * blockDim.x"},
    {"barrier(", "barrier()", "__syncthreads()"},
    {"atomic_", "atomic_add()", "atomicAdd()"},
    {"two queues", "command queue", "stream"},
    {"ALLOC_HOST_PTR", "CL_MEM_ALLOC_HOST_PTR", "cudaHostAlloc()"},
    {"pinned", "pinned memory", "cudaMallocHost()"},
    {"pageable", "clEnqueueWriteBuffer()", "cudaMemcpy()"},
    {"upload", "upload, download", "cudaMemcpy() to and from the device"},
}};

} // namespace

Keyed<std::string> cudaWords(const Experiment& experiment) {
    std::string text = editablePart(experiment.listing.file) + experiment.guide;
    for (const Parameter& parameter : experiment.parameters) {
        text += parameter.help;
    }
    Keyed<std::string> words;
    for (const Term& term : terms) {
        if (text.find(term.clue) != std::string::npos) {
            words.set(term.openCl, term.cuda);
        }
    }
    return words;
}

} // namespace stridescope
