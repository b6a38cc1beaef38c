#include "core/compile/clang.h"

#include "core/compile/header_folder.h"
#include "core/formats/json.h"
#include "core/model/strings.h"
#include "core/model/trace.h"
#include "core/model/units.h"
#include "core/system/files.h"
#include "core/system/process.h"
#include "core/system/system.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <chrono>
#include <fstream>
#include <random>

namespace stridescope {
namespace {

namespace fs = std::filesystem;

constexpr int oldestClang = 19;
constexpr int compilerSeconds = 60;
constexpr std::size_t mostOutputBytes = 64 * MiB;
/// A file's own name may be one that no system allows.
constexpr const char* mainName = "stridescope-main";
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

system::Process::Output outputOf(const std::vector<std::string>& words,
                                 const std::stop_token& stop) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(compilerSeconds);
    system::Process::Output all;
    try {
        system::Process process(words, true);
        while (!all.ended) {
            const system::Process::Output more = process.read(0.02);
            all = {std::move(all.out) + more.out, std::move(all.err) + more.err, more.ended};
            const bool isTooMuch = std::chrono::steady_clock::now() > deadline ||
                                   all.out.size() + all.err.size() > mostOutputBytes;
            if (isTooMuch || stop.stop_requested()) {
                process.end(0, 0);
                isTooMuch
                    ? throw DeviceError(fmt::format("The compiler was stopped at its limit of {} s "
                                                    "or {} of output. Look for a "
                                                    "template or a macro that grows without end.",
                                                    compilerSeconds, formatBytes(mostOutputBytes)))
                    : throw Stopped();
            }
        }
        if (const system::Process::Exit exit = process.end(5, 0);
            exit.code != 0 || !exit.crash.empty()) {
            all.out.clear();
        }
    } catch (const std::system_error& error) {
        throw DeviceError(fmt::format("The compiler {} cannot be started: {}",
                                      inQuotes(words.front()), error.what()));
    }
    return all;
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

/// A folder that only this user can read, for as long as one compilation takes.
class JobFolder {
public:
    JobFolder() {
        std::error_code error;
        std::random_device random;
        const fs::path all = fs::canonical(fs::temp_directory_path(error), error);
        if (m_path = all / fmt::format("stridescope-{:x}{:x}", random(), random());
            error || !fs::create_directory(m_path, error)) {
            throw DeviceError("The compiler needs a temporary folder, and none can be made: " +
                              error.message());
        }
        fs::permissions(m_path, fs::perms::owner_all, error);
    }
    ~JobFolder() {
        std::error_code ignored;
        fs::remove_all(m_path, ignored);
    }
    JobFolder(const JobFolder&) = delete;
    JobFolder& operator=(const JobFolder&) = delete;

    std::string pathOf(const std::string& name) const { return (m_path / name).generic_string(); }

