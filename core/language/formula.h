#pragma once

#include "core/language/tokens.h"

#include <cstdint>
#include <optional>

namespace stridescope {

/// C's binary operators on numbers.
enum class Operator {
    Or,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Equal,
    Unequal,
    Less,
    Greater,
    AtMost,
    AtLeast,
    ShiftLeft,
    ShiftRight,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder
};

std::optional<Operator> operatorOf(const Token& token);
/// From 1. A higher one binds more tightly.
int precedence(Operator op);
/// Nothing after an overflow, a division by zero, or a shift by an impossible amount.
std::optional<std::int64_t> applied(Operator op, std::int64_t left, std::int64_t right);

struct IntegerLiteral {
    std::uint64_t value = 0;
    bool isDecimal = true;
    bool isUnsigned = false;
    bool isLong = false;
};

/// Nothing for any other text, or a number above 64 bits.
std::optional<IntegerLiteral> integerLiteral(std::string_view text);

/// Throws SourceError for more tokens than a Formula takes.
void checkFormulaLength(TokenSpan tokens, int line);

/// An expression in 64-bit whole numbers, with C's operators, min, max and random.
class Formula {
public:
    using Column = std::vector<std::int64_t>;

    /// Only a formula with this name among its own can call random, whose numbers it chooses.
    static constexpr const char* randomKeyName = "the key";

    /// Reads all of the tokens. Throws SourceError, also for a word that is not among `names`.
    /// `text` is what the user wrote, where that is something else.
    Formula(TokenSpan tokens, int line, const std::vector<std::string>& names,
            const std::string& text = {});

    /// Takes a value for each of the names. Throws SourceError.
    std::int64_t operator()(std::span<const std::int64_t> values) const;
    /// The same for `count` elements at once, which is many times as fast. It takes a column for
    /// each name that it uses.
    Column ofEach(std::span<const Column> columns, std::size_t count) const;
    /// A quicker formula that gives the same wherever its first names have these values.
    Formula withValues(std::span<const std::int64_t> values) const;
    bool uses(std::size_t name) const;
    /// Two formulas with the same signature give the same values.
    std::string signature() const;
    const std::string& text() const { return m_text; }
    int line() const { return m_line; }

private:
    struct Node {
        enum class Kind { Number, Name, Binary, Choice, Min, Max, Random };

        Kind kind = Kind::Number;
        std::int64_t value = 0;
        Operator op = Operator::Add;
        std::size_t first = 0;
        std::size_t second = 0;
        std::size_t third = 0;
    };

    class Parser;

    std::int64_t valueOf(std::size_t index, std::span<const std::int64_t> values) const;
    /// Works out both sides of every choice, and gives nothing if any part fails.
    std::optional<Column> columnOf(std::size_t index, std::span<const Column> columns,
                                   std::size_t count) const;

    /// Adds what is left of a node to `into`, where it then comes last.
    void fold(std::size_t index, std::span<const std::int64_t> values, Formula& into) const;

    std::vector<Node> m_nodes; ///< The whole comes last.
    std::string m_text;
    int m_line;
};

} // namespace stridescope
