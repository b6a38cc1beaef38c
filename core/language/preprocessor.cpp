#include "core/language/preprocessor.h"

#include "core/language/formula.h"
#include "core/model/strings.h"

#include <fmt/format.h>

#include <algorithm>

namespace stridescope {
namespace {

Token numberAt(std::int64_t value, int line) {
    return {Token::Kind::Number, std::to_string(value), line, false, true};
}

} // namespace

Preprocessor::Preprocessor(std::string_view source, Language language, const Macros& macros)
    : m_language(language) {
    const Macros usual = language == Language::Cuda
                             ? Macros{{"__CUDACC__", 1},
                                      {"__NVCC__", 1},
                                      {"__CUDA_ARCH__", 900},
                                      {"__cplusplus", 201703}}
                             : Macros{{"__OPENCL_VERSION__", 120}, {"cl_khr_fp64", 1}};
    for (const Macros* each : {&usual, &macros}) {
        for (const auto& [name, value] : *each) {
            m_macros[name] = {.body = value < 0 ? tokenize(fmt::format("({})", value), 0)
                                                : Tokens{numberAt(value, 0)},
                              .isFixed = each == &macros};
        }
    }
    Tokens all = tokenize(source);
    std::erase_if(all, [](const Token& token) { return token.kind == Token::Kind::Header; });
    const auto startsDirective = [](const Token& token) {
        return token.startsLine && token.is("#");
    };
    for (auto first = all.begin(); first != all.end();) {
        const bool isDirective = startsDirective(*first);
        const auto end = std::find_if(first + 1, all.end(), [&](const Token& token) {
            return isDirective ? token.startsLine : startsDirective(token);
        });
        if (isDirective) {
            readDirective({first + 1, end});
        } else if (isActive()) {
            expandInto({first, end}, m_tokens);
        }
        first = end;
    }
    if (!m_conditions.empty()) {
        throw SourceError(m_conditions.back().line, "This #if has no #endif.");
    }
}

void Preprocessor::readDirective(TokenSpan directive) {
    if (directive.empty()) {
        return;
    }
    Cursor cursor(directive);
    const Token& name = cursor.next();
    // A driver reads OpenCL C itself, and defines macros that we cannot know.
    const bool mayApply = isActive() || m_language == Language::OpenCl;
    if (name.isOneOf({"if", "ifdef", "ifndef", "elif", "else", "endif"})) {
        readCondition(name, cursor);
    } else if (name.isOneOf({"define", "undef"}) && mayApply) {
        define(cursor, name.is("define"));
    } else if (!isActive() || m_language == Language::OpenCl) {
        return;
    } else if (name.is("pragma") && cursor.accept("unroll")) {
        m_tokens.push_back({Token::Kind::Symbol, "#unroll", name.line});
        m_tokens.push_back({Token::Kind::Symbol, "(", name.line});
        expandInto(cursor.rest(), m_tokens);
        m_tokens.push_back({Token::Kind::Symbol, ")", name.line});
    } else if (name.is("error")) {
        cursor.fail("#error " + printable(spelled(cursor.rest())));
    } else if (!name.isOneOf({"pragma", "warning", "line", "include"})) {
        cursor.fail(inQuotes("#" + name.text) + " is not a directive of the preprocessor.");
    }
}

void Preprocessor::readCondition(const Token& name, Cursor& cursor) {
    if (name.text.starts_with("if")) {
        m_conditions.push_back({name.line, false, !isActive()});
    } else if (m_conditions.empty()) {
        cursor.fail("This #" + name.text + " has no #if.");
    }
    if (name.is("endif")) {
        m_conditions.pop_back();
        return;
    }
    Condition& condition = m_conditions.back();
    condition.isActive = !condition.isSettled && (name.is("else") || holds(name, cursor));
    condition.isSettled = condition.isSettled || condition.isActive;
}

bool Preprocessor::holds(const Token& name, Cursor& cursor) {
    const auto isDefined = [&] {
        return m_macros.contains(cursor.expectWord("a macro's name").text);
    };
    if (name.isOneOf({"ifdef", "ifndef"})) {
        return isDefined() == name.is("ifdef");
    }
    Tokens tokens;
    while (!cursor.atEnd()) {
        if (cursor.accept("defined")) {
            const bool opens = cursor.accept("(");
            tokens.push_back(numberAt(isDefined() ? 1 : 0, name.line));
            if (opens) {
                cursor.expect(")");
            }
        } else {
            tokens.push_back(cursor.next());
        }
    }
    tokens = expanded(tokens);
    for (Token& token : tokens) {
        token = token.isWord() ? numberAt(token.is("true") ? 1 : 0, name.line) : token;
    }
    return Formula(tokens, name.line, {})({}) != 0;
}

void Preprocessor::define(Cursor& cursor, bool defines) {
    const Token& name = cursor.expectWord("a macro's name");
    if (const auto known = m_macros.find(name.text);
        known != m_macros.end() && known->second.isFixed) {
        const int last = cursor.atEnd() ? name.line : cursor.rest().back().line;
        for (int line = name.line; line <= last; ++line) {
            m_overruledLines.insert(line);
        }
        return;
    }
    if (!isActive()) {
        return;
    }
    m_macros.erase(name.text);
    if (defines) {
        Macro& macro = m_macros[name.text];
        macro.takesArguments = cursor.peek().is("(") && !cursor.peek().followsBlank;
        for (const TokenSpan parameter :
             splitAtCommas(macro.takesArguments ? cursor.bracketed() : TokenSpan{})) {
            const std::string text = spelled(parameter);
            macro.parameters.push_back(text == "..." ? "__VA_ARGS__" : text);
        }
        macro.body.assign(cursor.rest().begin(), cursor.rest().end());
    }
}

Tokens Preprocessor::expanded(TokenSpan tokens) {
    Tokens result;
    expandInto(tokens, result);
    return result;
}

void Preprocessor::spend(std::size_t tokens, int line) {
    m_spent += tokens + 1;
    if (m_spent > 1'000'000) {
        throw SourceError(line, "The macros expand to more than a million words and symbols.");
    }
}

void Preprocessor::expandInto(TokenSpan tokens, Tokens& into) {
    for (Cursor cursor(tokens); !cursor.atEnd();) {
        const Token& token = cursor.next();
        into.push_back(token.is("__LINE__") ? numberAt(token.line, token.line) : token);
        // An expansion may end in the name of a macro whose arguments come after it.
        for (bool isFirst = true; !into.empty() && into.back().isWord(); isFirst = false) {
            const auto found = m_macros.find(into.back().text);
            if (found == m_macros.end() || found->second.isExpanding ||
                (found->second.takesArguments ? !cursor.peek().is("(") : !isFirst)) {
                break;
            }
            Macro& macro = found->second;
            const Nesting nesting(m_depth, token.line);
            const Token name = into.back();
            into.pop_back();
            const Tokens body =
                substituted(macro, name,
                            splitAtCommas(macro.takesArguments ? cursor.bracketed() : TokenSpan{}));
            macro.isExpanding = true;
            expandInto(body, into);
            macro.isExpanding = false;
        }
    }
}

Tokens Preprocessor::substituted(const Macro& macro, const Token& name,
                                 std::vector<TokenSpan> arguments) {
    const std::size_t count = macro.parameters.size();
    const bool isVariadic = count > 0 && macro.parameters.back() == "__VA_ARGS__";
    if (isVariadic && arguments.size() > count) {
        arguments[count - 1] = {arguments[count - 1].data(),
                                arguments.back().data() + arguments.back().size()};
        arguments.resize(count);
    } else if (arguments.size() + 1 == count && (isVariadic || count == 1)) {
        arguments.emplace_back();
    }
    // Only the host's code has commas in a template's arguments or in a launch.
    if (arguments.size() != count) {
        return {{Token::Kind::Odd, name.text + " with the wrong number of arguments", name.line}};
    }
    Tokens result;
    bool lastWasEmpty = true;
    for (Cursor body(macro.body, name.line); !body.atEnd();) {
        const bool pastes = body.accept("##");
        const bool quotes = macro.takesArguments && body.accept("#");
        const Token& token = body.next();
        const auto parameter = std::ranges::find(macro.parameters, token.text);
        Tokens piece{token};
        if (parameter != macro.parameters.end()) {
            const TokenSpan argument = arguments[parameter - macro.parameters.begin()];
            spend(argument.size(), name.line);
            piece = quotes ? Tokens{{Token::Kind::String, fmt::format("{:?}", spelled(argument))}}
                    : pastes || body.peek().is("##") ? Tokens(argument.begin(), argument.end())
                                                     : expanded(argument);
        }
        if (pastes && !lastWasEmpty && !piece.empty()) {
            const Tokens joint = tokenize(result.back().text + piece.front().text);
            result.pop_back();
            piece.insert(piece.erase(piece.begin()), joint.begin(), joint.end());
        }
        lastWasEmpty = piece.empty();
        for (Token& part : piece) {
            spend(part.text.size() / 16, name.line);
            part.line = name.line;
            part.macro = name.macro.empty() ? name.text : name.macro;
            result.push_back(std::move(part));
        }
    }
    spend(0, name.line);
    return result;
}

} // namespace stridescope
