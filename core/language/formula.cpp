#include "core/language/formula.h"

#include "core/model/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>

namespace stridescope {
namespace {

/// In the order of Operator.
constexpr std::array<std::pair<std::string_view, int>, 18> operators{{{"||", 1},
                                                                      {"&&", 2},
                                                                      {"|", 3},
                                                                      {"^", 4},
                                                                      {"&", 5},
                                                                      {"==", 6},
                                                                      {"!=", 6},
                                                                      {"<", 7},
                                                                      {">", 7},
                                                                      {"<=", 7},
                                                                      {">=", 7},
                                                                      {"<<", 8},
                                                                      {">>", 8},
                                                                      {"+", 9},
                                                                      {"-", 9},
                                                                      {"*", 10},
                                                                      {"/", 10},
                                                                      {"%", 10}}};

constexpr std::size_t mostTokens = 1000;

} // namespace

std::optional<Operator> operatorOf(const Token& token) {
    const auto* found =
        std::ranges::find_if(operators, [&](const auto& entry) { return token.is(entry.first); });
    return found == operators.end()
               ? std::nullopt
               : std::optional(static_cast<Operator>(found - operators.begin()));
}

int precedence(Operator op) {
    return operators.at(static_cast<std::size_t>(op)).second;
}

std::optional<std::int64_t> applied(Operator op, std::int64_t left, std::int64_t right) {
    std::int64_t result = 0;
    const auto unless = [&](bool failed) { return failed ? std::nullopt : std::optional(result); };
    switch (op) {
    case Operator::Or:
        return left != 0 || right != 0;
    case Operator::And:
        return left != 0 && right != 0;
    case Operator::BitOr:
        return left | right;
    case Operator::BitXor:
        return left ^ right;
    case Operator::BitAnd:
        return left & right;
    case Operator::Equal:
        return left == right;
    case Operator::Unequal:
        return left != right;
    case Operator::Less:
        return left < right;
    case Operator::Greater:
        return left > right;
    case Operator::AtMost:
        return left <= right;
    case Operator::AtLeast:
        return left >= right;
    case Operator::ShiftLeft:
        return unless(right < 0 || right > 62 ||
                      __builtin_mul_overflow(left, std::int64_t{1} << right, &result));
    case Operator::ShiftRight:
        return right < 0 || right > 63 ? std::nullopt : std::optional(left >> right);
    case Operator::Add:
        return unless(__builtin_add_overflow(left, right, &result));
    case Operator::Subtract:
        return unless(__builtin_sub_overflow(left, right, &result));
    case Operator::Multiply:
        return unless(__builtin_mul_overflow(left, right, &result));
    case Operator::Divide:
    case Operator::Remainder:
        break;
    }
    if (right == 0 || (right == -1 && left == std::numeric_limits<std::int64_t>::min())) {
        return std::nullopt;
    }
    return op == Operator::Divide ? left / right : left % right;
}

std::optional<IntegerLiteral> integerLiteral(std::string_view text) {
    std::string digits = lowerCase(text);
    std::erase(digits, '\'');
    const int base = digits.starts_with("0x")   ? 16
                     : digits.starts_with("0b") ? 2
                     : digits.starts_with('0')  ? 8
                                                : 10;
    const char* end = digits.data() + digits.size();
    IntegerLiteral literal{.isDecimal = base == 10};
    const auto [stop, error] = std::from_chars(digits.data() + (base == 16 || base == 2 ? 2 : 0),
                                               end, literal.value, base);
    const std::string_view suffix(stop, end);
    constexpr std::array suffixes{"", "u", "l", "ll", "ul", "ull", "lu", "llu"};
    if (error != std::errc() || std::ranges::count(suffixes, suffix) == 0) {
        return std::nullopt;
    }
    literal.isUnsigned = suffix.find('u') != std::string_view::npos;
    literal.isLong = suffix.find('l') != std::string_view::npos;
    return literal;
}

class Formula::Parser {
public:
    Parser(Cursor& cursor, const std::vector<std::string>& names, std::vector<Node>& nodes)
        : m_cursor(cursor), m_names(names), m_nodes(nodes) {}

    std::size_t choice() {
        const Nesting nesting(m_depth, m_cursor.peek().line);
        const std::size_t condition = binary(1);
        if (!m_cursor.accept("?")) {
            return condition;
        }
        const std::size_t chosen = choice();
        m_cursor.expect(":");
        const std::size_t other = choice();
        return add(
            {.kind = Node::Kind::Choice, .first = condition, .second = chosen, .third = other});
    }

private:
    std::size_t add(const Node& node) {
        m_nodes.push_back(node);
        return m_nodes.size() - 1;
    }

