#include "core/language/lockstep.h"

#include <fmt/format.h>

namespace stridescope {
namespace {

Fragment waitUnless(const Evaluated& condition, int number) {
    return fmt::format("{}if (!ss_off && !({})) ss_off = {}; ", condition.before, condition.code,
                       number);
}

Fragment resume(int number) {
    return fmt::format("if (ss_off == {}) ss_off = 0; ", number);
}

Statement jump(const Fragment& plain, int number) {
    return {.plain = plain,
            .inStep = fmt::format("if (!ss_off) ss_off = {}; ", number),
            .leavesLoop = true};
}

void takeFlags(Statement& whole, const Statement& part) {
    whole.meets = whole.meets || part.meets;
    whole.leavesLoop = whole.leavesLoop || part.leavesLoop;
    whole.returns = whole.returns || part.returns;
}

} // namespace

Fragment Statement::stepping() const {
    return inStep.empty() && !plain.empty() ? "if (!ss_off) { " + plain + "} " : inStep;
}

Statement expressionStatement(const Evaluated& expression) {
    const Fragment plain = expression.code + "; ";
    return {plain, expression.before.empty() ? "" : expression.before + "if (!ss_off) " + plain,
            !expression.before.empty()};
}

Statement declarationStatement(const Evaluated& declaration) {
    return {declaration.code + "; ", declaration.before + declaration.code + "; ",
            !declaration.before.empty()};
}

Statement sequenceOf(const std::vector<Statement>& statements) {
    Statement whole;
    for (const Statement& part : statements) {
        whole.plain += part.plain;
        whole.inStep += part.stepping();
        takeFlags(whole, part);
    }
    return whole;
}

Statement blockOf(const Statement& content) {
    Statement block{"{ " + content.plain + "} ",
                    content.needsStep() ? "{ " + content.stepping() + "} " : ""};
    takeFlags(block, content);
    return block;
}

Statement ifStatement(int number, const Evaluated& condition, const Statement& chosen,
                      const Statement& other) {
    Statement whole{fmt::format("if ({}) {{ {}}} ", condition.code, chosen.plain) +
                        (other.plain.empty() ? "" : "else { " + other.plain + "} "),
                    {},
                    !condition.before.empty()};
    takeFlags(whole, chosen);
    takeFlags(whole, other);
    if (whole.needsStep()) {
        const Fragment swap =
            fmt::format("ss_off = ss_off == {0} ? 0 : ss_off ? ss_off : {0}; ", number);
        whole.inStep = "{ " + waitUnless(condition, number) + blockOf(chosen).stepping() +
                       (other.plain.empty() ? "" : swap + blockOf(other).stepping()) +
                       resume(number) + "} ";
    }
    return whole;
}

Statement loopStatement(const Loop& loop) {
    const Fragment body = "{ " + loop.body.plain + "} ";
    Statement whole{loop.testsAfterwards
                        ? fmt::format("{}do {}while ({}); ", loop.pragma, body, loop.condition.code)
                        : fmt::format("{{ {}{}for (; {}; {}) {}}} ", loop.start.plain, loop.pragma,
                                      loop.condition.code, loop.step.code, body),
                    {},
                    !loop.condition.before.empty() || !loop.step.before.empty()};
    takeFlags(whole, loop.start);
    takeFlags(whole, loop.body);
    whole.leavesLoop = false;
    if (whole.needsStep()) {
        // The loop ends for all work-items together, once none has more to do in it.
        const Fragment test = waitUnless(loop.condition, loop.number) +
                              "if (!ss_warp_group_any(ss_lanes, !ss_off)) break; ";
        const Fragment round = blockOf(loop.body).stepping() + resume(loop.number + 1) +
                               expressionStatement(loop.step).stepping();
        whole.inStep = "{ " + loop.start.stepping() + "for (;;) { " +
                       (loop.testsAfterwards ? round + test : test + round) + "} " +
                       resume(loop.number) + "} ";
    }
    return whole;
}

Statement breakStatement(int loop) {
    return jump("break; ", loop);
}

Statement continueStatement(int loop) {
    return jump("continue; ", loop + 1);
}

Statement returnStatement(const Evaluated& value, bool hasValue) {
    return {.plain = hasValue ? "return " + value.code + "; " : "{ " + value.code + "; return; } ",
            .inStep = fmt::format("{}if (!ss_off) {{ {}{}; ss_off = -1; }} ", value.before,
                                  hasValue ? "ss_result = " : "", value.code),
            .meets = !value.before.empty(),
            .returns = true};
}

} // namespace stridescope
