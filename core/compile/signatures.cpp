#include "core/compile/signatures.h"

#include "core/model/errors.h"
#include "core/model/strings.h"

#include <fmt/format.h>

namespace stridescope {
namespace {

constexpr std::string_view declarationMark = "// kernel void ";

std::vector<const OutlineItem*> definitionsOf(const std::string& name, const DeviceCode& code) {
    std::vector<const OutlineItem*> found = code.items();
    std::erase_if(found, [&](const OutlineItem* item) {
        return item->name != name || item->body.empty() || !item->isForDevice;
    });
    return found;
}

/// The variables that the kernel uses, and that only the host could give a content.
void addVariables(KernelSignature& signature, const ptx::Module& module,
                  const ptx::Function& kernel, const DeviceCode& code) {
    for (const std::size_t place : module.variablesFrom(kernel)) {
        const ptx::Variable& variable = module.variables[place];
        if (variable.space != ptx::Space::Global && variable.space != ptx::Space::Constant) {
            continue;
        }
        const std::string name = ptx::sourceName(variable.name);
        for (const OutlineItem* item : code.items()) {
            if (item->isForDevice && item->body.empty() && item->has(name) && !item->has("=") &&
                !item->has("{") && item->parameters.empty()) {
                std::vector<std::string> words;
                for (const Token& token : item->tokens) {
                    words.insert(words.end(), scalarNamed(token.text) ? 1 : 0, token.text);
                }
                signature.parameters.push_back(
                    {KernelParameter::Kind::Variable, name,
                     words.empty() ? std::nullopt : scalarNamed(joined(words, " ")), variable.bytes,
                     false, variable.space == ptx::Space::Constant, item->tokens.front().line,
                     variable.space == ptx::Space::Global});
                break;
            }
        }
    }
}

} // namespace

std::string linesThatName(const std::vector<KernelChoice>& kernels, const DeviceCode& code) {
    std::string lines;
    for (std::size_t i = 0; i < kernels.size(); ++i) {
        const std::vector<const OutlineItem*> found = definitionsOf(kernels[i].name, code);
        lines +=
            fmt::format("__device__ auto __stridescope_kernel{0} = &{1}; "
                        "__device__ auto __stridescope_signature{0} = "
                        "__stridescope::signatureOf(decltype(&{1})());\n",
                        i,
                        (found.empty() || !kernels[i].scope.empty() ? kernels[i].scope
                                                                    : "::" + found.front()->scope) +
                            kernels[i].name + spelled(kernels[i].templateArguments));
    }
    return lines;
}

std::string launchErrorText(const KernelChoice& kernel, const std::string& message,
                            const DeviceCode& code) {
    const std::vector<const OutlineItem*> found = definitionsOf(kernel.name, code);
    std::vector<std::string> names;
    for (const OutlineItem* item : code.items()) {
        names.insert(names.end(), item->isKernel ? 1 : 0, item->name);
    }
    if (found.empty() || !found.front()->isKernel) {
        return noKernelText(kernel.name, names);
    }
    if (found.front()->has("template") && kernel.templateArguments.empty()) {
        return fmt::format(
            "{0} is a template. Give its arguments here, as in {0}<float, 32><<<...>>>.",
            kernel.name);
    }
    return found.size() > 1 && kernel.templateArguments.empty()
               ? fmt::format("There are several kernels named {}. Give each its own name.",
                             inQuotes(kernel.name))
               : fmt::format("The kernel {}{} cannot be launched: {}", kernel.name,
                             spelled(kernel.templateArguments), message);
}

KernelSignature signatureIn(const ptx::Module& module, std::size_t place,
                            const KernelChoice& kernel, const DeviceCode& code) {
    const ptx::Variable* pointer = module.variable(fmt::format("__stridescope_kernel{}", place));
    const ptx::Variable* types = module.variable(fmt::format("__stridescope_signature{}", place));
    const ptx::Function* function =
        pointer && !pointer->pointers.empty() &&
                pointer->pointers[0].second.is(ptx::Operand::Kind::Function)
            ? &module.functions[pointer->pointers[0].second.value]
            : nullptr;
    if (!function || !function->isKernel || !types) {
        throw SourceError(kernel.line, launchErrorText(kernel, "it has no body", code));
    }
    // As runtime/include/stridescope_signature.h has it.
    struct Described {
        std::int64_t kind, scalarKind, scalarBytes, elementBytes, isVector, isConst;
    };
    std::vector<Described> described(function->parameters.size());
    std::copy_n(types->initial.begin(),
                std::min(types->initial.size(), described.size() * sizeof(Described)),
                reinterpret_cast<std::byte*>(described.data()));
    KernelSignature signature{function->name, kernel.line};
    std::vector<TokenSpan> declared(described.size());
    for (const OutlineItem* item : definitionsOf(kernel.name, code)) {
        if (std::vector<TokenSpan> own = splitAtCommas(item->parameters);
            own.size() == described.size()) {
            declared = std::move(own);
            signature.line = item->tokens.front().line;
        }
    }
    for (std::size_t i = 0; i < described.size(); ++i) {
        const Described& own = described[i];
        const bool isScalar = own.scalarKind >= 0 && own.scalarKind <= 2 &&
                              isPow2(own.scalarBytes) && own.scalarBytes <= 8 &&
                              (own.scalarKind < 2 || own.scalarBytes >= 4);
        using enum KernelParameter::Kind;
        signature.parameters.push_back(
            {own.kind == 1               ? Buffer
             : own.kind == 0 && isScalar ? Number
                                         : Other,
             declared[i].empty() ? fmt::format("argument{}", i + 1) : nameDeclaredBy(declared[i]),
             isScalar
                 ? std::optional(Scalar{static_cast<Scalar::Kind>(own.scalarKind), own.scalarBytes})
                 : std::nullopt,
             own.elementBytes, own.isVector != 0, own.isConst != 0, signature.line});
    }
    addVariables(signature, module, *function, code);
    return signature;
}

std::string linesThatDeclare(std::string_view llvmCode) {
    const auto between = [](std::string_view text, std::string_view start, const char* ends) {
        text.remove_prefix(std::min(text.find(start), text.size() - start.size()) + start.size());
        return text.substr(0, text.find_first_of(ends));
    };
    std::string lines;
    for (const std::string_view line : split(llvmCode, '\n')) {
        if (!line.starts_with("define") ||
            line.find("!kernel_arg_name") == std::string_view::npos ||
            line.find("@__clang_ocl_kern_imp_") != std::string_view::npos) {
            continue;
        }
        // Each fact of the parameters is a list on a line of its own, as in !7 = !{!"a", !"b"}.
        const auto facts = [&](const std::string& kind) {
            const std::string_view number = between(line, "!kernel_arg_" + kind + " ", " ");
            return split(between(llvmCode, fmt::format("\n{} = !{{", number), "}"), ',');
        };
        const auto spaces = facts("addr_space");
        const auto qualifiers = facts("type_qual");
        const auto types = facts("base_type");
        const auto names = facts("name");
        std::vector<std::string> declarations;
        for (std::size_t i = 0; i < names.size() && !names[i].empty(); ++i) {
            const std::string_view type = between(types.at(i), "\"", "\"");
            const std::size_t vector = type.find(" __attribute__((ext_vector_type(");
            declarations.push_back(fmt::format(
                "{} {} {}{} {}",
                std::array{"", "global", "constant", "local"}.at(spaces.at(i).back() & 3),
                between(qualifiers.at(i), "\"", "\""), type.substr(0, vector),
                vector == std::string_view::npos ? "" : between(type, "type(", ")"),
                between(names[i], "\"", "\"")));
        }
        lines += fmt::format("{}{}({})\n", declarationMark, between(line, "@", "("),
                             joined(declarations, ", "));
    }
    return lines;
}

std::vector<KernelSignature> kernelsDeclaredIn(std::string_view ptx) {
    std::vector<KernelSignature> kernels;
    for (const std::string_view line : split(ptx, '\n')) {
        if (line.starts_with(declarationMark)) {
            const Tokens tokens = tokenize(line.substr(declarationMark.size()));
            Cursor cursor(tokens);
            const std::string name = cursor.next().text;
            kernels.push_back(
                {name, 0, listOf(splitAtCommas(cursor.bracketed()), openClParameter)});
        }
    }
    return kernels;
}

} // namespace stridescope
