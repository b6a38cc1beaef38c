#include "core/compile/clang.h"

#include "core/compile/header_folder.h"
#include "core/compile/wide_longs.h"
#include "core/formats/json.h"
#include "core/model/strings.h"
#include "core/model/trace.h"
#include "core/system/files.h"
#include "core/system/system.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <random>

namespace stridescope {
namespace {

namespace fs = std::filesystem;

constexpr int oldestClang = 19;
constexpr const char* emptyName = "stridescope-empty";

/// Clang's own headers lie below a folder that is named after its version.
fs::path ownHeadersOf(const fs::path& clang) {
    return clang.parent_path().parent_path() / "lib" / "clang";
}

bool isNewEnough(const fs::path& clang) {
    std::error_code ignored;
    return std::ranges::any_of(fs::directory_iterator(ownHeadersOf(clang), ignored),
                               [](const fs::directory_entry& entry) {
                                   const std::string name = entry.path().filename().string();
                                   int version = 0;
                                   std::from_chars(name.data(), name.data() + name.size(), version);
                                   return version >= oldestClang;
                               });
}

/// Where this Clang looks for the headers of C and C++.
const std::vector<fs::path>& standardFolders(const fs::path& clang) {
    static const std::vector<fs::path> folders = [&] {
        const std::string log =
            outputOf({clang.string(), "-x", "c++", "-E", "-v", system::nullDevice}, {}).err;
        const std::string list =
            withLineFeeds(log.substr(std::min(log.find("#include <...>"), log.size())));
        std::vector<fs::path> found;
        for (const std::string_view line : split(list, '\n')) {
            if (const fs::path folder(trimmed(line));
                line.starts_with(' ') && folder.is_absolute()) {
                found.push_back(folder);
            }
        }
        return found;
    }();
    return folders;
}

/// A file system for Clang that has only these folders.
std::string overlayOf(const std::vector<fs::path>& folders) {
    Json roots = Json::array();
    for (const fs::path& folder : folders) {
        std::error_code ignored;
        roots.push_back({{"type", "directory-remap"},
                         {"name", folder.lexically_normal().generic_string()},
                         {"external-contents", fs::canonical(folder, ignored).generic_string()}});
    }
    return Json{
        {"version", 0}, {"fallthrough", false}, {"use-external-names", false}, {"roots", roots}}
        .dump();
}

std::vector<std::string> commandFor(const fs::path& clang, const CompilerJob& job,
                                    const fs::path& headers) {
    std::string options = deviceOptions(job.optimises) +
                          " -fno-caret-diagnostics -ferror-limit=100 -Wno-everything "
                          "-Werror=format-insufficient-args -Werror=return-stack-address ";
    if (job.language == Language::OpenCl) {
        options += job.describesKernels ? "-emit-llvm -cl-kernel-arg-info " : "";
        options += "-x cl -cl-std=CL1.2 -target nvptx64-nvidia-nvcl -march=sm_90 "
                   "-D__OPENCL_VERSION__=120 -nostdlibinc";
    } else {
        options += "-x cuda -std=c++17 --cuda-device-only -nocudainc -nocudalib "
                   "--cuda-gpu-arch=sm_90 -fsigned-char ";
        options += job.hasPlainVectors ? "-DSTRIDESCOPE_PLAIN_VECTORS " : "";
        options += job.hasStandardHeaders ? "-DSTRIDESCOPE_STANDARD_HEADERS"
                                          : "-nostdlibinc --target=x86_64-linux-gnu";
    }
    const std::vector<std::string_view> words = split(options, ' ');
    std::vector<std::string> all{clang.string()};
    all.insert(all.end(), words.begin(), words.end());
    all.insert(all.end(), system::isWindows && job.hasStandardHeaders ? 1 : 0, wideLongOption);
    // A toolkit that happens to be installed must make no difference.
    all.insert(all.end(), {"--cuda-path=" + (headers / "none").string(), "-isystem",
                           headers.generic_string()});
    return all;
}

/// Reading our CUDA headers takes longer than all else, so Clang does it once. Gives its file, or
/// nothing.
std::string precompiled(std::vector<std::string> command, const fs::path& headers,
                        const std::stop_token& stop) {
    const std::string path =
        (headers / fmt::format("{:x}.pch", std::hash<std::string>()(joined(command, " "))))
            .generic_string();
    std::error_code ignored;
    if (!fs::exists(path, ignored)) {
        const std::string own = fmt::format("{}-{:x}", path, std::random_device()());
        command.insert(command.end(),
                       {"-Xclang", "-emit-pch", "-Xclang", "-fno-pch-timestamp", "-o", own,
                        "-include", "cuda_runtime.h", (headers / emptyName).generic_string()});
        outputOf(command, stop);
        fs::rename(own, path, ignored);
    }
    return fs::exists(path, ignored) ? path : "";
}

} // namespace

std::string deviceOptions(bool optimises) {
    // An endless loop, a missing return and a null pointer must stay as they are written, to be
    // found. And a lane may pass an unset value to a shuffle, if no lane reads it.
    // As nvcc does, this unrolls far enough to keep a tile in registers, and pairs no short
    // numbers. The attribute keeps a load behind its condition, where it would otherwise seem to
    // race.
    return std::string("-S -fno-verbose-asm -Xclang -target-feature -Xclang +ptx80 "
                       "-fno-strict-aliasing -fno-finite-loops -fno-strict-return "
                       "-fno-delete-null-pointer-checks "
                       "-fno-color-diagnostics -fno-crash-diagnostics -Xclang "
                       "-no-enable-noundef-analysis ") +
           (optimises ? "-O3 -gline-directives-only -fno-vectorize -fno-slp-vectorize -mllvm "
                        "-unroll-threshold=1500 "
                        "-mllvm -force-attribute=sanitize_thread"
                      : "-O0 -g -fdebug-compilation-dir=. -Xclang -fsanitize=array-bounds -Xclang "
                        "-fsanitize-recover=array-bounds -fstrict-flex-arrays=1");
}

bool mayNeedPlainVectors(std::string_view error) {
    return std::ranges::any_of(
        std::array{"designat", "non-aggregate", "deleted", "trivial", "excess elements"},
        [&](const char* word) { return error.find(word) != std::string_view::npos; });
}

fs::path findClang() {
    const std::string own = std::string("bin/clang") + system::programEnding;
    std::vector<fs::path> candidates{system::companion("STRIDESCOPE_CLANG", own.c_str())};
    if (!std::getenv("STRIDESCOPE_CLANG")) {
        for (const char* name : {"clang-19", "clang", "clang-20", "clang-21", "clang-22"}) {
            candidates.push_back(system::findProgram(name));
        }
        // Homebrew keeps it off the PATH, because Apple's has the same name.
        candidates.insert(candidates.end(),
                          {"/opt/homebrew/opt/llvm/bin/clang", "/usr/local/opt/llvm/bin/clang"});
    }
    for (const fs::path& candidate : candidates) {
        std::error_code ignored;
        if (fs::path real = fs::canonical(candidate, ignored); !real.empty() && isNewEnough(real)) {
            return real;
        }
    }
    return {};
}

std::string clangVersion() {
    const fs::path clang = findClang();
    return clang.empty()
               ? throw NoCompiler(noCompilerText())
               : "Clang " +
                     std::string(trimmed(outputOf({clang.string(), "-dumpversion"}, {}).out));
}

std::string noCompilerText() {
    // For Linux, Windows and macOS.
    constexpr std::array remedies{
        "Install it with \"sudo apt install clang-19\", or without root with \"conda install -c "
        "conda-forge clangxx=19\".",
        "Stridescope's installer and zip bring it. Install Stridescope again, or unpack all of the "
        "zip.",
        "Install it with \"brew install llvm\". Apple's own Clang cannot compile for a GPU."};
    return fmt::format(
        "To run CUDA, to see what each line costs, and to check an exercise, Stridescope needs "
        "the compiler Clang, version {} or later. {}",
        oldestClang, remedies.at(static_cast<std::size_t>(system::thisSystem)));
}

CompilerResult runClang(CompilerJob job, const std::stop_token& stop) {
    const fs::path clang = findClang();
    if (clang.empty()) {
        throw NoCompiler(noCompilerText());
    }
    // Only the standard headers make it compile for this system, and not for Linux.
    if (system::isWindows && job.hasStandardHeaders) {
        job.prelude = withWideLongs(job.prelude);
        for (Source::File& file : job.files) {
            file.text = withWideLongs(file.text);
        }
    }
    const bool isCuda = job.language == Language::Cuda;
    const std::string prelude =
        (isCuda ? "#include <cuda_runtime.h>\n#include <stridescope_signature.h>\n" : "") +
        job.prelude;
    Headers headers{{emptyName, ""}};
    addHeadersOf(isCuda ? prelude : "", headers);
    std::error_code ignored;
    const std::string key =
        fmt::format("{} {} {}", clang.string(),
                    fs::last_write_time(clang, ignored).time_since_epoch().count(), headers);
    const JobFolder folder;
    const std::string main = folder.writeFilesOf(job);
    for (const Source::File& file : job.files) {
        addHeadersOf(isCuda ? file.text : "", headers);
    }
    const fs::path kept = isCuda ? keptFolderWith(headers, key) : fs::path();
    for (const auto& [name, text] : kept.empty() ? headers : Headers()) {
        folder.write("include/" + name, text);
    }
    const fs::path own = kept.empty() ? fs::path(folder.pathOf("include")) : kept;
    std::vector<std::string> words = commandFor(clang, job, own);
    // The standard headers may change at any time, which would spoil a precompiled copy.
    if (const std::string path =
            kept.empty() || job.hasStandardHeaders ? "" : precompiled(words, kept, stop);
        !path.empty()) {
        words.insert(words.end(), {"-Xclang", "-include-pch", "-Xclang", path});
    }
    std::vector<fs::path> visible =
        job.hasStandardHeaders ? standardFolders(clang) : std::vector<fs::path>();
    // A compiled file must hold no path of this computer.
    words.push_back("-fdebug-prefix-map=" + folder.pathOf("source/") + "=");
    words.insert(words.end(), {"-include", folder.write("include/stridescope-prelude", prelude)});
    visible.insert(visible.end(),
                   {folder.pathOf("source"), folder.pathOf("include"), own, ownHeadersOf(clang)});
    words.insert(words.end(), {"-ivfsoverlay", folder.write("overlay", overlayOf(visible)), "-I",
                               folder.pathOf("source"), "-working-directory",
                               folder.pathOf("source"), "-o", "-", main});
    return resultOf(job, folder, outputOf(words, stop));
}

} // namespace stridescope
