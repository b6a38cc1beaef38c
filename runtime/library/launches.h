#pragma once

#include "runtime/library/gpu.h"

namespace stridescope::runtime {

/// The kernels of one source file, which are read only when they are needed.
class Code {
public:
    /// It takes whether the build is to be optimised, and gives nothing if there is no such build.
    using Reader = std::function<std::optional<ptx::Module>(bool)>;

    explicit Code(Reader reader) : m_reader(std::move(reader)) {}

    const ptx::Module& optimised() { return *moduleOf(true); }
    const ptx::Module* moduleOf(bool optimises);
    /// The user's files that it comes from.
    const std::vector<Source::File>& files();

private:
    Reader m_reader;
    std::map<bool, std::optional<ptx::Module>> m_modules;
    std::optional<std::vector<Source::File>> m_files;
};

/// Runs a kernel with every check. `names` are those of its parameters, where they are known
/// already. Throws Mistake for a launch that a GPU would refuse.
void runKernel(Stream& stream, Code& code, sim::Launch launch, std::vector<std::string> names = {});
/// Counts work that a library of ours has done without the simulator.
void countLibraryCall(Stream& stream, double operations, double bytes);

} // namespace stridescope::runtime
