#include "core/language/formula.h"

#include "core/model/pattern.h"
#include "core/model/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <limits>
#include <utility>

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

std::optional<std::int64_t> resultOf(Operator op, std::int64_t left, std::int64_t right) {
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
    // A division takes as long as twenty other operators.
    if (const auto bits = static_cast<std::uint64_t>(right);
        left >= 0 && right > 0 && (bits & (bits - 1)) == 0) {
        return op == Operator::Divide ? left >> std::countr_zero(bits) : left & (right - 1);
    }
    return op == Operator::Divide ? left / right : left % right;
}

/// There is one of these loops for each operator, so that none has to decide what to do.
template <std::size_t Op>
[[gnu::flatten]] bool appliedToEach(Formula::Column& left, const Formula::Column& right) {
    bool succeeds = true;
    for (std::size_t i = 0; i < left.size(); ++i) {
        const std::optional<std::int64_t> result =
            resultOf(static_cast<Operator>(Op), left[i], right[i]);
        succeeds = succeeds && result;
        left[i] = result.value_or(0);
    }
    return succeeds;
}

constexpr auto operatorLoops = []<std::size_t... Op>(std::index_sequence<Op...>) {
    return std::array{&appliedToEach<Op>...};
}(std::make_index_sequence<operators.size()>());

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
    return resultOf(op, left, right);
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
        if (m_cursor.peek().is("random") && m_cursor.peek(1).is("(")) {
            return random();
        }
        return m_cursor.peek().isWord() ? name() : number();
    }

    std::size_t random() {
        const auto key = std::ranges::find(m_names, randomKeyName);
        if (key == m_names.end()) {
            m_cursor.fail("Only the content of a buffer can use random.");
        }
        m_cursor.next();
        const std::size_t position = unary();
        return add({.kind = Node::Kind::Random,
                    .first = position,
                    .second = add({.kind = Node::Kind::Name, .value = key - m_names.begin()})});
    }

    /// A name may be that of a buffer's element, as in "a[i]".
    std::size_t name() {
        if (Cursor ahead = m_cursor; ahead.peek(1).is("[")) {
            const std::string buffer = ahead.next().text;
            const auto found =
                std::ranges::find(m_names, buffer + "[" + spelled(ahead.bracketed()) + "]");
            if (found == m_names.end()) {
                m_cursor.fail("A formula can use a buffer only with the index i, only on an expect "
                              "line, and only if the buffer has content before the launch.");
            }
            m_cursor = ahead;
            return add({.kind = Node::Kind::Name, .value = found - m_names.begin()});
        }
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

void checkFormulaLength(TokenSpan tokens, int line) {
    if (tokens.size() > mostTokens) {
        throw SourceError(line, fmt::format("An expression may have at most {} numbers, names and "
                                            "operators, with each let written out.",
                                            mostTokens));
    }
}

Formula::Formula(TokenSpan tokens, int line, const std::vector<std::string>& names,
                 const std::string& text)
    : m_text(text.empty() ? spelled(tokens) : text), m_line(line) {
    checkFormulaLength(tokens, line);
    Cursor cursor(tokens, line);
    Parser(cursor, names, m_nodes).choice();
    cursor.expectEnd();
}

std::int64_t Formula::operator()(std::span<const std::int64_t> values) const {
    return valueOf(m_nodes.size() - 1, values);
}

Formula::Column Formula::ofEach(std::span<const Column> columns, std::size_t count) const {
    if (std::optional<Column> whole = columnOf(m_nodes.size() - 1, columns, count)) {
        return *std::move(whole);
    }
    // What failed may lie on the side of a choice that is not taken.
    Column results;
    Column values(columns.size());
    for (std::size_t i = 0; i < count; ++i) {
        std::ranges::transform(columns, values.begin(), [i](const Column& column) {
            return column.empty() ? 0 : column[i];
        });
        results.push_back((*this)(values));
    }
    return results;
}

std::optional<Formula::Column> Formula::columnOf(std::size_t index, std::span<const Column> columns,
                                                 std::size_t count) const {
    using enum Node::Kind;
    const Node& node = m_nodes[index];
    if (node.kind == Number || node.kind == Name) {
        return node.kind == Number ? Column(count, node.value) : columns[node.value];
    }
    std::optional<Column> left = columnOf(node.first, columns, count);
    const std::optional<Column> right = columnOf(node.second, columns, count);
    const std::optional<Column> third =
        node.kind == Choice ? columnOf(node.third, columns, count) : Column();
    if (!left || !right || !third) {
        return std::nullopt;
    }
    if (node.kind == Binary) {
        const bool succeeds = operatorLoops.at(static_cast<std::size_t>(node.op))(*left, *right);
        return succeeds ? std::move(left) : std::nullopt;
    }
    for (std::size_t i = 0; i < count; ++i) {
        std::int64_t& value = (*left)[i];
        value = node.kind == Choice   ? (value != 0 ? *right : *third)[i]
                : node.kind == Random ? pattern(value, static_cast<std::uint32_t>((*right)[i]))
                : node.kind == Min    ? std::min(value, (*right)[i])
                                      : std::max(value, (*right)[i]);
    }
    return left;
}

Formula Formula::withValues(std::span<const std::int64_t> values) const {
    Formula folded = *this;
    folded.m_nodes.clear();
    fold(m_nodes.size() - 1, values, folded);
    return folded;
}

void Formula::fold(std::size_t index, std::span<const std::int64_t> values, Formula& into) const {
    using enum Node::Kind;
    Node node = m_nodes[index];
    std::vector<Node>& nodes = into.m_nodes;
    if (node.kind == Number || node.kind == Name) {
        const bool isKnown = node.kind == Name && node.value < std::ssize(values);
        nodes.push_back(isKnown ? Node{.value = values[node.value]} : node);
        return;
    }
    const std::size_t start = nodes.size();
    const auto folded = [&](std::size_t operand) {
        fold(operand, values, into);
        return nodes.size() - 1;
    };
    node.first = folded(node.first);
    if (const Node condition = nodes.back(); node.kind == Choice && condition.kind == Number) {
        nodes.resize(start);
        folded(condition.value != 0 ? node.second : node.third);
        return;
    }
    node.second = folded(node.second);
    node.third = node.kind == Choice ? folded(node.third) : 0;
    const Node left = nodes[node.first];
    const Node right = nodes[node.second];
    nodes.push_back(node);
    // What would fail is kept, because a choice may never come to it.
    if (left.kind == Number && right.kind == Number &&
        (node.kind != Binary || applied(node.op, left.value, right.value))) {
        const std::int64_t value = into(values);
        nodes.resize(start);
        nodes.push_back({.value = value});
    }
}

bool Formula::uses(std::size_t name) const {
    return std::ranges::any_of(m_nodes, [name](const Node& node) {
        return node.kind == Node::Kind::Name && std::cmp_equal(node.value, name);
    });
}

std::string Formula::signature() const {
    std::string text;
    for (const Node& node : m_nodes) {
        text += fmt::format("{} {} {},", static_cast<int>(node.kind), static_cast<int>(node.op),
                            node.value);
    }
    return text;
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
    if (node.kind == Node::Kind::Random) {
        return pattern(left, static_cast<std::uint32_t>(right));
    }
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
