#pragma once

#include "core/language/code.h"
#include "core/language/preprocessor.h"
#include "core/language/scalar.h"

// A kernel file's source as a program that any OpenCL driver can build.

namespace stridescope {

/// How the functions in which a warp's threads work together are translated.
enum class WarpStyle {
    Emulated, ///< Through local memory, with the whole work-group in step. It runs anywhere.
    Nvidia,   ///< As that vendor's own instructions.
};

struct KernelParameter {
    enum class Kind {
        Number,
        Buffer,
        Local,    ///< A pointer to local memory, whose size the launch gives.
        Variable, ///< A __constant__ or __device__ variable, which the buffer of its name holds.
        Other,    ///< No header can give it a value.
    };

    Kind kind = Kind::Other;
    std::string name;
    /// A number's type, or that of the numbers in a buffer. A struct has none.
    std::optional<Scalar> scalar;
    std::int64_t elementBytes = 0; ///< Of what it points to, where that is known.
    bool isVector = false;
    bool isConst = false; ///< The kernel cannot write through it.
    int line = 0;
    bool startsAtZero = false; ///< A variable that needs no buffer.
};

struct KernelSignature {
    std::string name; ///< In the program.
    int line = 0;
    /// Those that the source declares, and then those that the translation adds.
    std::vector<KernelParameter> parameters;
};

/// A kernel as a run line names it.
struct KernelChoice {
    std::string name;
    Tokens templateArguments; ///< With their angle brackets.
    int line = 0;
    std::string scope;
};

struct KernelProgram {
    ProgramText source;
    std::vector<KernelSignature> kernels; ///< One for each choice.
};

/// Translates CUDA, with only the chosen kernels and what they use. OpenCL C stays as it is. Throws
/// SourceError.
KernelProgram programOf(std::string_view source, Language language, const Macros& macros,
                        const std::vector<KernelChoice>& choices,
                        WarpStyle warps = WarpStyle::Emulated);

} // namespace stridescope
