// Expressions. The source's own operators and brackets are kept, so whatever replaces a part of one
// stands in brackets.

#include "core/language/formula.h"
#include "core/language/translator.h"
#include "core/model/strings.h"

#include <fmt/format.h>

#include <limits>

namespace stridescope {
namespace {

constexpr std::size_t longestCode = std::size_t{1} << 20;

bool isComparison(Operator op) {
    return op >= Operator::Equal && op <= Operator::AtLeast;
}

bool isScalar(const Type& type) {
    return type.isArithmetic() || type.isPointer();
}

bool holdsPointer(const Type& type) {
    const Type& inner = innermost(type);
    return inner.isPointer() || (inner.structure && inner.structure->holdsPointer);
}

/// The first type that can hold it, as C++ chooses.
Type typeOf(const IntegerLiteral& literal) {
    const bool mayBeUnsigned = literal.isUnsigned || !literal.isDecimal;
    if (!literal.isLong && !literal.isUnsigned &&
        literal.value <= std::numeric_limits<std::int32_t>::max()) {
        return intType;
    }
    if (!literal.isLong && mayBeUnsigned &&
        literal.value <= std::numeric_limits<std::uint32_t>::max()) {
        return uintType;
    }
    return literal.isUnsigned || literal.value > std::numeric_limits<std::int64_t>::max()
               ? ulongType
               : longType;
}

} // namespace

Translator::Operand Translator::constantOf(std::int64_t value, const Type& type) {
    return {unqualified(type), castTo(type, fmt::format("{}L", value)), value};
}

Translator::Operand Translator::decayed(const Operand& operand) const {
    if (operand.code.size() > longestCode) {
        refuse("an expression this long");
    }
    if (!operand.type.isArray()) {
        return operand;
    }
    return {pointerTo(*operand.type.element, operand.place.value_or(SpaceId::Private)),
            operand.code};
}

void Translator::tie(const Type& first, const Type& second) {
    if (first.isPointer() && second.isPointer()) {
        m_spaces.unify(first.space, second.space, cursor().peek().line);
    }
    if (first.element && second.element) {
        tie(*first.element, *second.element);
    }
}

Translator::Operand Translator::converted(const Operand& operand, const Type& type) {
    const Operand value = decayed(operand);
    const bool isNull = type.isPointer() && value.constant == 0;
    const bool fits = type.isPointer() && value.type.isPointer()
                          ? isSameType(type, value.type) || type.element->kind == Type::Kind::Void
                          : (type.isArithmetic() && value.type.isArithmetic()) || isNull ||
                                (type.kind == Type::Kind::Bool && value.type.isPointer()) ||
                                (isSameType(type, value.type) && sizeOf(type) > 0);
    if (!fits) {
        cursor().fail("This value does not have the type that is needed here.");
    }
    tie(type, value.type);
    return {unqualified(type), isNull ? castTo(type, "0") : value.code,
            value.constant ? wrapped(*value.constant, type) : std::nullopt};
}

Translator::Operand Translator::cast(const Type& type, const Operand& operand) {
    const Operand value = decayed(operand);
    if (type.isPointer() && value.type.isPointer()) {
        if (holdsPointer(*type.element) && !isSameType(type, value.type)) {
            refuse("a cast that makes a pointer to pointers");
        }
        tie(type, value.type);
    } else if (type.isPointer() && value.constant != 0) {
        refuse("a cast from a number to a pointer", "Add the offset to a pointer instead.");
    } else if (type.kind != Type::Kind::Void && !(isScalar(type) && isScalar(value.type))) {
        return {unqualified(type), "(" + converted(value, type).code + ")"};
    }
    return {unqualified(type), castTo(type, value.code),
            value.constant ? wrapped(*value.constant, type) : std::nullopt};
}

std::int64_t Translator::constantExpression(const std::string& what) {
    const Operand value = conditional();
    if (!value.constant) {
        cursor().fail(what + " must be a whole number that is known before the kernel runs. Use a "
                             "number, a macro or a const variable.");
    }
    return *value.constant;
}

void Translator::refuseHoisting(std::size_t lengthBefore, const std::string& place) const {
    if (m_frame.before.size() != lengthBefore) {
        refuse("a warp function " + place, "Call it in a statement of its own.");
    }
}

Translator::Operand Translator::expression() {
    Operand left = assignment();
    while (cursor().accept(",")) {
        const std::size_t length = m_frame.before.size();
        const Operand right = decayed(assignment());
        refuseHoisting(length, "after a comma");
        left = {right.type, std::move(left.code) + ", " + right.code};
    }
    return left;
}

Translator::Operand Translator::assignment() {
    const Nesting nesting(m_depth, cursor().peek().line);
    Operand target = conditional();
    if (!cursor().peek().isOneOf(
            {"=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="})) {
        return target;
    }
    if (!target.place || target.type.isArray()) {
        cursor().fail("The left side of this assignment is not a variable.");
    }
    const Token& sign = cursor().next();
    Operand value = cursor().peek().is("{") ? construction(target.type) : decayed(assignment());
    if (sign.is("=")) {
        value = converted(value, target.type);
    } else if (!isScalar(target.type) || !value.type.isArithmetic()) {
        refuse("the operator " + sign.text + " for these types");
    }
    return {unqualified(target.type),
            fmt::format("{} {}{} {}", target.code, lineMark(sign.line), sign.text, value.code)};
}

Translator::Operand Translator::conditional() {
    Operand test = binary(1);
    if (!cursor().accept("?")) {
        return test;
    }
    const std::size_t length = m_frame.before.size();
    const Operand chosen = decayed(expression());
    cursor().expect(":");
    const Operand other = decayed(assignment());
    refuseHoisting(length, "in a branch of ?:");
    const bool isMixed = chosen.type.isArithmetic() && other.type.isArithmetic() &&
                         !isSameType(chosen.type, other.type);
    const Type type = isMixed ? commonType(chosen.type, other.type)
                      : other.type.isPointer() && !chosen.type.isPointer() ? other.type
                                                                           : chosen.type;
    const bool isVoid = type.kind == Type::Kind::Void;
    const Operand first = isVoid ? chosen : converted(chosen, type);
    const Operand second = isVoid ? other : converted(other, type);
    // OpenCL C takes no float as the condition.
    return {unqualified(type),
            fmt::format("({} ? {} : ({}))", cast(boolType, test).code, first.code, second.code),
            !test.constant        ? std::nullopt
            : *test.constant != 0 ? first.constant
                                  : second.constant};
}

Translator::Operand Translator::binary(int lowest) {
    Operand left = unary();
    for (auto op = operatorOf(cursor().peek()); op && precedence(*op) >= lowest;
         op = operatorOf(cursor().peek())) {
        const Token& sign = cursor().next();
        const std::size_t length = m_frame.before.size();
        const Operand right = decayed(binary(precedence(*op) + 1));
        if (*op <= Operator::And) {
            refuseHoisting(length, "to the right of " + sign.text);
        }
        left = combined(decayed(left), sign, right);
    }
    return left;
}

Translator::Operand Translator::combined(Operand left, const Token& sign, const Operand& right) {
    const Operator op = *operatorOf(sign);
    if (!isScalar(left.type) || !isScalar(right.type)) {
        refuse("the operator " + sign.text + " on a vector or a struct",
               "Write it out for each component.");
    }
    Operand result{.code = std::move(left.code) + " " + sign.text + " " + right.code};
    if (left.type.isPointer() || right.type.isPointer()) {
        if (op > Operator::And) {
            tie(left.type, right.type);
        }
        result.type = op <= Operator::And || isComparison(op) ? boolType
                      : left.type.kind == right.type.kind
                          ? longType
                          : unqualified(left.type.isPointer() ? left.type : right.type);
        return result;
    }
    const bool shifts = op == Operator::ShiftLeft || op == Operator::ShiftRight;
    const Type common = commonType(left.type, shifts ? intType : right.type);
    result.type = op <= Operator::And || isComparison(op) ? boolType : common;
    const auto first = left.constant ? wrapped(*left.constant, common) : std::nullopt;
    const auto second = right.constant ? wrapped(*right.constant, common) : std::nullopt;
    const auto value = first && second ? applied(op, *first, *second) : std::nullopt;
    result.constant = value ? wrapped(*value, result.type) : std::nullopt;
    return result;
}

Translator::Operand Translator::addressOf(const Operand& object) {
    if (!object.place) {
        cursor().fail("This is not a variable, so it has no address.");
    }
    return {pointerTo(object.type, *object.place),
            object.address.empty() ? "(&" + object.code + ")" : object.address};
}

Translator::Operand Translator::unary() {
    const Token& sign = cursor().peek();
    const Nesting nesting(m_depth, sign.line);
    if (const Cursor start = cursor(); cursor().accept("(")) {
        // (float(x) + 1) begins with a type, and is no cast.
        const bool constructs =
            cursor().peek(1).is("{") || (cursor().peek(1).is("(") && !cursor().peek(2).is("*"));
        if (startsType() && !constructs) {
            const Type type = typeName();
            cursor().expect(")");
            return cursor().peek().is("{") ? postfix(construction(type)) : cast(type, unary());
        }
        cursor() = start;
    }
    if (cursor().accept("sizeof")) {
        return sizeOfOperand();
    }
    if (!sign.isOneOf({"&", "*", "+", "-", "!", "~", "++", "--"})) {
        return postfix(primary());
    }
    cursor().next();
    if (sign.is("&")) {
        return addressOf(unary());
    }
    const Operand operand = decayed(unary());
    const Fragment code = lineMark(sign.line) + "(" + sign.text + " " + operand.code + ")";
    if (sign.is("*") ? !operand.type.isPointer() : !isScalar(operand.type)) {
        refuse("the operator " + sign.text + " for this type");
    }
    if (sign.is("*")) {
        return {*operand.type.element, code, {}, operand.type.space};
    }
    if (sign.isOneOf({"++", "--"})) {
        return {unqualified(operand.type), code};
    }
    const Type type = sign.is("!")               ? boolType
                      : operand.type.isPointer() ? operand.type
                                                 : commonType(operand.type, intType);
    const auto value = !operand.constant ? std::nullopt
                                         : applied(sign.is("!")   ? Operator::Equal
                                                   : sign.is("+") ? Operator::Add
                                                                  : Operator::Subtract,
                                                   sign.is("~") ? -1 : 0, *operand.constant);
    return {type, code, value ? wrapped(*value, type) : std::nullopt};
}

Translator::Operand Translator::sizeOfOperand() {
    const Cursor start = cursor();
    const bool isOfType = cursor().accept("(") && startsType();
    cursor() = isOfType ? cursor() : start;
    const Fragment before = m_frame.before;
    const std::int64_t bytes = sizeOf(isOfType ? typeName() : unary().type);
    m_frame.before = before;
    if (isOfType) {
        cursor().expect(")");
    }
    if (bytes == 0) {
        cursor().fail("The size of this is not known.");
    }
    return constantOf(bytes, ulongType);
}

Translator::Operand Translator::postfix(Operand operand) {
    for (;;) {
        operand.code = decayed(operand).code;
        if (cursor().accept("[")) {
            const Operand pointer = decayed(operand);
            const Operand index = expression();
            if (!pointer.type.isPointer() || !index.type.isInteger()) {
                cursor().fail(pointer.type.isPointer()
                                  ? "An index must be a whole number."
                                  : "This is not an array or a pointer, so it takes no index.");
            }
            cursor().expect("]");
            operand = {*pointer.type.element,
                       pointer.code + "[" + index.code + "]",
                       {},
                       pointer.type.space};
        } else if (cursor().accept(".")) {
            operand = member(operand);
        } else if (const Operand pointer = decayed(operand);
                   pointer.type.isPointer() && cursor().accept("->")) {
            operand =
                member({*pointer.type.element, "(*" + pointer.code + ")", {}, pointer.type.space});
        } else if (cursor().peek().isOneOf({"++", "--"}) && isScalar(operand.type)) {
            operand = {unqualified(operand.type), operand.code + cursor().next().text};
        } else {
            return operand;
        }
    }
}

Translator::Operand Translator::member(const Operand& object) {
    const Token& name = cursor().expectWord("a member's name");
    const Type* field =
        object.type.structure ? object.type.structure->fields.find(name.text) : nullptr;
    const std::size_t component =
        name.text.size() == 1 ? std::string_view("xyzw").find(name.text) : 4;
    if (!field && (object.type.kind != Type::Kind::Vector ||
                   component >= static_cast<std::size_t>(object.type.count))) {
        cursor().fail("This has no member named " + inQuotes(name.text) + ".");
    }
    Operand part{field ? *field : numberType(object.type.scalar),
                 object.code + "." + (field ? translatedName(name.text) : name.text),
                 {},
                 object.place};
    part.type.isConst = part.type.isConst || object.type.isConst;
    if (!field && object.place) {
        const Type view{.kind = Type::Kind::Struct,
                        .structure = &structOf(object.type.scalar, object.type.count),
                        .isConst = object.type.isConst};
        part.address =
            fmt::format("(&{}->{})", castTo(pointerTo(view, *object.place), "&" + object.code),
                        translatedName(name.text));
        // A compiler may write the whole vector for one component, while another thread writes the
        // next.
        if (cursor().peek().isOneOf(
                {"=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", "++", "--"}) &&
            *object.place != SpaceId::Private) {
            part.code = "(*" + part.address + ")";
        }
    }
    return part;
}

Translator::Operand Translator::literal() {
    const Token& token = cursor().next();
    Fragment text = printable(token.text);
    if (token.kind == Token::Kind::String) {
        while (cursor().peek().kind == Token::Kind::String) {
            text.pop_back();
            text += printable(cursor().next().text).substr(1);
        }
        return {pointerTo(numberType({Scalar::Kind::Signed, 1}), SpaceId::Constant), text};
    }
    if (token.kind == Token::Kind::Character) {
        const Type type = numberType({Scalar::Kind::Signed, 1});
        return {type, text, text.size() == 3 ? wrapped(text[1], type) : std::nullopt};
    }
    if (const std::optional<IntegerLiteral> whole = integerLiteral(text)) {
        const Type type = typeOf(*whole);
        return {type,
                fmt::format("{}{}{}", whole->value,
                            type.scalar.kind == Scalar::Kind::Unsigned ? "U" : "",
                            type.scalar.bytes == 8 ? "L" : ""),
                wrapped(static_cast<std::int64_t>(whole->value), type)};
    }
    std::erase(text, '\'');
    const char last = lowerCase(text).back();
    if (text.find_first_of(".eEpP") == Fragment::npos || (last != 'f' && last > '9')) {
        throw SourceError(token.line, inQuotes(token.text) +
                                          " is not a number that Stridescope can translate.");
    }
    return {last == 'f' ? floatType : doubleType, text};
}

Translator::Operand Translator::construction(Type type) {
    if (cursor().peek().is("{")) {
        const Operand value = initialiser(type);
        return {unqualified(type),
                type.structure ? "((" + declared(unqualified(type)) + ")" + value.code + ")"
                               : cast(type, value).code,
                value.constant};
    }
    cursor().expect("(");
    if (!isScalar(type) &&
        (cursor().peek().is(")") || Cursor(cursor().rest()).until({",", ")"}).size() <
                                        Cursor(cursor().rest()).until({")"}).size())) {
        refuse("a constructor", "Use braces, or a function such as make_float4.");
    }
    Operand value = cast(type, cursor().peek().is(")") ? constantOf(0, intType) : assignment());
    cursor().expect(")");
    return value;
}

Translator::Operand Translator::primary() {
    using enum Token::Kind;
    const Token& token = cursor().peek();
    if (token.kind == Number || token.kind == String || token.kind == Character) {
        return literal();
    }
    if (cursor().accept("(")) {
        Operand inner = expression();
        cursor().expect(")");
        inner.code = lineMark(token.line) + "(" + inner.code + ")";
        return inner;
    }
    if (token.isOneOf({"static_cast", "reinterpret_cast", "const_cast"})) {
        cursor().next();
        cursor().expect("<");
        const Type type = typeName();
        cursor().expect(">");
        cursor().expect("(");
        const Operand value = expression();
        cursor().expect(")");
        return cast(type, value);
    }
    if (token.is("[")) {
        refuse("a lambda", "Write it as a __device__ function.");
    }
    if (!token.isWord() && !token.is("::")) {
        cursor().failExpecting("a value");
    }
    return startsType() ? construction(specifiers().type) : named();
}

Translator::Operand Translator::named() {
    skipNamespaces();
    const Token& name = cursor().expectWord("a name");
    if (const Symbol* symbol = find(name.text)) {
        return use(*symbol, name.line);
    }
    if (const std::optional<Operand> value = builtInValue(name)) {
        return *value;
    }
    return call(name);
}

} // namespace stridescope
