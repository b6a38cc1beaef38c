#include "core/program/nvcc_driver.h"

#include "core/compile/clang.h"
#include "core/compile/nvcc_dialect.h"
#include "core/compile/wide_longs.h"
#include "core/language/plain_code.h"
#include "core/model/program.h"
#include "core/model/strings.h"
#include "core/program/build_log.h"
#include "core/program/nvcc_options.h"
#include "core/program/project_files.h"
#include "core/program/toolkit.h"
#include "core/program/wide_sources.h"
#include "core/system/files.h"
#include "core/system/resources.h"
#include "core/system/system.h"

#include <fmt/format.h>

#include <future>
#include <regex>
#include <semaphore>

namespace stridescope {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

Words operator+(Words first, const Words& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Words wordsOf(const std::string& text) {
    return listOf(split(text, ' '), [](std::string_view word) { return std::string(word); });
}

fs::path neededClang() {
    const fs::path clang = findClang();
    return clang.empty() ? throw NoCompiler(noCompilerText()) : clang;
}

/// Clang's code for OpenMP needs Clang's library, which also serves that of g++.
Words openMpAmong(const Words& words) {
    const bool isUsed = std::ranges::any_of(words, [](const std::string& word) {
        return word.starts_with("-fopenmp") || word.ends_with("gomp") ||
               word.ends_with("libgomp.so");
    });
    if (system::isWindows) {
        return Words(isUsed ? 1 : 0, "-lomp");
    }
    const fs::path folder = isUsed ? findClang().parent_path().parent_path() / "lib" : "";
    return isUsed && fs::exists(folder / "libomp.so")
               ? Words{"-Wl,--no-as-needed," + (folder / "libomp.so").string() + ",-rpath," +
                       folder.string()}
               : Words();
}

int shared(const Words& words, system::Process::Surroundings surroundings = {}) {
    surroundings.sharesStreams = true;
    const system::Process::Exit exit = runToEnd(words, surroundings);
    return exit.crash.empty() ? exit.code : 1;
}

/// On Windows, Clang's configuration links every program with our library.
Words onLinux(const Words& words) {
    return system::isWindows ? Words() : words;
}

/// A compiler's own words.
struct CompileFailure {
    std::string log;
};

class NvccRun {
public:
    explicit NvccRun(NvccOptions options) : m_options(std::move(options)) {}

    int run() {
        using enum NvccOptions::Goal;
        if (m_options.isVerbose) {
            describe();
        }
        if (m_options.goal == DeviceLink) {
            // The runtime library links a program's kernels when it starts.
            return shared(
                {m_clang, "-c", m_folder.write("empty.c", ""), "-o", outputOr("a_dlink.o")});
        }
        if (m_options.inputs.empty()) {
            throw InputError("There is no file to compile.");
        }
        m_options.forBoth =
            m_options.forBoth + optionsForWideLongs(m_options.forBoth + m_options.inputs, m_folder);
        Words inputs = m_options.inputs;
        std::vector<std::future<void>> underWay;
        for (std::string& input : inputs) {
            if (!input.starts_with('-') && !fs::exists(input)) {
                throw InputError("There is no file " + inQuotes(input) + ".");
            }
            if (!languageOfFile(input).empty()) {
                const std::string own = fs::path(input)
                                            .filename()
                                            .replace_extension(m_options.goal == Ptx ? "ptx" : "o")
                                            .string();
                const std::string name = fmt::format("{}-{}", underWay.size(), own);
                const std::string target = m_options.goal == Preprocessed ? outputOr("-")
                                           : m_options.goal == Objects || m_options.goal == Ptx
                                               ? outputOr(own)
                                               : m_folder.pathOf(name);
                underWay.push_back(std::async(std::launch::async, &NvccRun::compile, this,
                                              std::exchange(input, target), target,
                                              std::to_string(underWay.size())));
            }
        }
        std::string log;
        for (std::future<void>& each : underWay) {
            try {
                each.get();
            } catch (const CompileFailure& failure) {
                log += failure.log;
            }
        }
        std::fputs(withRefusals(log).c_str(), stderr);
        return log.empty() ? finish(inputs) : 1;
    }

private:
    std::string outputOr(const std::string& usual) const {
        return m_options.output.empty() ? usual : m_options.output;
    }

    /// CMake learns of a toolkit from these lines.
    void describe() const {
        fmt::print(stderr,
                   "#$ TOP={0}\n#$ PATH={0}/bin\n#$ INCLUDES=\"-I{0}/include\"\n#$ LIBRARIES= "
                   "\"-L{0}/lib64\"\n"
                   "#$ cicc -arch compute_90\n"
                   "#$ \"{0}/for-make/g++\" -o a.out \"-L{0}/lib64\" -lcudadevrt -lcudart_static\n",
                   m_toolkit);
    }

    /// As Clang names it. It is empty for what only the linker takes.
    std::string languageOfFile(const fs::path& path) const {
        const std::string ending = lowerCase(path.extension().string());
        if (path.string().starts_with('-') ||
            isAmong(ending, std::array{".o", ".obj", ".a", ".so"}) ||
            (m_options.language.empty() && !isCompiledFile(path))) {
            return {};
        }
        const std::string name = m_options.language.empty() ? ending.substr(1) : m_options.language;
        return name == "cu" ? "cuda" : name == "c" ? "c" : "c++";
    }

    std::string outputOfClang(const Words& words, const std::stop_token& stop = {}) {
        m_cores.acquire();
        const std::shared_ptr<void> turn(nullptr, [this](void*) { m_cores.release(); });
        system::Process::Output all;
        const system::Process::Exit exit = runToEnd(
            Words{m_clang} + words, {},
            [&](system::Process&, const system::Process::Output& more) {
                all.out += more.out;
                all.err += more.err;
            },
            stop);
        return exit.code == 0
                   ? withLineFeeds(all.out)
                   : throw CompileFailure{all.err.empty() ? "Clang ended with " + exit.crash + ".\n"
                                                          : all.err};
    }

    /// nvcc and g++ let much pass that Clang would not.
    Words commonFor(const std::string& source, const std::string& language) const {
        Words words =
            wordsOf("-x " + language +
                    " -w -fno-color-diagnostics -fsigned-char -Wno-c++11-narrowing -Wno-register "
                    "-Wno-dynamic-exception-spec -Wno-reserved-user-defined-literal "
                    "-Wno-non-pod-varargs "
                    "-Wno-implicit-function-declaration -Wno-implicit-int -Wno-int-conversion "
                    "-Wno-incompatible-function-pointer-types -Wno-return-mismatch "
                    "-Wno-enum-constexpr-conversion "
                    "-Wno-missing-template-arg-list-after-template-kw") +
            m_options.forBoth + Words{"-isystem", m_toolkit + "/include", source};
        if (language != "c") {
            words.push_back(fmt::format("-std=gnu++{}", m_options.standard));
        }
        if (language == "cuda") {
            // It makes the names of static kernels, and Clang's driver hands it only to the
            // device's half.
            const std::string unit =
                fmt::format("-cuid={:x}", std::hash<std::string>()(fs::absolute(source).string()));
            // CMake asks this file who the compiler is. Thrust would take the answer too literally.
            words = words +
                    Words(source.ends_with("CMakeCUDACompilerId.cu") ? 1 : 0, "-D__NVCC__") +
                    Words(m_options.isRelocatable ? 1 : 0, "-fgpu-rdc") +
                    wordsOf("-nocudainc -nocudalib --cuda-gpu-arch=sm_90 -Xclang "
                            "-target-sdk-version=12.0 -Xclang "
                            "-fcuda-allow-variadic-functions -DSTRIDESCOPE_PROGRAM "
                            "-DSTRIDESCOPE_STANDARD_HEADERS "
                            "-include cuda_runtime.h") +
                    Words{"--cuda-path=" + m_toolkit + "/none", unit, "-Xclang", unit};
        }
        return words;
    }

    /// A fault must keep its line, and code that g++ leaves alone must not be removed.
    Words forHost(const std::string& target) const {
        const bool namesTarget =
            std::ranges::any_of(m_options.forDependencies,
                                [](const std::string& word) { return word.starts_with("-MT"); });
        const bool namesFile =
            std::ranges::any_of(m_options.forDependencies,
                                [](const std::string& word) { return word.starts_with("-MF"); });
        const bool lists =
            !m_options.forDependencies.empty() && m_options.goal != NvccOptions::Goal::Preprocessed;
        return wordsOf("-O1 -fPIC -fno-semantic-interposition -gline-tables-only -gdwarf-4 "
                       "-fno-optimize-sibling-calls -fno-strict-aliasing -fno-strict-return "
                       "-fno-finite-loops -fno-delete-null-pointer-checks -ffp-contract=off "
                       "-fno-addrsig -fwrapv") +
               m_options.forHost + m_options.forDependencies +
               Words(lists && !namesTarget ? 1 : 0, "-MT" + target) +
               Words(lists && !namesFile ? 1 : 0,
                     "-MF" + fs::path(target).replace_extension("d").string());
    }

    void compile(const std::string& source, const std::string& target, const std::string& tag) {
        const std::string language = languageOfFile(source);
        const Words common = commonFor(source, language);
        if (m_options.goal == NvccOptions::Goal::Preprocessed) {
            std::fputs(outputOfClang(common + forHost(target) +
                                     Words{"--cuda-host-only", "-E", "-o", target})
                           .c_str(),
                       stdout);
        } else if (m_options.goal == NvccOptions::Goal::Ptx) {
            writeFile(target, outputOfClang(common + forDevice(true)));
        } else if (language != "cuda") {
            outputOfClang(common + forHost(target) + Words{"-c", "-o", target});
        } else {
            for (Words remedies;;) {
                try {
                    compileCuda(common + remedies, target, tag);
                    return;
                } catch (const CompileFailure& failure) {
                    if (!addRemedies(remedies, failure.log)) {
                        throw;
                    }
                }
            }
        }
    }

    /// For code that nvcc would have taken. Gives whether any of these options is new.
    bool addRemedies(Words& options, const std::string& log) {
        const std::size_t before = options.size();
        if (mayNeedPlainVectors(log)) {
            addIfNew(options, std::string("-DSTRIDESCOPE_PLAIN_VECTORS"));
        }
        if (log.find("typedef redefinition") != std::string::npos) {
            addIfNew(options, std::string("-DSTRIDESCOPE_NO_STDINT"));
        }
        for (const std::string& file : filesNamedIn(log)) {
            const std::string text = textOfCode(file);
            const std::string own = inClangsSpelling(plainCode(text));
            if (own == text) {
                continue;
            }
            if (const Words more =
                    optionsToReplace(file, system::isWindows ? withWideLongs(own) : own, m_folder);
                !isAmong(more.back(), options)) {
                options = options + more;
            }
        }
        return options.size() > before;
    }

    Words forDevice(bool optimises) const {
        // Both sides must see the same declarations.
        return wordsOf(deviceOptions(optimises) + " --cuda-device-only -o -") +
               Words(isAmong("-fopenmp", m_options.forHost) ? 1 : 0, "-D_OPENMP=201511");
    }

    /// The host's side is compiled at the same time as the device's, around a gap for the PTX.
    void compileCuda(const Words& common, const std::string& target, const std::string& tag) {
        const std::string gap = "stridescope-gap";
        std::future<std::string> host = std::async(std::launch::async, [&] {
            return outputOfClang(common + forHost(target) +
                                 Words{"--cuda-host-only", "-Xclang", "-fcuda-include-gpubinary",
                                       "-Xclang", m_folder.write(tag + ".gap", gap), "-S", "-o",
                                       "-"});
        });
        std::future<std::string> optimised =
            std::async(std::launch::async, [&] { return outputOfClang(common + forDevice(true)); });
        // It only adds checks, so it waits for a core, and a file with no kernel of its own needs
        // none.
        std::string unoptimised;
        std::stop_source unneeded;
        std::future<void> checked = std::async(std::launch::async, [&] {
            try {
                unoptimised = outputOfClang(common + forDevice(false), unneeded.get_token());
            } catch (const CompileFailure&) {
                // Some inline assembly compiles only with optimisation.
            } catch (const Stopped&) {
            }
        });
        const std::string ptx = optimised.get();
        static const std::regex ownKernel(R"(\.entry (?!_ZN\d{1,2}(thrust|cub)))");
        if (ptx.find(".entry _ZN") != std::string::npos &&
            std::ranges::none_of(split(ptx, '\n'), [](std::string_view line) {
                return line.find(".entry ") != std::string_view::npos &&
                       std::regex_search(std::string(line.substr(0, 60)), ownKernel);
            })) {
            unneeded.request_stop();
        }
        std::string assembly = host.get();
        checked.get();
        const std::string texts =
            m_folder.write(tag + ".ptx", fs::current_path().generic_string() + '\0' + ptx + '\0' +
                                             unoptimised + '\0');
        assembly = replaced(assembly, ".ascii\t\"" + gap + "\"", ".incbin \"" + texts + "\"");
        // With -rdc, Clang gives two names an ending of each file's own, for NVIDIA's linker.
        if (const std::size_t at = assembly.find("__cudaRegisterLinkedBinary__nv_");
            at != std::string::npos) {
            const std::size_t start = assembly.find("__nv_", at);
            const std::string ending =
                assembly.substr(start, assembly.find_first_of("@ \t\n", start) - start);
            assembly = replaced(replaced(assembly, "Binary" + ending, "Binary"),
                                ".globl\t__fatbinwrap", "# __fatbinwrap");
        }
        assembly +=
            assembly.find("stridescope_managed") == std::string::npos
                ? ""
                : fmt::format(".section stridescope_managed\n.balign {}\n", managedAlignment);
        outputOfClang({"-c", m_folder.write(tag + ".s", assembly), "-o", target});
    }

    int finish(const Words& inputs) {
        if (m_options.goal == NvccOptions::Goal::Archive) {
            fs::remove(outputOr("a.a"));
            return shared(Words{findTool("ar").string(), "rcs", outputOr("a.a")} + inputs);
        }
        if (m_options.goal != NvccOptions::Goal::Program) {
            return 0;
        }
        try {
            outputOfClang(Words{"--driver-mode=g++", "-w", "-pthread", "-L" + m_toolkit + "/lib64",
                                "-o", outputOr("a.out")} +
                          onLinux({"-Wl,--push-state,--no-as-needed,-lcudart,--pop-state"}) +
                          openMpAmong(m_options.forHost + inputs) + m_options.forLinker + inputs);
        } catch (const CompileFailure& failure) {
            std::fputs(withRefusals(failure.log).c_str(), stderr);
            return 1;
        }
        return m_options.runs ? shared({fs::absolute(outputOr("a.out")).string()}) : 0;
    }

    NvccOptions m_options;
    std::string m_toolkit = toolkitFolder().string();
    std::string m_clang = neededClang().string();
    JobFolder m_folder;
    /// One more, because the three compilations of a file take about as long as each other.
    std::counting_semaphore<> m_cores{system::availableCores() + 1};
};

Words inOurToolkit(const Words& words, bool isForShell = false) {
    const std::string toolkit = toolkitFolder().string();
    return listOf(
        words, [&](const std::string& word) { return withOurToolkit(word, toolkit, isForShell); });
}

/// The system's own compiler of that name, or else Clang. On Windows only ours can link a program.
Words compilerNamed(const std::string& name) {
    const char* folders = system::isWindows ? nullptr : std::getenv("PATH");
    for (const std::string_view folder : split(folders ? folders : "", system::pathSeparator)) {
        std::error_code ignored;
        if (const fs::path path = fs::path(folder) / name;
            !folder.empty() && fs::exists(path, ignored) &&
            !fs::equivalent(path, standIn("bin/nvcc"), ignored)) {
            return {path.string()};
        }
    }
    return {neededClang().string(),
            name.ends_with("++") ? "--driver-mode=g++" : "--driver-mode=gcc"};
}

} // namespace

int standInForNvcc(const Words& words) {
    // Some options are lists, which would cut our folder's path at a blank.
    NvccOptions options(listOf(words,
                               [](const std::string& word) {
                                   return replaced(word, toolkitFolder().string(), usualToolkit);
                               }) +
                        optionsOfBuild());
    for (Words* part : {&options.forBoth, &options.forLinker, &options.inputs}) {
        *part = inOurToolkit(*part);
    }
    if (options.goal == NvccOptions::Goal::Version) {
        // Build systems look for the last two lines.
        fmt::print("This is Stridescope's simulator, which stands in for:\n"
                   "nvcc: NVIDIA (R) Cuda compiler driver\nCuda compilation tools, release 12.0, "
                   "V12.0.0\n");
        return 0;
    }
    if (options.goal == NvccOptions::Goal::Home) {
        fmt::print("{}\n", toolkitFolder().string());
        return 0;
    }
    return NvccRun(std::move(options)).run();
}

int standInForCompiler(const std::string& name, const Words& words) {
    const bool links = std::ranges::none_of(words, [](const std::string& word) {
        return isAmong(word, std::array{"-c", "-E", "-S", "-M", "-MM"});
    });
    const std::string toolkit = toolkitFolder().string();
    const Words own = inOurToolkit(words) + optionsOfBuild();
    const JobFolder copies;
    // Older Makefiles name a library before the files that need it.
    return shared(compilerNamed(name) +
                  (links ? Words{"-L" + toolkit + "/lib64"} + onLinux({"-Wl,--no-as-needed"}) +
                               openMpAmong(words)
                         : Words()) +
                  own + optionsForWideLongs(own, copies) +
                  Words{"-isystem", toolkit + "/include", "-g1", "-fno-optimize-sibling-calls"});
}

int standInForShell(const Words& words) {
    // The bash of Windows would start WSL. BusyBox must not take its own make and ar for ours.
    const bool hasBash = !system::isWindows && !system::findProgram("bash").empty();
    return shared(Words{hasBash ? "bash" : findTool("sh").string()} + inOurToolkit(words, true),
                  {.variables = {{"BB_OVERRIDE_APPLETS", "make ar"}}});
}

int standInForMake(const Words& words) {
    // It cuts the paths of its shell and of itself at a blank. It keeps the shell's bare name only
    // if that is in the folder where it starts. An unusual IFS makes it use the shell for every
    // command.
    // With OS set, a Makefile might choose the commands of cmd.exe.
    return shared(Words{findTool("mingw32-make").string(), "--no-print-directory", "-C",
                        fs::current_path().generic_string()} +
                      words + Words{"SHELL=shell.exe", "MAKE=make", "IFS=:"},
                  {fs::path(standIn("for-make/shell")).parent_path().string(), {{"OS", ""}}});
}

} // namespace stridescope
