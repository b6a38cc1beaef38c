#include "core/compile/nvcc_dialect.h"

#include "core/language/tokens.h"

#include <algorithm>
#include <cctype>

namespace stridescope {
namespace {

/// The text of the assembly that begins with these tokens. Without operands it has no escapes.
TokenSpan assemblyWithOperands(TokenSpan tokens) {
    const auto first = std::find_if_not(tokens.begin() + 1, tokens.end(), [](const Token& each) {
        return each.isOneOf({"volatile", "__volatile__", "("});
    });
    const auto end = std::find_if(
        first, tokens.end(), [](const Token& each) { return each.kind != Token::Kind::String; });
    return end != tokens.end() && end->isOneOf({":", "::"}) ? TokenSpan(first, end) : TokenSpan();
}

/// nvcc takes %laneid for %%laneid. One letter and a digit are an operand with a modifier.
std::string withEscapedRegisters(std::string text) {
    for (std::size_t at = text.find('%'); at < text.size() - 2; at = text.find('%', at + 2)) {
        if (std::isalpha(static_cast<unsigned char>(text[at + 1])) &&
            !std::isdigit(static_cast<unsigned char>(text[at + 2]))) {
            text.insert(at, "%");
        }
    }
    return text;
}

} // namespace

std::string inClangsSpelling(std::string code) {
    const Tokens tokens = tokenize(code);
    const auto respell = [&](const Token& token, const std::string& text) {
        if (code.compare(token.offset, token.text.size(), token.text) == 0) {
            code.replace(token.offset, token.text.size(), text);
        }
    };
    for (std::size_t i = tokens.size(); i-- > 1;) {
        if (tokens[i].is("alignas") &&
            tokens[i - 1].isOneOf({"__shared__", "__device__", "__constant__"})) {
            respell(tokens[i], "_Alignas");
        } else if (tokens[i].isOneOf({"asm", "__asm", "__asm__"})) {
            const TokenSpan pieces = assemblyWithOperands(TokenSpan(tokens).subspan(i));
            for (std::size_t piece = pieces.size(); piece-- > 0;) {
                respell(pieces[piece], withEscapedRegisters(pieces[piece].text));
            }
        }
    }
    return code;
}

} // namespace stridescope
