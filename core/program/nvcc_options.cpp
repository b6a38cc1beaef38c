#include "core/program/nvcc_options.h"

#include "core/model/errors.h"
#include "core/model/lists.h"
#include "core/model/strings.h"
#include "core/system/files.h"

#include <charconv>
#include <map>

namespace stridescope {
namespace {

struct NvccOption {
    std::string_view name;
    std::string_view longName;
    bool takesValue = false;
};

constexpr auto nvccOptions = std::to_array<NvccOption>(
    {{"o", "output-file", true},
     {"I", "include-path", true},
     {"D", "define-macro", true},
     {"U", "undefine-macro", true},
     {"include", "pre-include", true},
     {"isystem", "system-include", true},
     {"idirafter", "idirafter", true},
     {"l", "library", true},
     {"L", "library-path", true},
     {"O", "optimize", true},
     {"std", "std", true},
     {"x", "x", true},
     {"rdc", "relocatable-device-code", true},
     {"optf", "options-file", true},
     {"Xcompiler", "compiler-options", true},
     {"Xlinker", "linker-options", true},
     {"MF", "dependency-output", true},
     {"MT", "dependency-target-name", true},
     {"MD", "generate-dependencies-with-compile"},
     {"MMD", "generate-nonsystem-dependencies-with-compile"},
     {"MP", "generate-dependency-targets"},
     {"M", "generate-dependencies"},
     {"MM", "generate-nonsystem-dependencies"},
     {"E", "preprocess"},
     {"c", "compile"},
     {"dc", "device-c"},
     {"dw", "device-w"},
     {"dlink", "device-link"},
     {"lib", "lib"},
     {"ptx", "ptx"},
     {"shared", "shared"},
     {"run", "run"},
     {"V", "version"},
     {"v", "verbose"},
     {"home", "home"},
     {"cubin", "cubin"},
     {"fatbin", "fatbin"},
     // The rest choose a GPU, tune NVIDIA's compiler or ask for its reports, so they mean nothing
     // here.
     {"arch", "gpu-architecture", true},
     {"code", "gpu-code", true},
     {"gencode", "generate-code", true},
     {"ccbin", "compiler-bindir", true},
     {"Xptxas", "ptxas-options", true},
     {"Xcudafe", "cudafe-options", true},
     {"Xnvlink", "nvlink-options", true},
     {"Xfatbin", "fatbin-options", true},
     {"Xcicc", "cicc-options", true},
     {"maxrregcount", "maxrregcount", true},
     {"m", "machine", true},
     {"cudart", "cudart", true},
     {"cudadevrt", "cudadevrt", true},
     {"default-stream", "default-stream", true},
     {"t", "threads", true},
     {"ftz", "ftz", true},
     {"fmad", "fmad", true},
     {"prec-div", "prec-div", true},
     {"prec-sqrt", "prec-sqrt", true},
     {"keep-dir", "keep-dir", true},
     {"Werror", "Werror", true},
     {"diag-suppress", "diag-suppress", true},
     {"dopt", "dopt", true},
     {"g", "debug"},
     {"G", "device-debug"},
     {"pg", "profile"},
     {"link", "link"},
     {"lineinfo", "generate-line-info"},
     {"w", "disable-warnings"},
     {"keep", "keep"},
     {"save-temps", "save-temps"},
     {"use_fast_math", "use_fast_math"},
     {"res-usage", "resource-usage"},
     {"src-in-ptx", "source-in-ptx"},
     {"extended-lambda", "extended-lambda"},
     {"expt-extended-lambda", "expt-extended-lambda"},
     {"expt-relaxed-constexpr", "expt-relaxed-constexpr"},
     {"restrict", "restrict"},
     {"dlto", "dlink-time-opt"},
     {"Wno-deprecated-gpu-targets", "Wno-deprecated-gpu-targets"},
     {"Wreorder", "Wreorder"},
     {"Wno-deprecated-declarations", "Wno-deprecated-declarations"},
     {"allow-unsupported-compiler", "allow-unsupported-compiler"},
     {"extra-device-vectorization", "extra-device-vectorization"},
     {"forward-unknown-to-host-compiler", "forward-unknown-to-host-compiler"},
     {"forward-unknown-to-host-linker", "forward-unknown-to-host-linker"}});

/// At these characters, and without the quotes that keep some together.
std::vector<std::string> wordsIn(std::string_view text, std::string_view separators) {
    std::vector<std::string> words{""};
    bool isQuoted = false;
    for (const char letter : text) {
        if (letter == '"') {
            isQuoted = !isQuoted;
        } else if (!isQuoted && separators.find(letter) != std::string_view::npos) {
            words.emplace_back();
        } else {
            words.back() += letter;
        }
    }
    std::erase(words, "");
    return words;
}

/// Null if it is none of nvcc's. A value that is part of the word goes into `value`.
const NvccOption* optionIn(std::string_view word, std::optional<std::string>& value) {
    const std::string_view body = word.substr(word.starts_with("--") ? 2 : 1);
    const std::string_view name = body.substr(0, body.find('='));
    const auto* found = std::ranges::find_if(nvccOptions, [&](const NvccOption& each) {
        return each.name == name || each.longName == name;
    });
    if (found != nvccOptions.end()) {
        value =
            name == body ? std::nullopt : std::optional(std::string(body.substr(name.size() + 1)));
        return found;
    }
    if (word.starts_with("--") ||
        std::string_view("IDUlLOo").find(body.front()) == std::string_view::npos) {
        return nullptr;
    }
    value = body.substr(1);
    return std::ranges::find(nvccOptions, body.substr(0, 1), &NvccOption::name);
}

void takeForHost(NvccOptions& options, const std::string& word) {
    const auto beginsWith = [&](std::initializer_list<const char*> starts) {
        return std::ranges::any_of(starts,
                                   [&](const char* start) { return word.starts_with(start); });
    };
    if (beginsWith({"-D", "-I", "-U"})) {
        options.forBoth.push_back(word);
    } else if (beginsWith({"-l"})) {
        options.inputs.push_back(word);
    } else if (beginsWith({"-L", "-Wl,", "-shared", "-rdynamic"})) {
        options.forLinker.push_back(word);
    } else if (beginsWith({"-O", "-fopenmp", "-pthread", "-march=", "-mavx", "-msse", "-mfma",
                           "-ffast-math"})) {
        // Others are for g++, and Clang may not know them.
        options.forHost.push_back(word);
    }
}

void takeOption(NvccOptions& options, const std::string& name, const std::string& value) {
    using enum NvccOptions::Goal;
    const std::map<std::string, NvccOptions::Goal> goals{
        {"c", Objects},       {"dc", Objects}, {"dw", Objects},     {"dlink", DeviceLink},
        {"lib", Archive},     {"ptx", Ptx},    {"E", Preprocessed}, {"M", Preprocessed},
        {"MM", Preprocessed}, {"V", Version},  {"home", Home}};
    options.goal = goals.contains(name) ? goals.at(name) : options.goal;
    options.isRelocatable = name == "rdc" ? value == "true" : options.isRelocatable || name == "dc";
    options.isVerbose = options.isVerbose || name == "v";
    options.runs = options.runs || name == "run";
    if (name == "o" || name == "x") {
        (name == "o" ? options.output : options.language) = value;
    } else if (name == "std") {
        options.standard = value.ends_with("20") ? 20 : options.standard;
    } else if (isAmong(name, std::array{"D", "U", "O", "shared"})) {
        takeForHost(options, "-" + name + value);
    } else if (isAmong(name, std::array{"I", "l", "L"})) {
        for (const std::string& each : wordsIn(value, ",")) {
            takeForHost(options, std::string("-").append(name).append(each));
        }
    } else if (isAmong(name, std::array{"include", "isystem", "idirafter"})) {
        options.forBoth.insert(options.forBoth.end(), {"-" + name, value});
    } else if (name.starts_with('M')) {
        options.forDependencies.push_back("-" + name + value);
    } else if (name == "Xcompiler" || name == "Xlinker") {
        for (const std::string& each :
             wordsIn(replaced(value, "\"", ""), value.starts_with("-Wl") ? " " : ", ")) {
            takeForHost(options, name == "Xlinker" ? "-Wl," + each : replaced(each, "\\,", ","));
        }
    } else if (name == "cubin" || name == "fatbin") {
        throw InputError("The simulator runs PTX, so it makes no machine code for a GPU, as -" +
                         name + " asks.");
    }
}

} // namespace

NvccOptions::NvccOptions(std::vector<std::string> words) {
    constexpr std::size_t mostWords = 100'000;
    for (std::size_t i = 0; i < words.size() && words.size() < mostWords; ++i) {
        const std::string word = words[i];
        if (word.size() < 2 || !word.starts_with('-') || word == "--") {
            word.empty() ? void() : inputs.push_back(word);
            continue;
        }
        std::optional<std::string> value;
        const NvccOption* option = optionIn(word, value);
        if (!option && word.starts_with("--")) {
            throw InputError("The option " + inQuotes(word) +
                             " is not one that this stand-in for nvcc knows.");
        }
        if (option && option->takesValue && !value && option->name != "Werror") {
            value = ++i < words.size() ? words[i]
                                       : throw InputError(inQuotes(word) + " needs a value.");
        } else if (option && option->name == "Werror" && !value && i + 1 < words.size() &&
                   words[i + 1].find_first_of("./") == std::string::npos &&
                   !words[i + 1].starts_with('-')) {
            ++i;
        }
        if (option && option->name == "optf") {
            const std::vector<std::string> more = wordsIn(readFile(*value), " \t\r\n");
            words.insert(words.begin() + static_cast<std::ptrdiff_t>(i) + 1, more.begin(),
                         more.end());
        }
        option ? takeOption(*this, std::string(option->name), value.value_or(""))
               : takeForHost(*this, word);
    }
}

} // namespace stridescope
