#pragma once

#include "core/language/declarations.h"
#include "core/language/header.h"

// What can be guessed of a kernel from its words alone. Nothing but a proposal may rely on it.

namespace stridescope {

/// A whole number in the source, and the macro that gives it, if one does.
struct NamedNumber {
    std::int64_t value = 0;
    std::string macro;
};

class KernelSurvey {
public:
    /// `file` has been preprocessed. All three must outlive the survey.
    KernelSurvey(TokenSpan file, const Declarations& declarations, const Declaration& kernel);

    /// How many of x, y and z it uses.
    int dimensions() const;
    bool has(std::initializer_list<std::string_view> phrase) const;
    bool usesMacro(const std::string& macro) const;
    BufferLine::Role roleOf(const std::string& pointer) const;
    /// Whether it is indexed by the number of the work-group alone.
    bool hasOnePerGroup(const std::string& pointer) const;
    /// Whether some index is multiplied by this size, as that of a matrix is.
    bool multipliesBy(const std::string& size) const;
    /// As the host's code launches it, or else as its tile suggests. It may be empty.
    std::vector<NamedNumber> groupSize() const;
    /// The largest constant that an index is compared with or multiplied by.
    std::optional<NamedNumber> fixedSize() const;

private:
    std::optional<NamedNumber> valueOf(TokenSpan tokens, int depth = 0) const;
    std::vector<NamedNumber> valuesOf(const std::vector<TokenSpan>& parts) const;

    TokenSpan m_file;
    const Declarations& m_declarations;
    const Declaration& m_kernel;
    Tokens m_code; ///< The kernel's body, and those of the functions that it calls.
};

} // namespace stridescope
