#pragma once

#include "core/language/formula.h"
#include "core/language/scalar.h"
#include "core/model/parameter.h"

// The //@ lines that make a kernel file an experiment. docs/kernel-files.md defines them.

namespace stridescope {

/// The parameter that chooses among the run lines.
constexpr const char* variantKeyName = "variant";

struct BufferLine {
    enum class Role { In, Out, InOut, Scratch };

    int line = 0;
    Role role = Role::In;
    std::string name;
    Scalar type;
    Formula count;
    std::optional<Formula> columns; ///< Where the count is a product, as that of a matrix is.
    std::optional<Formula> fill;    ///< Takes the parameters, and then the index.
    bool isPermutation = false;

    bool isChecked() const { return role == Role::Out || role == Role::InOut; }
    bool startsFilled() const {
        return role == Role::In || role == Role::InOut || fill || isPermutation;
    }
};

inline constexpr std::array roleWords{"in", "out", "inout", "scratch"};

struct LaunchLine {
    /// A buffer's place in the header, a whole number, or a number with a fraction.
    using Argument = std::variant<std::size_t, Formula, double>;

    std::string kernel;
    Tokens templateArguments;
    std::vector<Formula> groups; ///< One for each dimension.
    std::vector<Formula> groupSize;
    std::optional<Formula> localBytes;
    std::vector<Argument> arguments;
};

struct RunLine {
    int line = 0;
    std::string variant;
    std::vector<LaunchLine> launches;
};

/// Its formulas take the values of the parameters, in their order.
struct Header {
    std::string title;
    std::string guide;
    Parameters parameters;
    std::vector<BufferLine> buffers;
    std::vector<RunLine> runs; ///< The first is the reference.
    std::optional<Formula> bytes;
    std::optional<Formula> flops;
    double tolerance = 0;
};

/// The //@ lines, which are all that a file's sliders depend on. It is empty where there are none.
std::string headerText(std::string_view source);
/// Throws SourceError.
Header parseHeader(std::string_view source);
/// Whether a parameter is also a macro in the source.
bool isMacroName(std::string_view name);
/// Whether the command line has an option of this name already.
bool isReservedName(std::string_view name);

} // namespace stridescope
