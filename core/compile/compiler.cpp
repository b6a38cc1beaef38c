#include "core/compile/compiler.h"

#include "core/compile/clang.h"
#include "core/compile/opencl_library.h"
#include "core/compile/signatures.h"
#include "core/language/plain_code.h"
#include "core/model/errors.h"
#include "core/ptx/reader.h"
#include "core/text/diagnostic_text.h"

#include <fmt/format.h>

#include <list>
#include <mutex>
#include <ranges>
#include <utility>

namespace stridescope {
namespace {

std::string definitionsOf(const Macros& macros) {
    std::string lines;
    for (const auto& [name, value] : macros) {
        lines += fmt::format("#define {} {}\n", name, value);
    }
    return lines;
}

ptx::Module moduleOf(const ClangJob& job, const ClangResult& result) {
    try {
        return ptx::read(result.ptx, [&](const std::string& path) {
            return nameInJob(job, result.folder, path);
        });
    } catch (const InputError& error) {
        throw BuildFailure(std::string("The kernel cannot be read. Check its inline assembly. ") +
                               error.what(),
                           {});
    }
}

[[noreturn]] void fail(const Source& source, std::vector<Diagnostic> errors) {
    constexpr std::size_t mostShown = 20;
    errors.resize(std::min(errors.size(), mostShown));
    std::string text = "The kernel does not compile:";
    for (Diagnostic& error : errors) {
        const auto file = std::ranges::find(source.files(), error.at.file, &Source::File::name);
        error.message +=
            file == source.files().end() ? "" : oddCharacterHint(file->text, error.at.line);
        text += "\n" + diagnosticText(error, source.name());
    }
    throw BuildFailure(text, std::move(errors));
}

/// Clang 21 puts an OpenCL kernel's body into a second kernel, and the first then does nothing.
void dropWrappers(ptx::Module& module) {
    for (ptx::Function& wrapper : module.functions) {
        const auto inner = std::ranges::find(
            module.functions, "__clang_ocl_kern_imp_" + wrapper.name, &ptx::Function::name);
        if (inner != module.functions.end() && inner->isKernel) {
            std::swap(wrapper.name, inner->name);
            wrapper.isKernel = false;
        }
    }
}

Compiled compiledOpenCl(const Build& build, const std::stop_token& stop) {
    ClangJob job{Language::OpenCl, DeviceCode(build.source, build.macros).files(false)};
    job.optimises = build.optimises;
    std::string all = build.prelude;
    for (std::size_t place = job.files.size(); place-- > 0;) {
        all += job.files[place].text + "\n";
    }
    std::set<std::string> names;
    for (const Token& token : tokenize(all)) {
        names.insert(token.text);
    }
    Compiled compiled;
    // A name that a macro has put together shows only as a function that is missing.
    for (std::size_t known = 0; std::exchange(known, names.size()) < names.size();) {
        job.prelude = openClLibrary(names) + definitionsOf(build.macros) + build.prelude;
        const ClangResult result = runClang(job, stop);
        if (result.ptx.empty()) {
            fail(build.source, result.errors);
        }
        compiled.module = moduleOf(job, result);
        dropWrappers(compiled.module);
        for (const ptx::Function& function : compiled.module.functions) {
            if (function.body.empty()) {
                names.insert(ptx::sourceName(function.name));
            }
        }
    }
    if (!build.kernels.empty()) {
        compiled.kernels = programOf(all, Language::OpenCl, build.macros, build.kernels).kernels;
    }
    return compiled;
}

std::string withoutHeader(const std::string& text) {
    std::string code = plainCode(text);
    const Tokens tokens = tokenize(code);
    for (const Token& token : tokens | std::views::reverse) {
        if (token.kind == Token::Kind::Header &&
            code.compare(token.offset + 3, token.text.size(), token.text) == 0) {
            code.erase(token.offset + 3, token.text.size());
        }
    }
    return code;
}

bool mayNeedPlainVectors(const Diagnostic& error) {
    return std::ranges::any_of(
        std::array{"designat", "non-aggregate", "deleted", "trivial", "excess elements"},
        [&](const char* word) { return error.message.find(word) != std::string::npos; });
}

Compiled compiledCuda(const Build& build, const std::stop_token& stop) {
    constexpr int mostRounds = 6;
    DeviceCode code(build.source, build.macros);
    ClangJob job{.prelude = definitionsOf(build.macros) + build.prelude,
                 .optimises = build.optimises};
    const int lastLine =
        static_cast<int>(std::ranges::count(code.files(false).front().text, '\n')) + 2;
    std::vector<Diagnostic> errors;
    for (int round = 0;; ++round) {
        job.files = code.files(job.hasStandardHeaders);
        job.files.front().text += "\n\n" + linesThatName(build.kernels, code);
        const ClangResult result = runClang(job, stop);
        if (!result.ptx.empty()) {
            Compiled compiled{moduleOf(job, result)};
            for (const KernelChoice& kernel : build.kernels) {
                compiled.kernels.push_back(
                    signatureIn(compiled.module, compiled.kernels.size(), kernel, code));
            }
            return compiled;
        }
        // An error that leaving something out has caused would hide the true one.
        errors = round == 0 ? result.errors : errors;
        if (round < mostRounds && code.leaveOut(result.errors, build.kernels)) {
            continue;
        }
        const bool needsPlainVectors =
            !job.hasPlainVectors && std::ranges::any_of(result.errors, mayNeedPlainVectors);
        if (!needsPlainVectors && (job.hasStandardHeaders || !code.includesStandardHeaders())) {
            break;
        }
        (needsPlainVectors ? job.hasPlainVectors : job.hasStandardHeaders) = true;
        code.takeAllBack();
        round = -1;
    }
    const auto kernelOf = [&](const Diagnostic& error) {
        const auto place = static_cast<std::size_t>(error.at.line - lastLine - 1);
        return error.at.file == build.source.name() && place < build.kernels.size()
                   ? &build.kernels[place]
                   : nullptr;
    };
    if (const KernelChoice* kernel = kernelOf(errors.front())) {
        throw SourceError(kernel->line, launchErrorText(*kernel, errors.front().message, code));
    }
    std::erase_if(errors, kernelOf);
    std::ranges::copy(code.missingFiles(), std::back_inserter(errors));
    fail(build.source, errors);
}

} // namespace

std::shared_ptr<const Compiled> compile(const Build& build, const std::stop_token& stop) {
    constexpr std::size_t mostKept = 48;
    static std::mutex guard;
    static std::list<std::pair<std::string, std::shared_ptr<const Compiled>>> kept;
    std::string key =
        fmt::format("{}{}{}", build.optimises, definitionsOf(build.macros), build.prelude);
    for (const KernelChoice& kernel : build.kernels) {
        key +=
            fmt::format("\n{}{}{}", kernel.scope, kernel.name, spelled(kernel.templateArguments));
    }
    for (const Source::File& file : build.source.files()) {
        // The compiler never sees a header, so typing in one need not start it.
        const std::string code = withoutHeader(file.text);
        key += fmt::format("\n{} {}\n{}", file.name, code.size(), code);
    }
    std::unique_lock lock(guard);
    if (const auto found = std::ranges::find(kept, key, &decltype(kept)::value_type::first);
        found != kept.end()) {
        kept.splice(kept.begin(), kept, found);
        return found->second;
    }
    lock.unlock();
    auto compiled = std::make_shared<const Compiled>(build.source.language() == Language::Cuda
                                                         ? compiledCuda(build, stop)
                                                         : compiledOpenCl(build, stop));
    lock.lock();
    kept.emplace_front(std::move(key), compiled);
    kept.resize(std::min(kept.size(), mostKept));
    return compiled;
}

HeaderProposal proposeHeader(const Source& source, const std::string& kernel) {
    return proposeHeader(source, kernel, [&](const KernelChoice& choice) {
        // Such a file can still be timed.
        if (source.language() == Language::OpenCl || findClang().empty()) {
            return programOf(source.text(), source.language(), {}, {choice}).kernels.front();
        }
        try {
            const std::shared_ptr<const Compiled> compiled = compile({source, {}, {choice}});
            const ptx::Module& module = compiled->module;
            KernelSignature signature = compiled->kernels.front();
            for (const std::size_t place : module.variablesFrom(*module.function(signature.name))) {
                if (const ptx::Variable& variable = module.variables[place];
                    variable.space == ptx::Space::Shared && variable.isExternal) {
                    signature.parameters.push_back(
                        {.kind = KernelParameter::Kind::Local, .elementBytes = variable.alignment});
                }
            }
            return signature;
        } catch (const BuildFailure& failure) {
            const Diagnostic error = failure.errors.empty() ? Diagnostic{.message = failure.what()}
                                                            : failure.errors.front();
            throw error.at.file == source.name()
                ? SourceError(error.at.line, error.message)
                : SourceError(0, diagnosticText(error, source.name()));
        } catch (const DeviceError& error) {
            throw SourceError(0, error.what());
        }
    });
}

} // namespace stridescope
