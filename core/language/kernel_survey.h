#pragma once

#include "core/language/header.h"
#include "core/language/outline.h"

#include <map>

// What can be guessed of a kernel from its words alone. Nothing but a proposal may rely on it.

namespace stridescope {

/// A whole number in the source, and the macro that gives it, if one does.
struct NamedNumber {
    std::int64_t value = 0;
    std::string macro;
};

/// A file's code, with its last value in the place of each macro that takes no arguments.
class FileSurvey {
public:
    explicit FileSurvey(const Source& source);

    const Tokens& code() const { return m_code; }
    /// In the order of the file.
    std::vector<const OutlineItem*> kernels() const;
    /// One for each function or other macro of this name, and an empty one for a variable.
    std::vector<TokenSpan> bodiesOf(const std::string& name) const;
    /// Whether this is a macro with arguments, and holds that word.
    bool macroNames(const std::string& macro, const std::string& word) const;
    /// With what they stand for in the place of names such as that of `typedef float real;`.
    Tokens withoutTypedefs(TokenSpan tokens) const;

private:
    void add(TokenSpan tokens, const Token* use, int depth, Tokens& into) const;

    FileOutline m_outline;
    std::map<std::string, TokenSpan> m_macros;
    std::map<std::string, Tokens> m_macrosWithArguments;
    Tokens m_code;
    std::vector<OutlineItem> m_items;
};

class KernelSurvey {
public:
    /// Both must outlive the survey.
    KernelSurvey(const FileSurvey& file, const OutlineItem& kernel);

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

    const FileSurvey& m_file;
    const OutlineItem& m_kernel;
    Tokens m_code; ///< The kernel's body, and those of the functions that it calls.
};

} // namespace stridescope
