#pragma once

#include "core/model/program.h"
#include "runtime/library/call_site.h"

#include <mutex>

namespace stridescope::runtime {

/// Holds the report, and passes it on: into the file that whoever runs the program has named, or
/// else to standard error at the end. Any thread may use it.
class Reporter {
public:
    Reporter();

    /// A line keeps its first fault of each kind with each array.
    void add(Diagnostic fault);
    /// The site gives it its place, unless it has one.
    void add(Diagnostic fault, const CallSite& site);
    /// The program has asked about the latest call that failed with this `error`.
    void notice(std::int64_t error);

    template <class Change>
    void change(const Change& apply) {
        const std::scoped_lock lock(m_guard);
        apply(m_report);
        m_hasChanged = true;
    }

    /// Passes on what is new.
    void publish();
    /// Gives the code that the program should exit with.
    int finish(std::optional<int> exitCode);

private:
    void write();

    std::mutex m_guard;
    std::string m_path;
    ProgramReport m_report;
    std::optional<std::size_t> m_latestFailure;
    std::vector<std::size_t> m_noticed; ///< Places among the problems.
    std::string m_told;                 ///< The long launch that was last announced.
    bool m_hasChanged = true;
    bool m_hasFinished = false;
};

Reporter& reporter();

} // namespace stridescope::runtime