    std::size_t combine(Operator op, std::size_t left, std::size_t right) {
        return add({.kind = Node::Kind::Binary, .op = op, .first = left, .second = right});
    }

    std::size_t binary(int lowest) {
        std::size_t left = unary();
        for (auto op = operatorOf(m_cursor.peek()); op && precedence(*op) >= lowest;
             op = operatorOf(m_cursor.peek())) {
            m_cursor.next();
            left = combine(*op, left, binary(precedence(*op) + 1));
        }
        return left;
    }

    std::size_t unary() {
        const Nesting nesting(m_depth, m_cursor.peek().line);
        if (m_cursor.peek().isOneOf({"+", "-", "!", "~"})) {
            const Token& sign = m_cursor.next();
            const std::size_t left = add({.value = sign.is("~") ? -1 : 0});
            return combine(sign.is("!")   ? Operator::Equal
                           : sign.is("+") ? Operator::Add
                                          : Operator::Subtract,
                           left, unary());
        }
        if (m_cursor.accept("(")) {
            const std::size_t inner = choice();
            m_cursor.expect(")");
            return inner;
        }
        if (m_cursor.peek().isOneOf({"min", "max"}) && m_cursor.peek(1).is("(")) {
            const Node::Kind kind = m_cursor.next().is("min") ? Node::Kind::Min : Node::Kind::Max;
            m_cursor.next();
            const std::size_t first = choice();
            m_cursor.expect(",");
            const std::size_t second = choice();
            m_cursor.expect(")");
            return add({.kind = kind, .first = first, .second = second});
        }
        return m_cursor.peek().isWord() ? name() : number();
    }

    std::size_t name() {
        const auto found = std::ranges::find(m_names, m_cursor.peek().text);
        if (found == m_names.end()) {
            m_cursor.fail(fmt::format("{} is not a parameter. Declare it with a line such as \"//@ "
                                      "param {} = 16 in 1..64\".",
                                      inQuotes(m_cursor.peek().text), m_cursor.peek().text));
        }
        m_cursor.next();
        return add({.kind = Node::Kind::Name, .value = found - m_names.begin()});
    }

    std::size_t number() {
        const std::optional<IntegerLiteral> literal = integerLiteral(m_cursor.peek().text);
        if (!literal || literal->value > std::numeric_limits<std::int64_t>::max()) {
            m_cursor.failExpecting("a whole number below 2^63, or a parameter");
        }
        m_cursor.next();
        return add({.value = static_cast<std::int64_t>(literal->value)});
    }

    Cursor& m_cursor;
    const std::vector<std::string>& m_names;
    std::vector<Node>& m_nodes;
    int m_depth = 0;
};

Formula::Formula(TokenSpan tokens, int line, const std::vector<std::string>& names)
    : m_text(spelled(tokens)), m_line(line) {
    Cursor cursor(tokens, line);
    if (tokens.size() > mostTokens) {
        cursor.fail(fmt::format("An expression may have at most {} numbers, names and operators.",
                                mostTokens));
    }
    Parser(cursor, names, m_nodes).choice();
    cursor.expectEnd();
}

std::int64_t Formula::operator()(std::span<const std::int64_t> values) const {
    return valueOf(m_nodes.size() - 1, values);
}

std::int64_t Formula::valueOf(std::size_t index, std::span<const std::int64_t> values) const {
    const Node& node = m_nodes[index];
    if (node.kind == Node::Kind::Number || node.kind == Node::Kind::Name) {
        return node.kind == Node::Kind::Number ? node.value : values[node.value];
    }
    const std::int64_t left = valueOf(node.first, values);
    if (node.kind == Node::Kind::Choice) {
        return valueOf(left != 0 ? node.second : node.third, values);
    }
    if ((node.op == Operator::And && left == 0) || (node.op == Operator::Or && left != 0)) {
        return left != 0 ? 1 : 0;
    }
    const std::int64_t right = valueOf(node.second, values);
    if (node.kind != Node::Kind::Binary) {
        return node.kind == Node::Kind::Min ? std::min(left, right) : std::max(left, right);
    }
    if (const std::optional<std::int64_t> result = applied(node.op, left, right)) {
        return *result;
    }
    throw SourceError(m_line, fmt::format("{} {}.", inQuotes(m_text),
                                          right == 0 ? "divides by zero"
                                                     : "overflows the range of a 64-bit number"));
}

} // namespace stridescope
