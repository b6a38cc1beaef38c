#include "core/trace/source_clues.h"

#include "core/language/outline.h"
#include "core/language/plain_code.h"
#include "core/model/strings.h"

namespace stridescope {
namespace {

using Cause = Diagnostic::Cause;

/// The variable that an expression at this column reads. A compound assignment stands at its
/// operator.
std::string variableAt(std::string_view line, std::size_t column) {
    const Tokens tokens = tokenize(line);
    auto token = std::ranges::find(tokens, column - 1, &Token::offset);
    if (token != tokens.end() && token->isOneOf({"++", "--"}) && token + 1 != tokens.end() &&
        token[1].isWord()) {
        ++token;
    }
    for (int depth = 0;
         token != tokens.end() && token != tokens.begin() && (depth > 0 || !token->isWord());
         --token) {
        depth += token->is("]") ? 1 : token->is("[") ? -1 : 0;
        if (depth == 0 && !token->text.ends_with('=') && !token->isOneOf({"++", "--", "["})) {
            return {};
        }
    }
    while (token != tokens.end() && token - tokens.begin() > 1 && token[-1].is(".") &&
           token[-2].isWord()) {
        token -= 2;
    }
    return token != tokens.end() && token->isWord() && !token->is("return") &&
                   (token + 1 == tokens.end() || !token[1].is("("))
               ? token->text
               : "";
}

/// Whether the function has a return after this line, other than one that is its last statement.
bool mayReturnAfter(const FileOutline& outline, int line) {
    for (const OutlineItem& item : itemsOf(outline.code(), {})) {
        if (item.body.size() > 3 && item.body.front().line <= line &&
            line <= item.body.back().line) {
            return std::ranges::any_of(
                item.body.first(item.body.size() - 3),
                [&](const Token& token) { return token.line >= line && token.is("return"); });
        }
    }
    return false;
}

/// Whether what begins after these tokens only gives an address, as after `&` or `float& x =`.
bool takesAddress(TokenSpan before) {
    const auto back = [&](std::size_t count) {
        return count <= before.size() ? before[before.size() - count] : Token();
    };
    return (back(1).is("&") && !back(2).is("]")) || (back(1).is("=") && back(3).is("&"));
}

/// An index of `a[i][j]` leaves only a row if its type has fewer dimensions than there are
/// brackets. A macro may hide them, so that also counts as a row. Gives false if there is no
/// access.
bool judgeIndex(Diagnostic& fault, std::string_view lines) {
    const Tokens tokens = tokenize(lines);
    auto token = std::ranges::find(tokens, fault.at.column - 1,
                                   [](const Token& each) { return static_cast<int>(each.offset); });
    if (token != tokens.end() && takesAddress({tokens.begin(), token})) {
        return false;
    }
    std::int64_t brackets = 0;
    for (int depth = 0; token != tokens.end() &&
                        (depth > 0 || token->isWord() || token->isOneOf({"[", ".", "->"}));
         ++token) {
        if (depth == 0 && token->is("[")) {
            const bool isFirst = token != tokens.begin() && token[-1].isWord();
            brackets = isFirst ? std::max<std::int64_t>(brackets, 1) : brackets + 1;
            fault.subject = isFirst ? token[-1].text : fault.subject;
        }
        depth += token->is("[") ? 1 : token->is("]") ? -1 : 0;
    }
    const std::int64_t dimensions = fault.figures.at("dimensions");
    // A library's array, such as std::array, has no column in the user's code.
    if (fault.at.column == 0 || brackets == dimensions) {
        fault.cause = Cause::PastTheEnd;
        fault.deeds.front().motion =
            token != tokens.end() && token->is("=") ? Motion::Write : Motion::Read;
    }
    // OpenCL's vectors have no count.
    return fault.figures.at("count") > 0 && (brackets == 0 || brackets >= dimensions);
}

} // namespace

void applySourceClues(std::vector<Diagnostic>& faults, const std::vector<Source::File>& files) {
    const auto codeOf = [&](const Location& at) {
        const auto file = std::ranges::find(files, at.file, &Source::File::name);
        return file == files.end() ? "" : plainCode(file->text);
    };
    const auto linesFrom = [&](const Location& at, std::size_t count) {
        const std::string code = codeOf(at);
        const std::vector<std::string_view> lines = split(code, '\n');
        std::string text;
        for (std::size_t line = at.line - 1; line < lines.size() && count-- > 0; ++line) {
            text += std::string(lines[line]) + "\n";
        }
        return text;
    };
    std::vector<Diagnostic> kept;
    for (Diagnostic& fault : faults) {
        bool holds = true;
        if (fault.cause == Cause::OutsideRow) {
            holds = judgeIndex(fault, linesFrom(fault.at, 8));
        } else if (fault.cause == Cause::PartialBarrier && fault.deeds.size() > 1) {
            // Those that seem to jump over the barrier may have written their result and returned.
            holds = !mayReturnAfter(FileOutline(codeOf(fault.deeds[1].at)), fault.deeds[1].at.line);
        } else if (fault.cause == Cause::UnsetVariable &&
                   linesFrom(fault.at, 1).substr(0, fault.at.column).ends_with('}')) {
            fault.figures.set("result", 1);
        } else if (fault.cause == Cause::UnsetVariable ||
                   (fault.cause == Cause::PastTheEnd && fault.subject.empty())) {
            fault.subject = variableAt(linesFrom(fault.at, 1), fault.at.column);
        }
        if (holds) {
            kept.push_back(std::move(fault));
        }
    }
    faults = std::move(kept);
}

} // namespace stridescope
