#pragma once

#include <string>
#include <vector>

namespace stridescope {

/// What a command line for nvcc means to us.
struct NvccOptions {
    enum class Goal { Program, Objects, DeviceLink, Archive, Ptx, Preprocessed, Version, Home };

    /// Throws InputError.
    explicit NvccOptions(std::vector<std::string> words);

    Goal goal = Goal::Program;
    std::string output;
    std::string language; ///< As -x has it.
    int standard = 17;    ///< Of C++. Our headers need at least this.
    bool isRelocatable = false;
    bool isVerbose = false;
    bool runs = false;
    std::vector<std::string> forBoth; ///< Macros and headers.
    std::vector<std::string> forHost;
    std::vector<std::string> forDependencies;
    /// Files and libraries, in their order.
    std::vector<std::string> inputs;
    std::vector<std::string> forLinker;
};

} // namespace stridescope
