// Statements. lockstep.h writes them.

#include "core/language/translator.h"

#include <fmt/format.h>

#include <utility>

#include <algorithm>

namespace stridescope {

Evaluated Translator::evaluated(const Fragment& code) {
    return {std::exchange(m_frame.before, {}), code};
}

Evaluated Translator::condition() {
    return evaluated(converted(expression(), boolType).code);
}

Statement Translator::block() {
    cursor().expect("{");
    std::vector<Statement> statements;
    while (!cursor().accept("}")) {
        statements.push_back(statement());
    }
    return sequenceOf(statements);
}

Statement Translator::scopedStatement() {
    const Nesting nesting(m_depth, cursor().peek().line);
    m_frame.scopes.emplace_back();
    Statement content = cursor().peek().is("{") ? block() : statement();
    m_frame.scopes.pop_back();
    return content;
}

Statement Translator::statement() {
    const Token& token = cursor().peek();
    if (token.is("{")) {
        return blockOf(scopedStatement());
    }
    if (cursor().accept("#unroll")) {
        cursor().expect("(");
        const Fragment count = cursor().peek().is(")")
                                   ? ""
                                   : std::to_string(std::max<std::int64_t>(
                                         constantExpression("The count after #pragma unroll"), 1));
        cursor().expect(")");
        return cursor().peek().isOneOf({"for", "while", "do"})
                   ? loop("\n#pragma unroll " + count + "\n")
                   : Statement{};
    }
    if (token.isOneOf({"for", "while", "do"})) {
        return loop({});
    }
    if (token.is("if")) {
        return branch();
    }
    if (token.isOneOf({"switch", "case", "default"})) {
        return switchPart();
    }
    if (token.isOneOf({"break", "continue", "return"})) {
        return jump();
    }
    // Assertions are left out, as they are in a build with NDEBUG.
    if (token.isOneOf({";", "assert", "static_assert"})) {
        cursor().until({";"});
        cursor().expect(";");
        return {};
    }
    if (token.isWord() && cursor().peek(1).is(":")) {
        refuse("a label for goto");
    }
    if (token.is("using") || startsType()) {
        return declaration();
    }
    const Operand value = expression();
    cursor().expect(";");
    return expressionStatement(evaluated(lineMark(token.line) + value.code));
}

Statement Translator::branch() {
    cursor().next();
    cursor().accept("constexpr");
    cursor().expect("(");
    const Evaluated test = condition();
    cursor().expect(")");
    const Statement chosen = scopedStatement();
    const Statement other = cursor().accept("else") ? scopedStatement() : Statement{};
    return ifStatement(++m_lastNumber, test, chosen, other);
}

Statement Translator::loop(const Fragment& pragma) {
    const Token& keyword = cursor().next();
    Loop parts{.number = m_lastNumber + 1,
               .pragma = lineMark(keyword.line) + pragma,
               .condition = {.code = "1"},
               .testsAfterwards = keyword.is("do")};
    m_lastNumber += 2;
    m_frame.scopes.emplace_back();
    const auto readBody = [&] {
        m_frame.loops.push_back(parts.number);
        parts.body = scopedStatement();
        m_frame.loops.pop_back();
    };
    if (parts.testsAfterwards) {
        readBody();
        cursor().expect("while");
    }
    cursor().expect("(");
    if (keyword.is("for")) {
        if (Cursor ahead = cursor(); !ahead.until({";", ")"}).empty() && ahead.peek().is(")")) {
            refuse("a loop over a range", "Use a counter.");
        }
        const Nesting nesting(m_depth, keyword.line);
        parts.start = statement();
        parts.condition = cursor().peek().is(";") ? parts.condition : condition();
        cursor().expect(";");
        parts.step = evaluated(cursor().peek().is(")") ? "" : expression().code);
    } else {
        parts.condition = condition();
    }
    cursor().expect(")");
    if (parts.testsAfterwards) {
        cursor().expect(";");
    } else {
        readBody();
    }
    m_frame.scopes.pop_back();
    return loopStatement(parts);
}

Statement Translator::switchPart() {
    const Token& keyword = cursor().next();
    if (!keyword.is("switch")) {
        if (m_frame.loops.empty() || m_frame.loops.back() != 0) {
            refuse("a case that is not directly in its switch");
        }
        const Fragment label =
            keyword.is("case") ? fmt::format("case {}", constantExpression("A case")) : "default";
        cursor().expect(":");
        return {lineMark(keyword.line) + label + ": ; "};
    }
    cursor().expect("(");
    const Evaluated value = evaluated(expression().code);
    cursor().expect(")");
    m_frame.loops.push_back(0);
    const Statement body = scopedStatement();
    m_frame.loops.pop_back();
    if (isInStep() && (body.needsStep() || !value.before.empty())) {
        throw SourceError(keyword.line,
                          "Stridescope cannot translate a switch that holds a warp function, or "
                          "that returns or continues in a function with one. Use if and else.");
    }
    return {fmt::format("switch ({}) {{ {}}} ", value.code, body.plain)};
}

Statement Translator::jump() {
    const Token& keyword = cursor().next();
    Statement result;
    if (keyword.is("return")) {
        Type& wanted = m_frame.instance->result;
        Operand value = cursor().peek().is(";")   ? Operand{}
                        : cursor().peek().is("{") ? construction(wanted)
                                                  : decayed(expression());
        wanted = wanted.kind == Type::Kind::Deduced ? unqualified(value.type) : wanted;
        const bool hasValue =
            wanted.kind != Type::Kind::Void || value.type.kind != Type::Kind::Void;
        result = returnStatement(evaluated(hasValue ? converted(value, wanted).code : value.code),
                                 hasValue);
    } else {
        const auto target =
            std::find_if(m_frame.loops.rbegin(), m_frame.loops.rend(),
                         [&](int number) { return number != 0 || keyword.is("break"); });
        if (target == m_frame.loops.rend()) {
            cursor().fail("This " + keyword.text + " is not in a loop.");
        }
        result = keyword.is("continue") ? continueStatement(*target)
                 : *target == 0         ? Statement{"break; "}
                                        : breakStatement(*target);
    }
    cursor().expect(";");
    return result;
}

} // namespace stridescope
