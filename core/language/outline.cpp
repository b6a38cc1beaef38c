#include "core/language/outline.h"

#include "core/model/lists.h"

#include <algorithm>
#include <utility>

namespace stridescope {
namespace {

/// The place after the partner of the bracket at `at`, or past the end if it has none.
std::size_t pastBracket(TokenSpan code, std::size_t at, std::string_view opens,
                        std::string_view closes) {
    for (int depth = 0; at < code.size(); ++at) {
        depth += code[at].is(opens)                  ? 1
                 : code[at].is(closes)               ? -1
                 : opens == "<" && code[at].is(">>") ? -2
                                                     : 0;
        if (depth <= 0) {
            break;
        }
    }
    return at + 1;
}

/// Reads the item that `code` begins with.
OutlineItem itemAt(TokenSpan code) {
    OutlineItem item;
    bool isFunction = false;
    bool isAssigned = false;
    std::size_t at = code[0].is("template") ? pastBracket(code, 1, "<", ">") : 0;
    while (at < code.size() && !code[at].isOneOf({";", "}"})) {
        const Token& token = code[at];
        const char* closes = token.is("(")   ? ")"
                             : token.is("[") ? "]"
                             : token.is("{") ? "}"
                                             : nullptr;
        const std::size_t next = closes ? pastBracket(code, at, token.text, closes) : at + 1;
        const bool isAttributes = at > 0 && isAttribute(code[at - 1]);
        const bool goesOn = next < code.size() &&
                            (code[next].isOneOf({",", "{"}) ||
                             (code[next].is(";") && code[0].isOneOf({"struct", "class", "union"})));
        if (next > code.size()) {
            at = next;
        } else if (token.is("{") && isFunction && !goesOn) {
            item.body = code.subspan(at, next - at);
            item.tokens = code.first(next);
            return item;
        } else if (token.is("(") && !isAssigned && !isAttributes && at > 0) {
            // A macro with arguments may stand before the function's own name.
            if (!isFunction ||
                (code[at - 1].isWord() &&
                 std::ranges::none_of(code.first(at),
                                      [](const Token& each) { return each.is(":"); }) &&
                 !code[at - 1].isOneOf({"noexcept", "decltype"}))) {
                item.parameters = code.subspan(at + 1, next - at - 2);
                item.name = item.name == "operator" || !code[at - 1].isWord() ? item.name
                                                                              : code[at - 1].text;
            }
            isFunction = true;
        } else if (token.is("=") && item.name != "operator") {
            isAssigned = !isFunction;
        } else if (token.isWord() && !isFunction && !isAssigned && !isAttribute(token) &&
                   item.name != "operator" &&
                   (token.is("operator") || next == code.size() ||
                    code[next].isOneOf({"=", ";", "[", "{", ":", "<"}))) {
            item.name = token.text;
        }
        at = next;
    }
    item.tokens = code.first(std::clamp<std::size_t>(
        at < code.size() && code[at].is(";") ? at + 1 : at, 1, code.size()));
    return item;
}

} // namespace

std::string Directive::includedName() const {
    const std::string written = is("include") ? spelled(tokens.subspan(2)) : "";
    return written.size() > 2 && (written[0] == '"' || written[0] == '<')
               ? written.substr(1, written.size() - 2)
               : "";
}

bool OutlineItem::has(std::string_view word) const {
    return std::ranges::any_of(tokens, [&](const Token& token) { return token.is(word); });
}

FileOutline::FileOutline(std::string text) : m_text(std::move(text)) {
    std::vector<std::size_t> starts;
    bool isInDirective = false;
    for (Token& token : tokenize(m_text)) {
        isInDirective = token.startsLine ? token.is("#") : isInDirective;
        if (token.startsLine && isInDirective) {
            starts.push_back(m_ofDirectives.size());
        }
        if (token.kind != Token::Kind::Header) {
            (isInDirective ? m_ofDirectives : m_code).push_back(std::move(token));
        }
    }
    starts.push_back(m_ofDirectives.size());
    for (std::size_t i = 1; i < starts.size(); ++i) {
        m_directives.push_back(
            {TokenSpan(m_ofDirectives).subspan(starts[i - 1], starts[i] - starts[i - 1])});
    }
}

std::vector<OutlineItem> itemsOf(TokenSpan code, const std::set<std::string>& deviceWords) {
    std::vector<OutlineItem> items;
    std::vector<std::string> scopes{""};
    for (TokenSpan rest = code; !rest.empty();) {
        const auto brace = std::ranges::find_if(rest, [](const Token& token) {
            return token.isOneOf({"{", ";"});
        });
        const TokenSpan head(rest.begin(), brace);
        const bool isNamespace =
            !head.empty() && (head[0].is("namespace") ||
                              (head.size() > 1 && head[0].is("inline") && head[1].is("namespace")));
        if (brace != rest.end() && brace->is("{") &&
            (isNamespace || (head.size() == 2 && head[0].is("extern")))) {
            const bool isNamed = head[0].is("namespace") && head.size() > 1;
            scopes.push_back(scopes.back() + (isNamed ? spelled(head.subspan(1)) + "::" : ""));
            rest = rest.subspan(head.size() + 1);
        } else if (rest[0].isOneOf({"}", ";"})) {
            scopes.resize(std::max<std::size_t>(scopes.size() - (rest[0].is("}") ? 1 : 0), 1));
            rest = rest.subspan(1);
        } else {
            OutlineItem& item = items.emplace_back(itemAt(rest));
            item.scope = scopes.back();
            item.isForDevice = std::ranges::any_of(
                item.tokens.first(item.tokens.size() - item.body.size()),
                [&](const Token& token) { return deviceWords.contains(token.text); });
            item.isKernel = !item.body.empty() &&
                            std::ranges::any_of(
                                item.tokens.first(item.tokens.size() - item.body.size()),
                                [&](const Token& token) {
                                    return token.isOneOf({"__global__", "__kernel", "kernel"}) &&
                                           deviceWords.contains(token.text) &&
                                           &token < item.parameters.data();
                                });
            rest = rest.subspan(item.tokens.size());
        }
    }
    return items;
}

bool isAttribute(const Token& token) {
    return token.isOneOf({"__launch_bounds__", "__maxnreg__", "__align__", "alignas",
                          "__attribute__", "__declspec"});
}

std::string nameDeclaredBy(TokenSpan declaration) {
    std::string name;
    for (const Token& token : declaration) {
        if (token.isOneOf({"[", "="})) {
            break;
        }
        name = token.isWord() ? token.text : name;
    }
    return name;
}

bool hasMain(std::string_view text) {
    // Its words are enough, and a macro before it cannot confuse them.
    const Tokens tokens = tokenize(text.find("main") == std::string_view::npos ? "" : text);
    for (std::size_t i = 1; i + 1 < tokens.size(); ++i) {
        if (tokens[i].is("main") && tokens[i + 1].is("(") &&
            tokens[i - 1].isOneOf({"int", "void", "auto"})) {
            return true;
        }
    }
    return false;
}

bool isOverruled(const Directive& directive, const std::vector<std::string>& macros) {
    return (directive.is("define") || directive.is("undef")) &&
           isAmong(directive.tokens[2].text, macros);
}

void blankOut(std::string& text, TokenSpan tokens) {
    for (const Token& token : tokens) {
        for (std::size_t at = token.offset, left = token.text.size(); left > 0 && at < text.size();
             ++at) {
            const bool isSplice = text.compare(at, 2, "\\\n") == 0;
            left -= isSplice ? 0 : 1;
            text[at] = isSplice || text[at] == '\n' ? text[at] : ' ';
            at += isSplice ? 1 : 0;
        }
    }
}

} // namespace stridescope
