#include "core/trace/file_launches.h"

#include "core/compile/file_builds.h"
#include "core/model/lists.h"
#include "core/trace/file_run.h"

#include <future>

namespace stridescope {

FileLaunches::FileLaunches(const KernelFile& file, const TraceRequest& request, Inputs inputs)
    : m_inputs(inputs) {
    const auto point =
        std::make_shared<Point>(Point{file.edited(request.source, request.facts), request});
    point->request.params = withDefaults(point->file.header, request.params);
    // One block touches only a little of each buffer.
    point->request.patience = Patience::Glance;
    m_count =
        std::ssize(filePointOf(point->file.header, point->request.params, request.facts).launches);
    m_point = point;
}

std::optional<ReadyLaunch> FileLaunches::operator()(Whereabouts where,
                                                    const Attendance& attendance) const {
    const auto& [file, request] = *m_point;
    const std::shared_ptr<FileRun> run(new FileRun(file, request.params, request, m_inputs),
                                       [kept = m_point](const FileRun* ended) { delete ended; });
    Build build = buildFor(file, run->point());
    std::future<std::shared_ptr<const Compiled>> unoptimised =
        std::async(std::launch::async, [build, &attendance]() mutable {
            build.optimises = false;
            return compile(build, attendance.stop);
        });
    const std::shared_ptr<const Compiled> compiled = compile(build, attendance.stop);
    watch::Rules rules = rulesFor({.patience = Patience::Whole}, attendance);
    rules.counts = false;
    std::optional<Whereabouts> writer;
    for (std::int64_t launch = 0;
         launch < std::min(where.launch + (where.writerOf ? 1 : 0), m_count); ++launch) {
        const sim::Program program(compiled->module, run->launchOf(launch, *compiled),
                                   run->memory());
        if (const std::optional<std::int64_t> block =
                where.writerOf ? lastWriter(program, run->memory(), where, rules.check)
                               : std::nullopt) {
            writer = {launch, *block};
        }
        Trace ignored;
        if (const bool isNeeded = launch < std::min(where.launch, m_count - 1); isNeeded) {
            if (const std::optional<Diagnostic> halt =
                    watch::run(program, run->memory(), rules, ignored).halt) {
                throw sim::Halt{*halt};
            }
        }
    }
    if (where.writerOf) {
        return writer ? (*this)(*writer, attendance) : std::nullopt;
    }
    const std::shared_ptr<const Compiled> stepped = unoptimised.get();
    return ReadyLaunch{
        {stepped, &stepped->module},
        run->launchOf(where.launch, *compiled),
        {run, &run->memory()},
        file.source.files(),
        listOf(run->point().buffers,
               [](const PlannedBuffer& each) {
                   return watch::KnownArray{watch::typeOf(each.line->type), each.columns};
               }),
        where.block};
}

} // namespace stridescope
