#pragma once

#include "core/explain/limit_model.h"
#include "core/teach/examination.h"
#include "core/trace/solution_trace.h"

#include <deque>
#include <mutex>

namespace stridescope {

/// Handing a file in adds the student's name, which must not change its score.
std::int64_t seedOf(const Source& solution, std::int64_t salt);

/// Checks the kernel files of one exercise in the simulator, on any number of threads. The data
/// follows from a solution's text and `salt`, so it is the same on every machine. Its members throw
/// NoCompiler or Stopped.
class KernelExaminer {
public:
    /// The exercise must outlive it.
    explicit KernelExaminer(const Exercise& exercise, std::int64_t salt = 0);

    enum class Reach { Cases, FullSize };

    Examination examine(const Source& solution, const Attendance& attendance = {},
                        Reach reach = Reach::FullSize);

private:
    class Attempt;

    /// What the reference does at the largest size at which it can be simulated.
    struct Standard {
        Params size;
        double instructions = 0;
        double predictedSeconds = 0; ///< At the full size.
        bool isChecked = false;      ///< There is such a size.
    };

    const Standard& standard(const Attendance& attendance);
    /// For the whole class. Null where the reference has a problem at that size.
    const RightResult* rightResultAt(const Params& size, const Attendance& attendance);
    FilePoint referenceAt(const Params& size) const;
    TraceRequest requestFor(const Source& source, const Params& size, std::int64_t seed) const;
    /// Half as large in each direction. Nothing once it is no larger than the last case.
    std::optional<Params> halved(const Params& size) const;

    const Exercise& m_exercise;
    std::int64_t m_salt;
    DeviceInfo m_gpu;
    KernelFile m_reference;
    Params m_fullSize;
    std::vector<Params> m_smallCases;
    std::vector<Params> m_largeCases; ///< Each is run once, as the full size is.
    std::recursive_mutex m_guard;
    std::deque<std::pair<Params, std::optional<RightResult>>> m_rightResults;
    std::optional<Standard> m_standard;
};

} // namespace stridescope
