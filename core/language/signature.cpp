#include "core/language/signature.h"

#include "core/language/formula.h"
#include "core/language/outline.h"
#include "core/model/strings.h"

#include <fmt/format.h>

namespace stridescope {

std::string definitionsOf(const Macros& macros) {
    std::string lines;
    for (const auto& [name, value] : macros) {
        lines += fmt::format("#define {} {}\n", name, value);
    }
    return lines;
}

KernelParameter openClParameter(TokenSpan declaration) {
    using enum KernelParameter::Kind;
    KernelParameter parameter;
    std::vector<std::string> words;
    bool isPointer = false;
    for (Cursor cursor(declaration); !cursor.atEnd();) {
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

const KernelSignature& openClKernel(const std::vector<KernelSignature>& all,
                                    const KernelChoice& choice) {
    const auto found = std::ranges::find(all, choice.name, &KernelSignature::name);
    if (found == all.end() || !choice.templateArguments.empty()) {
        throw SourceError(choice.line,
                          found == all.end()
                              ? noKernelText(choice.name, listOf(all, &KernelSignature::name))
                              : "OpenCL C has no templates.");
    }
    return *found;
}

std::string noKernelText(const std::string& name, const std::vector<std::string>& names) {
    return fmt::format("There is no kernel named {}. The file has {}.", inQuotes(name),
                       names.empty() ? "no kernel" : joined(names, ", "));
}

} // namespace stridescope
