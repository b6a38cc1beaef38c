#include "core/language/declarations.h"

#include <algorithm>

namespace stridescope {
namespace {

TokenSpan between(TokenSpan from, const Cursor& to) {
    return from.first(from.size() - to.rest().size());
}

} // namespace

bool isAttribute(const Token& token) {
    return token.isOneOf({"__launch_bounds__", "__maxnreg__", "__align__", "alignas",
                          "__attribute__", "__declspec"});
}

TokenSpan angleBracketed(Cursor& cursor) {
    const TokenSpan start = cursor.rest();
    int depth = 0;
    do {
        const Token& token = cursor.next();
        depth += token.is("<") ? 1 : token.is(">") ? -1 : token.is(">>") && depth > 1 ? -2 : 0;
        if (depth > 0) {
            cursor.until({"<", ">", ">>"});
        }
    } while (depth > 0);
    return between(start, cursor);
}

bool Declaration::headHas(std::initializer_list<std::string_view> words) const {
    return std::ranges::any_of(head, [&](const Token& token) { return token.isOneOf(words); });
}

Declarations::Declarations(TokenSpan tokens) {
    for (Cursor cursor(tokens); !cursor.atEnd();) {
        // What a namespace holds counts as the file's own.
        if (cursor.peek().is("namespace") ||
            (cursor.peek().is("extern") && cursor.peek(2).is("{"))) {
            cursor.until({"{", ";"});
            cursor.next();
        } else if (!cursor.accept(";") && !cursor.accept("}")) {
            read(cursor);
        }
    }
}

void Declarations::read(Cursor& cursor) {
    Declaration declaration{.line = cursor.peek().line};
    if (cursor.peek().is("template") && cursor.peek(1).is("<")) {
        cursor.next();
        declaration.templateParameters = angleBracketed(cursor);
    }
    const TokenSpan start = cursor.rest();
    while (!cursor.atEnd() && !cursor.peek().isOneOf({";", "="}) && !declaration.isFunction) {
        if (cursor.peek().isOneOf({"(", "[", "{"})) {
            cursor.bracketed();
            continue;
        }
        declaration.head = between(start, cursor);
        const Token& token = cursor.next();
        const bool isSpecialised =
            declaration.templateParameters.size() == 2 && cursor.peek().is("<");
        if (token.is("operator") || isSpecialised) {
            cursor.until({"(", ";"});
        }
        declaration.isFunction = token.isWord() && !isAttribute(token) && cursor.peek().is("(");
        declaration.name = token.text;
        declaration.line = token.line;
    }
    if (!declaration.isFunction) {
        cursor.until({";"});
        cursor.accept(";");
        declaration.tokens = between(start, cursor);
        declaration.head = {};
        addNames(declaration);
        return;
    }
    declaration.parameters = cursor.bracketed();
    const TokenSpan tail = cursor.rest();
    cursor.until({"{", ";"});
    if (cursor.peek().is("{")) {
        cursor.bracketed();
        declaration.tail = between(tail, cursor);
        declaration.tokens = between(start, cursor);
        m_all.emplace(declaration.name, declaration);
    }
}

void Declarations::addNames(const Declaration& declaration) {
    const auto add = [&](const Token& token) {
        if (token.isWord() && !token.isOneOf({"struct", "union", "enum"})) {
            Declaration& added = m_all.emplace(token.text, declaration)->second;
            added.name = token.text;
            added.line = token.line;
        }
    };
    bool isEnum = false;
    for (Cursor cursor(declaration.tokens); !cursor.atEnd();) {
        if (cursor.peek().is("using") && !cursor.peek(2).is("=")) {
            return;
        }
        if (cursor.accept("=")) {
            cursor.until({",", ";"});
        } else if (cursor.peek().isOneOf({"(", "[", "{"})) {
            const bool listsNames = isEnum && cursor.peek().is("{");
            for (const TokenSpan item : splitAtCommas(cursor.bracketed())) {
                if (listsNames && !item.empty()) {
                    add(item.front());
                }
            }
        } else {
            const Token& token = cursor.next();
            isEnum = isEnum || token.is("enum");
            const bool endsName = cursor.peek().isOneOf({"=", ";", ",", "[", "{", ":"}) ||
                                  cursor.peek().is("__attribute__");
            // The underlying type of an enum is no name of its own.
            if (cursor.accept(":")) {
                cursor.until({"{", ";"});
            }
            if (endsName) {
                add(token);
            }
        }
    }
}

std::vector<const Declaration*> Declarations::named(const std::string& name) const {
    std::vector<const Declaration*> found;
    for (auto [entry, end] = m_all.equal_range(name); entry != end; ++entry) {
        found.push_back(&entry->second);
    }
    return found;
}

std::vector<const Declaration*> Declarations::kernels() const {
    std::vector<const Declaration*> found;
    for (const auto& [name, declaration] : m_all) {
        if (declaration.isKernel()) {
            found.push_back(&declaration);
        }
    }
    std::ranges::sort(found, {}, [](const Declaration* each) { return each->tokens.data(); });
    return found;
}

} // namespace stridescope
