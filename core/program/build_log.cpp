#include "core/program/build_log.h"

#include "core/compile/wide_longs.h"
#include "core/model/strings.h"
#include "core/program/toolkit.h"

#include <regex>

namespace stridescope {
namespace {

/// Lines of templates can be very long, and their ends say nothing.
constexpr std::size_t longestLine = 600;

/// Of a name or a header that is unknown to the compiler. It is empty if that is none of CUDA's.
std::string refusalOf(const std::string& name) {
    static const std::vector<std::pair<std::regex, const char*>> parts{
        {std::regex("(cuda\\w*(Texture|Surface|Array|Channel|Resource|FilterMode|AddressMode|"
                    "ReadMode)|tex[123C]|texture|surf[123]D|surface).*"),
         "textures, surfaces and CUDA arrays"},
        {std::regex("__nv_fp8.*"), "floats of 8 bits"},
        {std::regex("cudnn.*"), "cuDNN"},
        {std::regex("cufft.*"), "cuFFT"},
        {std::regex("cusparse.*"), "cuSPARSE"},
        {std::regex("cusolver.*"), "cuSOLVER"},
        {std::regex("cublasLt.*"), "cuBLASLt"},
        {std::regex("nccl.*"), "NCCL"},
        {std::regex("npp.*"), "NPP"},
        {std::regex("nvrtc.*"), "NVRTC"},
        {std::regex("(cudaGraphics|cudaGL|cuda_gl_interop).*"), "sharing with OpenGL"},
        {std::regex("cudaIpc.*"), "sharing between processes"},
        {std::regex("(cu[A-Z]|CU[a-z]|CUDA_SUCCESS|CU_).*"), "CUDA's driver API"}};
    for (const auto& [pattern, part] : parts) {
        if (std::regex_match(name, pattern)) {
            return "The simulator does not have " + std::string(part) + ", which " +
                   inQuotes(name) + " is part of.";
        }
    }
    if (name.starts_with("thrust/") || name.starts_with("cub/") || name.starts_with("cuda/")) {
        return inQuotes(name) +
               " was not found. Thrust, CUB and libcu++ are in the packages libthrust-dev, "
               "libcub-dev and libcu++-dev, and an older version may lack this header.";
    }
    if (name.starts_with("CL/") || name == "omp.h") {
        return inQuotes(name) + " was not found. It is in the package " +
               (name == "omp.h" ? "libomp-19-dev." : "opencl-headers.");
    }
    static const std::regex ofLinux(
        "(sys|linux|asm|net)/.*|(argp|dlfcn|execinfo|fnmatch|ftw|glob|grp|netdb|numa|poll|pwd|"
        "regex|spawn|sysexits|syslog|termios|wordexp)\\.h|fork|waitpid|pread|pwrite|readlink|"
        "symlink|lstat|fcntl|sigaction|getuid|gethostname|mkdtemp|fmemopen|open_memstream|"
        "qsort_r|drand48_r|random_r|strptime|mlock|mprotect|cpu_set_t|error_at_line|DT_REG|DT_DIR|"
        "program_invocation\\w+|\\w+_unlocked");
    if (system::isWindows && std::regex_match(name, ofLinux)) {
        return "The simulator does not have " + inQuotes(name) +
               " on Windows. Do without it, or use Stridescope on Linux, in WSL or in Colab.";
    }
    static const std::regex ofCuda(
        "(cuda[A-Z_]|cublas|CUBLAS_|curand|CURAND_|nvtx|cooperative_groups/).*");
    return std::regex_match(name, ofCuda) ? "The simulator does not have " + inQuotes(name) +
                                                ". If CUDA has it, check that its header is "
                                                "included; otherwise check its spelling."
                                          : "";
}

std::string withRefusal(const std::string& line) {
    // As Clang, g++ and the linker word it.
    static const std::regex unknown(
        "(?:fatal )?error: (?:(?:use of undeclared identifier|unknown "
        "type name|no template named) '(\\w+)'|"
        "'([\\w./]+)' file not found|([\\w./]+): No such file|'(\\w+)' "
        "(?:was not declared|undeclared|does not name))|"
        "undefined reference to `(\\w+)'|(?:cannot find|unable to find library) -l(\\w+)");
    if (const std::size_t at = line.find("error: reference to __global__ function");
        at != std::string::npos) {
        return line.substr(0, at) +
               "error: The simulator cannot launch a kernel from another kernel.";
    }
    std::smatch found;
    if (line.size() > longestLine || !std::regex_search(line, found, unknown)) {
        return line;
    }
    const std::string refusal =
        refusalOf(std::find_if(found.begin() + 1, found.end(), [](const std::ssub_match& each) {
                      return each.matched;
                  })->str());
    const std::size_t hint = line.find("; did you mean");
    return refusal.empty() ? line
                           : found.prefix().str() + "error: " + refusal +
                                 (hint == std::string::npos || !refusal.ends_with(" spelling.")
                                      ? ""
                                      : " D" + line.substr(hint + 3));
}

/// lld gives the place of an error on the next line. This puts it first, as all other tools do.
void placeLinkersError(std::string& line, const std::string& next) {
    static const std::regex error(".*lld: error: (undefined|duplicate) symbol: (.*)");
    static const std::regex place(
        R"(>>> (?:referenced by|defined at) (?:.* \((.*:\d+)\)|(.*:\d+)|.*))");
    std::smatch what;
    std::smatch where;
    if (line.size() + next.size() < 2 * longestLine && std::regex_match(line, what, error) &&
        std::regex_match(next, where, place)) {
        const std::string at = where.str(1) + where.str(2);
        line =
            (at.empty() ? "" : at + ": ") +
            (what.str(1) == "undefined" ? "undefined reference to `" : "multiple definition of `") +
            what.str(2) + "'";
    }
}

} // namespace

std::string withRefusals(std::string_view log) {
    const std::string text = replaced(withLineFeeds(log), wideLongName, "long");
    std::vector<std::string> lines =
        listOf(split(text, '\n'), [](std::string_view line) { return std::string(line); });
    for (std::size_t i = 1; i < lines.size(); ++i) {
        placeLinkersError(lines[i - 1], lines[i]);
    }
    return joined(listOf(lines, withRefusal), "\n");
}

std::set<std::string> filesNamedIn(std::string_view log) {
    std::set<std::string> files;
    for (const std::string_view line : split(log, '\n')) {
        if (line.find(": error: ") != std::string_view::npos ||
            line.find(": note: expanded from") != std::string_view::npos) {
            // A path on Windows begins with a letter and a colon.
            files.emplace(line.substr(0, line.find(':', 2)));
        }
    }
    return files;
}

std::vector<Diagnostic> errorsOfBuild(std::string_view log, const std::filesystem::path& folder) {
    constexpr std::size_t mostErrors = 20;
    static const std::regex placed(
        R"((?:\S*ld: )?((?:[A-Za-z]:[/\\])?[^:]+):(\d{1,7}):(?:(\d{1,7}):)?(?:\(\.\S*\):)? *(fatal error: |error: |note: |undefined reference|multiple definition|\*\*\* )(.*))");
    std::vector<Diagnostic> errors;
    for (const std::string_view whole : split(log, '\n')) {
        const std::string line(whole.substr(0, longestLine));
        std::smatch found;
        if (!std::regex_match(line, found, placed)) {
            continue;
        }
        const std::string name =
            (folder / found.str(1)).lexically_normal().lexically_proximate(folder).generic_string();
        const Location at = name.starts_with("../") || std::filesystem::path(name).is_absolute()
                                ? Location()
                                : Location{name, std::stoi(found.str(2)),
                                           found[3].matched ? std::stoi(found.str(3)) : 0};
        if (found.str(4) != "note: ") {
            const Diagnostic error{at, (found.str(4).ends_with(' ') ? "" : found.str(4)) +
                                           found.str(5)};
            errors.size() < mostErrors ? addIfNew(errors, error) : void();
        } else if (!errors.empty() && errors.back().at.line == 0) {
            errors.back().at = at;
        }
    }
    return errors;
}

} // namespace stridescope
