#include "core/compile/nvcc.h"

#include "core/model/strings.h"
#include "core/system/files.h"
#include "core/system/system.h"
#include "runtime/embedded.h"

#include <regex>

namespace stridescope {

std::filesystem::path findNvcc() {
    const char* named = std::getenv("STRIDESCOPE_NVCC");
    for (const std::filesystem::path& path :
         named ? std::vector<std::filesystem::path>{named}
               : std::vector<std::filesystem::path>{system::findProgram("nvcc"),
                                                    "/usr/local/cuda/bin/nvcc"}) {
        // On Windows the last one is not a whole path.
        if (std::error_code ignored;
            (named || path.is_absolute()) && std::filesystem::is_regular_file(path, ignored)) {
            return path;
        }
    }
    return {};
}

CompilerResult runNvcc(const CompilerJob& job, const std::stop_token& stop) {
    const JobFolder folder;
    const std::string prelude = folder.write(
        "prelude.h", std::string(embeddedHeader("include/stridescope_signature")) + job.prelude);
    system::Process::Output output = outputOf(
        {findNvcc().string(), "-x", "cu", "-ptx", "-lineinfo", "-arch=native", "-std=c++17",
         "--expt-relaxed-constexpr", "-w", "--pre-include", prelude, "-I", folder.pathOf("source"),
         "-o", folder.pathOf("made.ptx"), folder.writeFilesOf(job)},
        stop);
    std::error_code ignored;
    output.out = std::filesystem::exists(folder.pathOf("made.ptx"), ignored)
                     ? readFile(folder.pathOf("made.ptx"))
                     : "";
    // It writes a place as "file(3)".
    static const std::regex place(R"(\((\d{1,9})\): (?:catastrophic )?error)");
    output.err = std::regex_replace(output.err, place, ":$1:0: error");
    return resultOf(job, folder, output);
}

} // namespace stridescope
