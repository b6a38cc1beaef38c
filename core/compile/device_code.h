#pragma once

#include "core/language/outline.h"
#include "core/language/signature.h"

#include <deque>

namespace stridescope {

/// The files of a source, with what a kernel cannot need left out. So host code that does not
/// compile, or that needs a course's own library, does no harm. Every line keeps its number.
class DeviceCode {
public:
    /// The source's own definitions of these macros are left out too.
    DeviceCode(const Source& source, const Macros& macros);

    /// Without the standard headers, which take longer to read than most kernels take to run.
    std::vector<Source::File> files(bool hasStandardHeaders) const;
    bool includesStandardHeaders() const;
    /// An error for each file that is included and was not found.
    std::vector<Diagnostic> missingFiles() const;
    /// Of all files.
    std::vector<const OutlineItem*> items() const;

    /// Leaves out what holds each of these errors, unless these kernels may need any of it.
    bool leaveOut(const std::vector<Diagnostic>& errors, const std::vector<KernelChoice>& kernels);
    void takeAllBack() { m_leftOut.clear(); }

private:
    struct Part {
        explicit Part(const Source::File& file);

        std::string name;
        FileOutline outline;
        std::vector<OutlineItem> items;
    };

    bool isOwn(const Part& part, const std::string& included) const;
    bool isMentioned(const OutlineItem& item) const;

    Language m_language;
    std::vector<std::string> m_macros;
    std::deque<Part> m_parts;
    std::set<const OutlineItem*> m_leftOut;
};

} // namespace stridescope
