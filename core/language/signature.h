#pragma once

#include "core/language/scalar.h"
#include "core/language/tokens.h"
#include "core/model/keyed.h"

// What a run line says of a kernel, and what a compiler says of it.

namespace stridescope {

/// The macros that a header's parameters define. They win over a #define of the same name.
using Macros = Keyed<std::int64_t>;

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
    /// Those that the source declares, and then the variables that it uses.
    std::vector<KernelParameter> parameters;
};

/// A kernel as a run line names it.
struct KernelChoice {
    std::string name;
    Tokens templateArguments; ///< With their angle brackets.
    int line = 0;
    std::string scope;
};

/// A #define for each.
std::string definitionsOf(const Macros& macros);

/// From a declaration such as "global const float4* a", which holds no macro and no typedef.
KernelParameter openClParameter(TokenSpan declaration);

/// The one that a run line names, among all the kernels of a program in OpenCL C. Throws
/// SourceError.
const KernelSignature& openClKernel(const std::vector<KernelSignature>& all,
                                    const KernelChoice& choice);

/// `names` are those of the kernels that there are.
std::string noKernelText(const std::string& name, const std::vector<std::string>& names);

} // namespace stridescope
