// Scopes, and what a name means in them.

#include "core/language/translator.h"
#include "core/model/strings.h"

#include <fmt/format.h>

#include <array>
#include <utility>

#include <algorithm>
#include <ranges>

namespace stridescope {

Translator::Translator(const Declarations& declarations, WarpStyle warps)
    : m_declarations(declarations), m_warps(warps) {}

ProgramText Translator::finish(const std::string& helpers) {
    return resolved(helpers + m_output + "\n", m_spaces);
}

Translator::Detour::Detour(Translator& translator, TokenSpan tokens)
    : m_translator(translator), m_nesting(translator.m_depth, translator.cursor().peek().line),
      m_cursor(translator.cursor()) {
    translator.m_work += std::ssize(tokens) + 1;
    if (translator.m_work > 2'000'000) {
        translator.refuse("this much code");
    }
    translator.cursor() = Cursor(tokens, m_cursor.peek().line);
}

Translator::Detour::Detour(Translator& translator, TokenSpan tokens, std::vector<Names> scopes)
    : Detour(translator, tokens) {
    m_frame = std::exchange(translator.m_frame, {translator.cursor(), std::move(scopes)});
}

Translator::Detour::~Detour() {
    if (m_frame) {
        m_translator.m_frame = std::move(*m_frame);
    }
    m_translator.cursor() = m_cursor;
}

void Translator::refuse(const std::string& construct, const std::string& advice) const {
    m_frame.cursor.fail("Stridescope cannot translate " + construct + "." +
                        (advice.empty() ? "" : " " + advice));
}

const Translator::Symbol* Translator::find(const std::string& name) {
    for (const auto& scope : std::views::reverse(m_frame.scopes)) {
        if (const auto found = scope.find(name); found != scope.end()) {
            return &found->second;
        }
    }
    for (const Declaration* each : m_declarations.named(name)) {
        if (!each->isFunction && !each->templateParameters.empty()) {
            refuse("the template " + inQuotes(name), "Only functions can be templates.");
        }
        if (!each->isFunction && m_begun.insert(each->tokens.data()).second) {
            const Detour outside(*this, each->tokens, {});
            declaration();
        }
    }
    const auto found = m_fileNames.find(name);
    return found == m_fileNames.end() ? nullptr : &found->second;
}

void Translator::define(const Declarator& declarator, const Symbol& symbol) {
    Names& scope = m_frame.scopes.empty() ? m_fileNames : m_frame.scopes.back();
    const auto [entry, isNew] = scope.emplace(declarator.name, symbol);
    const Symbol& known = entry->second;
    if (!isNew &&
        !(known.isType && symbol.isType && isSameType(known.value.type, symbol.value.type))) {
        throw SourceError(declarator.line, inQuotes(declarator.name) + " is declared twice.");
    }
}

void Translator::skipNamespaces() {
    cursor().accept("::");
    while (cursor().peek().isWord() && cursor().peek(1).is("::")) {
        const Token& space = cursor().peek();
        if (space.isOneOf({"cg", "cooperative_groups", "cub", "cuda", "nvcuda", "thrust", "wmma",
                           "numeric_limits"})) {
            refuseName(space);
        }
        cursor().next();
        cursor().next();
    }
}

Fragment Translator::Storage::pointer() const {
    return fmt::format("ss{}_{}", number, name);
}

Translator::Operand Translator::use(const Symbol& symbol, int line) {
    Operand operand = symbol.value;
    operand.code.insert(0, lineMark(line));
    if (symbol.storage) {
        need(symbol.storage);
    }
    return operand;
}

void Translator::need(const Storage* storage) {
    if (m_frame.instance && std::ranges::count(m_frame.instance->storage, storage) == 0) {
        m_frame.instance->storage.push_back(storage);
    }
}

void Translator::refuseName(const Token& name) const {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 11> constructs{{
        {" asm __asm __asm__ ", "inline assembly"},
        {" new delete malloc free ", "memory that is allocated in a kernel"},
        {" goto ", "a jump to a label"},
        {" try throw ", "exceptions"},
        {" class operator this ", "classes, their functions and their operators"},
        {" decltype typeid ", "a type that is taken from an expression"},
        {" half half2 __half __half2 __nv_bfloat16 __float2half __half2float ",
         "16-bit floating point"},
        {" cg cooperative_groups thread_group thread_block this_thread_block this_grid ",
         "cooperative groups"},
        {" texture tex1D tex2D tex3D tex1Dfetch cudaTextureObject_t cudaSurfaceObject_t ",
         "textures and surfaces"},
        {" cub cuda nvcuda thrust wmma numeric_limits curandState curandState_t curand_init ",
         "a library's code"},
        {" clock clock64 clock_t ", "the GPU's clock"},
    }};
    for (const auto& [words, construct] : constructs) {
        if (words.find(" " + name.text + " ") != std::string_view::npos) {
            throw SourceError(name.line, fmt::format("Stridescope cannot translate {} ({}).",
                                                     construct, inQuotes(name.text)));
        }
    }
    throw SourceError(
        name.line,
        inQuotes(name.text) +
            " is not declared here, or is a part of CUDA that Stridescope cannot translate.");
}

} // namespace stridescope
