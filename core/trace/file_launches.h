#pragma once

#include "core/language/kernel_file.h"
#include "core/trace/ready_launch.h"

namespace stridescope {

/// The launches of one point of a kernel file. The request's source is the file, an edit of it, or
/// empty for a file of our own.
class FileLaunches {
public:
    /// Throws SourceError.
    FileLaunches(const KernelFile& file, const TraceRequest& request, Inputs inputs = {});

    std::int64_t count() const { return m_count; }
    /// It is a LaunchSource.
    std::optional<ReadyLaunch> operator()(Whereabouts where, const Attendance& attendance) const;

private:
    struct Point {
        KernelFile file;
        TraceRequest request;
    };

    std::shared_ptr<const Point> m_point;
    Inputs m_inputs;
    std::int64_t m_count;
};

} // namespace stridescope
