#include "core/compile/device_code.h"

#include "core/compile/nvcc_dialect.h"
#include "core/language/plain_code.h"
#include "core/model/strings.h"
#include "runtime/embedded.h"

#include <filesystem>
#include <utility>

namespace stridescope {
namespace {

bool isStandardHeader(const Directive& directive) {
    constexpr std::string_view ofC =
        " assert.h bits/stdc++.h complex.h ctype.h errno.h float.h inttypes.h limits.h math.h "
        "stdarg.h "
        "stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h time.h ";
    const std::string name = directive.includedName();
    // Those of C++ have no ending.
    return !name.empty() &&
           ((directive.tokens[2].is("<") && name.find_first_of("./\\") == std::string::npos) ||
            ofC.find(" " + name + " ") != std::string_view::npos);
}

bool isHostFunction(const OutlineItem& item) {
    return !item.body.empty() && !item.isForDevice && !item.has("constexpr");
}

} // namespace

DeviceCode::Part::Part(const Source::File& file) : name(file.name), outline(plainCode(file.text)) {}

DeviceCode::DeviceCode(const Source& source, const Macros& macros)
    : m_language(source.language()), m_macros(macros.keys()),
      m_parts(source.files().begin(), source.files().end()) {
    std::set<std::string> deviceWords{"__global__", "__device__", "__constant__", "__shared__",
                                      "__managed__"};
    for (std::size_t known = 0; std::exchange(known, deviceWords.size()) < deviceWords.size();) {
        for (const Part& part : m_parts) {
            for (const Directive& directive : part.outline.directives()) {
                if (directive.is("define") &&
                    std::ranges::any_of(directive.tokens, [&](const Token& token) {
                        return deviceWords.contains(token.text);
                    })) {
                    deviceWords.insert(directive.tokens[2].text);
                }
            }
        }
    }
    for (Part& part : m_parts) {
        part.items = m_language == Language::Cuda ? itemsOf(part.outline.code(), deviceWords)
                                                  : std::vector<OutlineItem>();
    }
}

bool DeviceCode::isOwn(const Part& part, const std::string& included) const {
    namespace fs = std::filesystem;
    return (included.ends_with(".h") &&
            !embeddedHeader("include/" + included.substr(0, included.size() - 2)).empty()) ||
           std::ranges::any_of(m_parts, [&](const Part& other) {
               return other.name == fs::path(included).lexically_normal() ||
                      other.name ==
                          (fs::path(part.name).parent_path() / included).lexically_normal();
           });
}

std::vector<Source::File> DeviceCode::files(bool hasStandardHeaders) const {
    std::vector<Source::File> files;
    for (const Part& part : m_parts) {
        std::string text = part.outline.text();
        for (const Directive& directive : part.outline.directives()) {
            const std::string included =
                m_language == Language::Cuda ? directive.includedName() : "";
            if (isOverruled(directive, m_macros) ||
                (!included.empty() && !isOwn(part, included) &&
                 !(hasStandardHeaders && isStandardHeader(directive)))) {
                blankOut(text, directive.tokens);
            }
        }
        for (const OutlineItem& item : part.items) {
            if (m_leftOut.contains(&item)) {
                blankOut(text, item.tokens);
            } else if (isHostFunction(item)) {
                blankOut(text, item.body.subspan(1, item.body.size() - 2));
            }
        }
        files.push_back({part.name, inClangsSpelling(std::move(text))});
    }
    return files;
}

bool DeviceCode::includesStandardHeaders() const {
    return m_language == Language::Cuda && std::ranges::any_of(m_parts, [](const Part& part) {
               return std::ranges::any_of(part.outline.directives(), isStandardHeader);
           });
}

std::vector<Diagnostic> DeviceCode::missingFiles() const {
    std::vector<Diagnostic> missing;
    for (const Part& part : m_parts) {
        for (const Directive& directive : part.outline.directives()) {
            const std::string name = m_language == Language::Cuda ? directive.includedName() : "";
            // Our own headers give what CUDA's basic ones do.
            const bool isBasic =
                name == "cuda.h" || name.starts_with("cuda_runtime") || name.starts_with("device_");
            if (!name.empty() && !isBasic && !isOwn(part, name) && !isStandardHeader(directive)) {
                missing.push_back({{part.name, directive.tokens[0].line},
                                   inQuotes(name) +
                                       " was left out. The simulator has the standard headers and "
                                       "those of CUDA's device functions, but no libraries. Any "
                                       "other file must lie in the kernel file's folder."});
            }
        }
    }
    return missing;
}

std::vector<const OutlineItem*> DeviceCode::items() const {
    std::vector<const OutlineItem*> all;
    for (const Part& part : m_parts) {
        for (const OutlineItem& item : part.items) {
            all.push_back(&item);
        }
    }
    return all;
}

bool DeviceCode::isMentioned(const OutlineItem& item) const {
    const auto names = [&](TokenSpan tokens) {
        return std::ranges::any_of(
            tokens, [&](const Token& token) { return token.is(item.name) || token.is("##"); });
    };
    return std::ranges::any_of(items(),
                               [&](const OutlineItem* other) {
                                   return other != &item && !m_leftOut.contains(other) &&
                                          !isHostFunction(*other) && names(other->tokens);
                               }) ||
           std::ranges::any_of(m_parts, [&](const Part& part) {
               return std::ranges::any_of(part.outline.directives(), names, &Directive::tokens);
           });
}

bool DeviceCode::leaveOut(const std::vector<Diagnostic>& errors,
                          const std::vector<KernelChoice>& kernels) {
    const std::size_t before = m_leftOut.size();
    for (const Diagnostic& error : errors) {
        const auto part = std::ranges::find(m_parts, error.at.file, &Part::name);
        if (part == m_parts.end()) {
            continue;
        }
        for (const OutlineItem& item : part->items) {
            // Without a broken function or operator, the compiler might take another of its name.
            if (error.at.line >= item.tokens.front().line &&
                error.at.line <= item.tokens.back().line &&
                !((item.isForDevice || item.has("constexpr")) &&
                  (item.name == "operator" || isMentioned(item))) &&
                std::ranges::count(kernels, item.name, &KernelChoice::name) == 0) {
                m_leftOut.insert(&item);
            }
        }
    }
    return m_leftOut.size() > before;
}

} // namespace stridescope
