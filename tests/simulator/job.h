#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace stridescope::simtest {

using Words = std::vector<std::uint64_t>;

/// One launch of `test(input, output, scratch)`. The last two buffers begin as zeros.
struct Job {
    std::string ptx;
    int blocks = 1;
    int threads = 1;
    std::shared_ptr<const Words> input;
    std::size_t outputWords = 0;
    std::size_t scratchWords = 1;
    bool isOptimised = true; ///< By the assembler of a real GPU.
};

inline constexpr const char* moduleStart = ".version 8.6\n.target sm_90\n.address_size 64\n";

/// It leaves the thread's number in the grid in `i`, that in its block in `t`, and the buffers'
/// addresses in `in`, `out` and `scratch`.
inline constexpr const char* kernelStart = R"(
.visible .entry test(.param .u64 input_, .param .u64 output_, .param .u64 scratch_) {
.reg .b32 i, t, lane, block, threads;
.reg .b64 in, out, scratch;
ld.param.u64 in, [input_]; cvta.to.global.u64 in, in;
ld.param.u64 out, [output_]; cvta.to.global.u64 out, out;
ld.param.u64 scratch, [scratch_]; cvta.to.global.u64 scratch, scratch;
mov.u32 t, %tid.x; mov.u32 lane, %laneid; mov.u32 block, %ctaid.x; mov.u32 threads, %ntid.x;
mad.lo.u32 i, block, threads, t;
)";

} // namespace stridescope::simtest
