#include "core/program/program_launches.h"

#include "core/trace/saved_launch.h"

#include <fmt/format.h>

#include <fstream>

namespace stridescope {
namespace {

constexpr std::int64_t mostSavedBytes = 2 * GiB;

/// Null if no block writes the cell.
std::shared_ptr<const std::string> captured(ProgramRun run, const std::string& input,
                                            const Whereabouts& where, const std::stop_token& stop) {
    const JobFolder scratch;
    const std::string path = scratch.pathOf("launch");
    run.capture = captureText(where, path);
    bool hasTyped = false;
    run.output = [&](system::Process& process, const system::Process::Output&) {
        if (!std::exchange(hasTyped, true)) {
            process.send(input);
            process.endInput();
        }
    };
    const ProgramReport report = runProgram(run, stop);
    if (stop.stop_requested()) {
        throw Stopped();
    }
    std::error_code missing;
    const auto size = static_cast<std::int64_t>(std::filesystem::file_size(path, missing));
    if (missing) {
        return where.writerOf ? nullptr
                              : throw InputError(fmt::format(
                                    "The program has ended before its launch {}. It made {}.",
                                    where.launch + 1, report.launchCount));
    }
    if (size > mostSavedBytes) {
        throw InputError(fmt::format(
            "The program has {} on the GPU, and stepping allows {}. Run it with a smaller size.",
            formatBytes(size), formatBytes(mostSavedBytes)));
    }
    const auto bytes = std::make_shared<std::string>(size, '\0');
    std::ifstream(path, std::ios::binary).read(bytes->data(), size);
    return bytes;
}

} // namespace

LaunchSource launchesOf(const ProgramRun& run, const std::string& input) {
    struct Latest {
        std::mutex guard;
        std::int64_t launch = -1;
        std::shared_ptr<const std::string> bytes;
    };
    return
        [run, input, latest = std::make_shared<Latest>()](
            const Whereabouts& where, const Attendance& attendance) -> std::optional<ReadyLaunch> {
            const std::scoped_lock lock(latest->guard);
            const bool isKept = !where.writerOf && where.launch == latest->launch;
            const std::shared_ptr<const std::string> bytes =
                isKept ? latest->bytes : captured(run, input, where, attendance.stop);
            if (!bytes) {
                return std::nullopt;
            }
            ReadyLaunch ready = loadLaunch(bytes);
            ready.block = isKept ? where.block : ready.block;
            latest->launch = ready.launch.number;
            latest->bytes = bytes;
            return ready;
        };
}

} // namespace stridescope
