#include "core/language/header_names.h"

#include "core/model/strings.h"

#include <fmt/format.h>

#include <algorithm>

namespace stridescope {
namespace {

void appendInBrackets(Tokens& tokens, TokenSpan more, int line) {
    tokens.push_back({Token::Kind::Symbol, "(", line});
    tokens.insert(tokens.end(), more.begin(), more.end());
    tokens.push_back({Token::Kind::Symbol, ")", line});
    checkFormulaLength(tokens, line);
}

} // namespace

std::vector<std::int64_t> valuesOf(const DeviceFacts& facts) {
    return {facts.isCpu ? 1 : 0, facts.isNvidia ? 1 : 0, facts.computeUnits, facts.arrayBytes};
}

void Abbreviations::read(const std::string& name, Cursor& cursor) {
    Let let;
    if (cursor.peek().is("(")) {
        for (const TokenSpan tokens : splitAtCommas(cursor.bracketed())) {
            Cursor parameter(tokens, cursor.peek().line);
            let.parameters.push_back(parameter.expectWord("a name").text);
            parameter.expectEnd();
        }
    }
    const int line = cursor.expect("=").line;
    if (cursor.atEnd()) {
        cursor.failExpecting("an expression");
    }
    // At once, so that a let can use only those above it, and never itself.
    int depth = 0;
    let.body = expanded(cursor.rest(), line, depth);
    m_lets.set(name, std::move(let));
}

void Abbreviations::addWord(const std::string& word, std::size_t place) {
    std::string name = word;
    std::ranges::replace(name, '-', '_');
    if (!m_words.contains(name)) {
        m_words.set(name, place);
    }
}

Tokens Abbreviations::expanded(TokenSpan tokens, int line, int& depth) const {
    const Nesting nesting(depth, line);
    Tokens plain;
    for (Cursor cursor(tokens, line); !cursor.atEnd();) {
        const Token& token = cursor.next();
        const Let* let = token.isWord() ? m_lets.find(token.text) : nullptr;
        if (!let) {
            plain.push_back(token);
            continue;
        }
        std::vector<Tokens> arguments;
        if (!let->parameters.empty() && cursor.peek().is("(")) {
            for (const TokenSpan argument : splitAtCommas(cursor.bracketed())) {
                arguments.push_back(expanded(argument, line, depth));
            }
        }
        if (arguments.size() != let->parameters.size()) {
            cursor.fail(fmt::format("{0} must be written as {0}({1}).", token.text,
                                    joined(let->parameters, ", ")));
        }
        Tokens body;
        for (const Token& part : let->body) {
            const auto place = std::ranges::find(let->parameters, part.text);
            place == let->parameters.end()
                ? body.push_back(part)
                : appendInBrackets(body, arguments[place - let->parameters.begin()], line);
        }
        appendInBrackets(plain, body, line);
    }
    return plain;
}

Formula Abbreviations::formula(TokenSpan tokens, int line,
                               const std::vector<std::string>& names) const {
    if (tokens.size() == 3 && tokens[0].is("2") && tokens[1].is("^")) {
        throw SourceError(
            line, fmt::format("In an expression, ^ is C's exclusive or. For a power of two, write "
                              "1 << {}.",
                              tokens[2].text));
    }
    int depth = 0;
    Tokens plain = expanded(tokens, line, depth);
    for (Token& token : plain) {
        const std::size_t* place = m_words.find(token.text);
        const bool isBuffer = &token != &plain.back() && (&token)[1].is("[");
        if (place && token.isWord() && !isBuffer && !token.isOneOf({"min", "max", "random"}) &&
            std::ranges::count(names, token.text) == 0) {
            token = {Token::Kind::Number, std::to_string(*place), token.line};
        }
    }
    return {plain, line, names, spelled(tokens)};
}

} // namespace stridescope
