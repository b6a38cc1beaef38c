#pragma once

#include "core/compile/compiler.h"
#include "core/trace/attendance.h"
#include "core/trace/inputs.h"

namespace stridescope {

/// One point of a kernel file in the simulator. All that it is given must outlive it.
class FileRun {
public:
    /// Throws SourceError or std::bad_alloc.
    FileRun(const KernelFile& file, const Params& params, const TraceRequest& request,
            Inputs inputs = {});

    const KernelFile& file() const { return m_file; }
    const FilePoint& point() const { return m_point; }
    sim::Memory& memory() { return m_memory; }
    sim::Launch launchOf(std::size_t launch, const Compiled& compiled);
    /// All of a buffer.
    std::span<const std::byte> content(std::size_t buffer) {
        return m_buffers[buffer]->read(0, m_buffers[buffer]->bytes);
    }
    /// Calls `visit` with the index and the bytes of each element that the launches have certainly
    /// written.
    void forEachWritten(std::size_t buffer,
                        const std::function<void(std::int64_t, const std::byte*)>& visit) const;
    /// That of all the launches that have run.
    const watch::Ending& total() const { return m_total; }
    /// What rounding may cost where the kernels compute with fewer digits than a float has.
    std::optional<double> coarseTolerance() const { return m_coarseTolerance; }
    std::int64_t mostSharedBytes() const { return m_mostSharedBytes; }

    /// Runs the variant's launches, and finds the outputs that they leave unwritten. With
    /// `looksTwice` it also runs some blocks without optimisation. Throws what `compile` and the
    /// rules' `check` do.
    Trace run(const watch::Rules& rules, bool looksTwice, const std::stop_token& stop);

    /// The first of CUDA's limits that a launch is past. Throws what `compile` does.
    std::optional<Diagnostic> limitPassed(const std::stop_token& stop);

    /// The same with another compiler's PTX of the file.
    Trace runAs(const ptx::Module& module, const watch::Rules& rules);

private:
    Trace runLaunches(const Compiled& compiled, const Compiled* unoptimised, watch::Rules rules,
                      const std::stop_token& stop);
    void addUnwritten(Trace& trace) const;

    const KernelFile& m_file;
    const TraceRequest& m_request;
    Params m_params;
    FilePoint m_point;
    Inputs m_inputs;
    sim::Memory m_memory;
    std::vector<sim::Buffer*> m_buffers;
    watch::Ending m_total;
    std::int64_t m_mostSharedBytes = 0;
    std::optional<double> m_coarseTolerance;
};

} // namespace stridescope
