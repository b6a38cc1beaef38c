#include "tests/simulator/simulated.h"

#include "core/ptx/reader.h"
#include "core/simulate/grid.h"

#include <cstring>
#include <stdexcept>

namespace stridescope::simtest {
namespace {

class Idler final : public sim::Observer {
    void begins(sim::Block& /*block*/) override {}
    void accessed(const sim::Request& /*request*/) override {}
    void synchronised(bool /*shared*/, bool /*global*/) override {}
    void synchronised(int /*warp*/, sim::Mask /*lanes*/, bool /*areAll*/) override {}
    void waitedFor(sim::Mask /*waiting*/, sim::Mask /*arrived*/) override {}
    void fenced(int /*warp*/, sim::Mask /*lanes*/, bool /*isForBlock*/) override {}
    void pauses() override {}
    void ends() override {}
};

[[noreturn]] void fail(const Diagnostic& fault) {
    throw std::runtime_error(causeWords.at(static_cast<std::size_t>(fault.cause)) +
                             (" " + fault.subject));
}

} // namespace

Words simulated(const Job& job, bool usesVectors) try {
    // Far more than any of these kernels needs, so that a wrong branch cannot hang the test.
    constexpr std::int64_t mostInstructions = 20'000'000;
    const ptx::Module module = ptx::read(job.ptx);
    sim::Memory memory;
    const auto add = [&](const char* name, std::size_t words) {
        return &memory.add({.name = name, .bytes = static_cast<std::int64_t>(8 * words)}, true);
    };
    sim::Buffer& input = *add("input", job.input->size());
    sim::Buffer& output = *add("output", job.outputWords);
    const sim::Buffer& scratch = *add("scratch", job.scratchWords);
    std::memcpy(input.write(0, input.bytes).data(), job.input->data(), input.bytes);
    const sim::Program program(module,
                               {.kernel = "test",
                                .groups = {job.blocks, 1, 1},
                                .groupSize = {job.threads, 1, 1},
                                .arguments = {sim::Argument::of(input), sim::Argument::of(output),
                                              sim::Argument::of(scratch)},
                                .usesVectors = usesVectors},
                               memory);
    sim::Grid grid(program, memory,
                   {.cores = 1, .isOrdered = true, .mostOfBlock = mostInstructions, .observer = [] {
                        return std::make_unique<Idler>();
                    }});
    grid.run(0, job.blocks);
    grid.finish();
    for (const Diagnostic& fault : grid.outcome().faults) {
        if (!isFinding(fault.cause)) {
            fail(fault);
        }
    }
    Words words(job.outputWords);
    std::memcpy(words.data(), output.read(0, output.bytes).data(), output.bytes);
    return words;
} catch (const sim::Halt& halt) {
    fail(halt.reason);
}

} // namespace stridescope::simtest