    std::string write(const std::string& name, std::string_view text) const {
        std::error_code ignored;
        fs::create_directories((m_path / name).parent_path(), ignored);
        // It is not worth waiting for the disk.
        if (!(std::ofstream(m_path / name, std::ios::binary) << text << std::flush)) {
            throw DeviceError("The compiler's temporary files cannot be written to " +
                              inQuotes(m_path.string()) + ". The disk may be full.");
        }
        return pathOf(name);
    }

private:
    fs::path m_path;
};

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

std::vector<std::string> commandFor(const fs::path& clang, const ClangJob& job,
                                    const fs::path& headers) {
    // An endless loop, a missing return and a null pointer must stay as they are written, to be
    // found. And a lane may pass an unset value to a shuffle, if no lane reads it.
    std::string options =
        "-S -gline-directives-only -fno-verbose-asm -Xclang -target-feature -Xclang +ptx80 "
        "-fno-strict-aliasing -fno-finite-loops -fno-strict-return -fno-delete-null-pointer-checks "
        "-fno-caret-diagnostics -fno-color-diagnostics -fno-crash-diagnostics -ferror-limit=100 "
        "-Xclang -no-enable-noundef-analysis -Wno-everything -Werror=format-insufficient-args "
        "-Werror=return-stack-address ";
    options += job.optimises ? "-O3 "
                             : "-O0 -Xclang -fsanitize=array-bounds -Xclang "
                               "-fsanitize-recover=array-bounds -fstrict-flex-arrays=1 ";
    if (job.language == Language::OpenCl) {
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

/// Takes a line such as "file:3:7: error: what".
std::optional<Location> placeIn(const ClangJob& job, const std::string& folder,
                                std::string_view start) {
    Location at;
    for (int* number : {&at.column, &at.line}) {
        const std::size_t colon = std::min(start.rfind(':'), start.size());
        std::from_chars(start.data() + std::min(colon + 1, start.size()),
                        start.data() + start.size(), *number);
        start = start.substr(0, colon);
    }
    const std::optional<std::string> name = nameInJob(job, folder, std::string(start));
    at.file = name.value_or("");
    return name ? std::optional(at) : std::nullopt;
}

std::vector<Diagnostic> errorsIn(const ClangJob& job, const std::string& folder,
                                 const std::string& log) {
    std::vector<Diagnostic> errors;
    const std::string lines = withLineFeeds(log);
    for (const std::string_view line : split(lines, '\n')) {
        for (const std::string_view kind : {": error: ", ": fatal error: ", ": note: "}) {
            const std::size_t at = line.find(kind);
            const std::optional<Location> place = at == std::string_view::npos
                                                      ? std::nullopt
                                                      : placeIn(job, folder, line.substr(0, at));
            if (at != std::string_view::npos && kind != ": note: ") {
                const std::string_view message = line.substr(at + kind.size(), 600);
                errors.push_back(
                    {place.value_or(Location{}),
                     message.starts_with("reference to __global__ function")
                         ? "The simulator cannot launch a kernel from another kernel."
                         : replaced(message.substr(0, message.rfind(" [-W")), folder, "")});
            } else if (place && !errors.empty() && errors.back().at.line == 0) {
                errors.back().at = *place;
            }
        }
    }
    if (errors.empty()) {
        errors.push_back(
            {.message = "The compiler failed: " + std::string(trimmed(lines.substr(0, 600)))});
    }
    return errors;
}

} // namespace

fs::path findClang() {
    std::vector<fs::path> candidates{system::companion("STRIDESCOPE_CLANG", "bin/clang")};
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

std::string noCompilerText() {
    // For Linux, Windows and macOS.
    constexpr std::array remedies{
        "Install it with \"sudo apt install clang-19\", or without root with \"conda install -c "
        "conda-forge clangxx=19\".",
        "Install LLVM from github.com/llvm/llvm-project/releases, and let its installer add it to "
        "the PATH.",
        "Install it with \"brew install llvm\". Apple's own Clang cannot compile for a GPU."};
    return fmt::format("To see what each line costs, and to check an exercise, Stridescope needs "
                       "the compiler Clang, "
                       "version {} or later. {} The kernel runs without it.",
                       oldestClang, remedies.at(static_cast<std::size_t>(system::thisSystem)));
}

std::optional<std::string> nameInJob(const ClangJob& job, const std::string& folder,
                                     std::string path) {
    path = fs::path(path).lexically_normal().generic_string();
    // Clang leaves its working folder out of some paths.
    const std::string name = path.starts_with(folder)       ? path.substr(folder.size())
                             : fs::path(path).is_relative() ? path
                                                            : "";
    const bool isIncluded = std::ranges::count(job.files, name, &Source::File::name) > 0;
    return name == mainName ? job.files.front().name
           : isIncluded     ? std::optional(name)
                            : std::nullopt;
}

ClangResult runClang(const ClangJob& job, const std::stop_token& stop) {
    const fs::path clang = findClang();
    if (clang.empty()) {
        throw NoCompiler(noCompilerText());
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
    for (const Source::File& file : job.files) {
        folder.write("source/" + (&file == job.files.data() ? mainName : file.name), file.text);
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
    words.insert(words.end(), {"-include", folder.write("include/stridescope-prelude", prelude)});
    visible.insert(visible.end(),
                   {folder.pathOf("source"), folder.pathOf("include"), own, ownHeadersOf(clang)});
    words.insert(words.end(),
                 {"-ivfsoverlay", folder.write("overlay", overlayOf(visible)), "-I",
                  folder.pathOf("source"), "-working-directory", folder.pathOf("source"), "-o", "-",
                  folder.pathOf(std::string("source/") + mainName)});
    system::Process::Output output = outputOf(words, stop);
    ClangResult result{std::move(output.out), {}, folder.pathOf("source/")};
    if (result.ptx.empty()) {
        result.errors = errorsIn(job, result.folder, output.err);
    }
    return result;
}

} // namespace stridescope
