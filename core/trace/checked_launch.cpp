#include "core/trace/checked_launch.h"

#include "core/language/outline.h"
#include "core/language/plain_code.h"
#include "core/model/lists.h"
#include "core/model/strings.h"

namespace stridescope {
namespace {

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
    for (const OutlineItem& item : outline.items({})) {
        if (item.body.size() > 3 && item.body.front().line <= line &&
            line <= item.body.back().line) {
            return std::ranges::any_of(
                item.body.first(item.body.size() - 3),
                [&](const Token& token) { return token.line >= line && token.is("return"); });
        }
    }
    return false;
}

/// Names a work-item's own variables, and acquits work-items that seem to jump over a barrier, but
/// have written their result and returned.
void applySourceClues(std::vector<Diagnostic>& faults, const Source& source) {
    using enum Diagnostic::Cause;
    const auto codeOf = [&](const Location& at) {
        const auto file = std::ranges::find(source.files(), at.file, &Source::File::name);
        return file == source.files().end() ? "" : plainCode(file->text);
    };
    std::erase_if(faults, [&](const Diagnostic& fault) {
        return fault.cause == PartialBarrier && fault.deeds.size() > 1 &&
               mayReturnAfter(FileOutline(codeOf(fault.deeds[1].at)), fault.deeds[1].at.line);
    });
    for (Diagnostic& fault : faults) {
        if (fault.cause == UnsetVariable || (fault.cause == PastTheEnd && fault.subject.empty())) {
            const std::string code = codeOf(fault.at);
            const std::vector<std::string_view> lines = split(code, '\n');
            fault.subject = fault.at.line > 0 && fault.at.line <= std::ssize(lines)
                                ? variableAt(lines[fault.at.line - 1], fault.at.column)
                                : "";
        }
    }
}

/// Adds the faults that tell more than the optimised run has.
void addHidden(const std::vector<Diagnostic>& faults, Trace& trace) {
    using enum Diagnostic::Cause;
    for (const Diagnostic& fault : faults) {
        // An optimiser leaves no trace of a call.
        for (Diagnostic& known : trace.problems) {
            if (std::tie(known.cause, known.at.file, known.at.line, known.subject) ==
                    std::tie(fault.cause, fault.at.file, fault.at.line, fault.subject) &&
                known.calledAt.line == 0 && fault.calledAt.line > 0) {
                known = fault;
            }
        }
        if (!isAmong(fault.cause, std::array{PastTheEnd, UnsetVariable, UnsetElement, TwoBarriers,
                                             PartialBarrier})) {
            continue;
        }
        // The optimised run may know the same fault by another line, or without its variable's
        // name.
        std::erase_if(trace.problems, [&](const Diagnostic& known) {
            return known.cause == fault.cause && fault.cause == UnsetVariable &&
                   known.at.column == 0;
        });
        const bool isRaced =
            fault.cause == UnsetElement &&
            std::ranges::count(trace.problems, fault.subject, &Diagnostic::subject) > 0;
        if (!isRaced) {
            trace.add(fault);
        }
    }
    // One barrier gets one message.
    std::erase_if(trace.findings, [&](const Diagnostic& finding) {
        return std::ranges::any_of(trace.problems,
                                   [](const Diagnostic& each) {
                                       return kindOf(each.cause) == ProblemKind::BarrierDivergence;
                                   }) &&
               finding.cause == EarlyReturn;
    });
}

} // namespace

watch::Ending runChecked(const sim::Program& program, sim::Memory& memory, watch::Rules rules,
                         Trace unoptimised, const Source& source, Trace& trace) {
    rules.asWritten = std::move(unoptimised.accesses);
    for (const Diagnostic& fault : unoptimised.problems) {
        if (kindOf(fault.cause) == ProblemKind::OutOfBounds && !fault.deeds.empty()) {
            rules.asWritten.push_back({fault.at, fault.subject, {}, fault.deeds.front().motion});
        }
    }
    watch::Ending ending = watch::run(program, memory, rules, trace);
    applySourceClues(unoptimised.problems, source);
    applySourceClues(trace.problems, source);
    addHidden(unoptimised.problems, trace);
    return ending;
}

} // namespace stridescope
