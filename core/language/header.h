#pragma once

#include "core/language/formula.h"
#include "core/language/scalar.h"
#include "core/model/experiment.h"

// The //@ lines that make a kernel file an experiment. docs/kernel-files.md defines them.

namespace stridescope {

/// The parameter that chooses among the run lines.
constexpr const char* variantKeyName = "variant";

/// Takes the header's values, then the key of the input, the index, and the content of each buffer
/// at that index.
using ElementFormula = Formula;

struct BufferLine {
    enum class Role { In, Out, InOut, Scratch };

    int line = 0;
    Role role = Role::In;
    std::string name;
    Scalar type;
    Formula count;
    std::optional<Formula> columns; ///< Where the count is a product, as that of a matrix is.
    std::optional<ElementFormula> fill;
    bool isPermutation = false;
    std::optional<ElementFormula> expected; ///< The content after a launch.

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
    std::string scope; ///< As in "a::b::", where the line gives it.
    Tokens templateArguments;
    std::vector<Formula> groups; ///< One for each dimension.
    std::vector<Formula> groupSize;
    std::optional<Formula> localBytes;
    std::vector<Argument> arguments;
};

struct RunLine {
    int line = 0;
    std::string variant;
    std::optional<Formula> condition; ///< Where it is 0, the variant's next run line applies.
    std::vector<LaunchLine> launches;
};

/// What a header says of its experiment in words.
struct Description {
    std::string title;
    std::string summary;
    std::string guide;
    std::string onCpu;
    std::string bytesCounted;
};

/// Its formulas take the values of `names`: the facts of the device, and then the parameters in
/// their order. A word's value is its place among its parameter's choices.
struct Header {
    Description description;
    std::vector<std::string> names;
    Parameters parameters;                     ///< The last is the variant.
    Keyed<Formula> macros;                     ///< The lets in capitals.
    Keyed<std::vector<std::int64_t>> searched; ///< The lets that a lab's search chooses.
    std::vector<BufferLine> buffers;
    std::vector<RunLine> runs; ///< The first is of the reference variant.
    std::optional<Formula> bytes;
    std::optional<Formula> flops;
    std::optional<Formula> steps;
    std::optional<double> tolerance;
    std::string axis = variantKeyName;
    std::string series;
    Params smallCase;
    std::vector<RecordedSweep> recorded;
    /// The lines that say what is computed, as against how it is launched or described.
    std::string job;

    const std::vector<std::string>& variants() const { return parameters.back().choices; }
    /// Whether the result of some buffer can only be had from the reference variant.
    bool needsReference() const {
        return std::ranges::any_of(
            buffers, [](const BufferLine& line) { return line.isChecked() && !line.expected; });
    }
};

/// The //@ lines, which are all that a file's sliders depend on. It is empty where there are none.
std::string headerText(std::string_view source);
/// Whether it has any such line but those that name its author and its exercise.
bool hasHeader(std::string_view source);
/// The lines without their //@, each joined with those that continue it.
Tokens headerStatements(std::string_view source);
/// The text of the first line with this keyword, even in a header that has a fault.
std::string headerProse(std::string_view source, std::string_view keyword);
/// A search line has the tuning's value, or else its first. Throws SourceError.
Header parseHeader(std::string_view source, const Tuning& tuning = {});
/// Whether a parameter is also a macro in the source.
bool isMacroName(std::string_view name);
/// Whether the command line has an option of this name already.
bool isReservedName(std::string_view name);

} // namespace stridescope
