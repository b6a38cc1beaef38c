#pragma once

#include "core/model/diagnostic.h"

namespace stridescope::runtime {

/// Where the lines of an OpenCL program come from. The program has only given their text.
class KernelTextOrigin {
public:
    /// It looks among the .cl files near the working folder, and then in the host's own `call`.
    KernelTextOrigin(const std::string& text, const Location& call);

    const std::string& file() const { return m_file; }
    /// A line that was not found stands on the last one that was, or else on the call.
    Location placeOf(int line, int column) const;

private:
    /// Gives how many lines it has found.
    std::size_t lookIn(const std::string& file, const std::vector<std::string_view>& lines);

    std::string m_file;
    std::vector<int> m_lines;
    bool m_hasColumns = false;
};

} // namespace stridescope::runtime
