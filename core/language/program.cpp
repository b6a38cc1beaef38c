#include "core/language/program.h"

#include "core/language/formula.h"
#include "core/language/plain_code.h"
#include "core/language/translator.h"
#include "core/model/strings.h"
#include "kernels/embedded.h"

#include <fmt/format.h>

namespace stridescope {
namespace {

const Declaration& kernelFor(const Declarations& declarations, const KernelChoice& choice) {
    std::vector<const Declaration*> found = declarations.named(choice.name);
    std::erase_if(found, [](const Declaration* each) { return !each->isKernel(); });
    if (found.size() > 1) {
        throw SourceError(found[1]->line,
                          fmt::format("There are several kernels named {}. Give each its own name.",
                                      inQuotes(choice.name)));
    }
    if (found.empty()) {
        std::vector<std::string> names;
        for (const Declaration* kernel : declarations.kernels()) {
            names.push_back(kernel->name);
        }
        throw SourceError(choice.line,
                          fmt::format("There is no kernel named {}. The file has {}.",
                                      inQuotes(choice.name),
                                      names.empty() ? "no kernel" : joined(names, ", ")));
    }
    return *found.front();
}

/// The driver checks the rest, so this reads only as much as the arguments must be held against.
KernelParameter openClParameter(TokenSpan tokens) {
    using enum KernelParameter::Kind;
    KernelParameter parameter{.line = tokens.front().line};
    std::vector<std::string> words;
    bool isPointer = false;
    for (Cursor cursor(tokens); !cursor.atEnd();) {
        const Token& token = cursor.peek();
        if (token.isOneOf({"(", "["})) {
            cursor.bracketed();
            continue;
        }
        cursor.next();
        isPointer = isPointer || token.is("*");
        const std::string_view word =
            std::string_view(token.text).substr(token.text.starts_with("__") ? 2 : 0);
        if (word == "global" || word == "constant" || word == "local") {
            parameter.kind = word == "local" ? Local : Buffer;
        } else if (token.isWord() && !isAttribute(token) &&
                   !token.isOneOf({"const", "volatile", "restrict", "__restrict", "__restrict__",
                                   "private", "__private"})) {
            words.push_back(token.text);
        }
        parameter.isConst =
            parameter.isConst || word == "constant" || (word == "const" && !isPointer);
    }
    if (!words.empty()) {
        parameter.name = words.back();
        words.pop_back();
    }
    const std::string type = joined(words, " ");
    const std::size_t digits = type.find_last_not_of("0123456789") + 1;
    const std::int64_t width = static_cast<std::int64_t>(
        integerLiteral(type.substr(digits)).value_or(IntegerLiteral{1}).value % 17);
    parameter.isVector = width > 1;
    parameter.scalar = scalarNamed(type.substr(0, digits));
    parameter.elementBytes =
        parameter.scalar ? parameter.scalar->bytes * (width == 3 ? 4 : width) : 0;
    if (parameter.kind == Other && parameter.scalar && !parameter.isVector) {
        parameter.kind = Number;
    }
    return parameter;
}

/// Replaces the names of `typedef float real;` and the like by what they stand for.
Tokens withoutTypedefs(TokenSpan tokens, const Declarations& declarations) {
    Tokens plain;
    for (const Token& token : tokens) {
        const std::vector<const Declaration*> found = declarations.named(token.text);
        const TokenSpan definition = found.size() == 1 ? found.front()->tokens : TokenSpan{};
        if (definition.size() > 3 && definition.size() < 8 && definition.front().is("typedef")) {
            plain.insert(plain.end(), definition.begin() + 1, definition.end() - 2);
        } else {
            plain.push_back(token);
        }
    }
    return plain;
}

ProgramText openClText(std::string_view source, const Macros& macros,
                       const std::set<int>& overruled) {
    // Whether a file exists is not the kernel's business either.
    ProgramText program{"#undef __has_include\n#undef __has_include_next\n#undef __has_embed\n",
                        {0, 0, 0}};
    for (const auto& [name, value] : macros) {
        program.text += fmt::format("#define {} {}\n", name, value);
        program.sourceLines.push_back(0);
    }
    const std::string plain = plainCode(source);
    int number = 0;
    for (const std::string_view line : split(plain, '\n')) {
        program.sourceLines.push_back(++number);
        program.text.append(overruled.contains(number) ? "" : line).append("\n");
    }
    return program;
}

} // namespace

KernelProgram programOf(std::string_view source, Language language, const Macros& macros,
                        const std::vector<KernelChoice>& choices, WarpStyle warps) {
    Preprocessor preprocessor(source, language, macros);
    const Declarations declarations(preprocessor.tokens());
    KernelProgram program;
    if (language == Language::OpenCl) {
        for (const KernelChoice& choice : choices) {
            const Declaration& kernel = kernelFor(declarations, choice);
            if (!choice.templateArguments.empty()) {
                throw SourceError(choice.line, "OpenCL C has no templates.");
            }
            KernelSignature& signature =
                program.kernels.emplace_back(KernelSignature{kernel.name, kernel.line});
            for (const TokenSpan tokens : splitAtCommas(kernel.parameters)) {
                if (tokens.size() > 1) {
                    signature.parameters.push_back(
                        openClParameter(withoutTypedefs(tokens, declarations)));
                }
            }
        }
        program.source = openClText(source, macros, preprocessor.overruledLines());
        return program;
    }
    Translator translator(declarations, warps);
    for (const KernelChoice& choice : choices) {
        program.kernels.push_back(
            translator.addKernel(kernelFor(declarations, choice),
                                 preprocessor.expanded(choice.templateArguments), choice.line));
    }
    program.source = translator.finish(
        fmt::format("#define SS_NVIDIA {:d}\n{}", warps == WarpStyle::Nvidia, kernelFile("cuda")));
    return program;
}

} // namespace stridescope
