// Reads types: the specifiers of a declaration, structs, enums and declarators.

#include "core/language/translator.h"
#include "core/model/strings.h"
#include "core/model/units.h"

#include <fmt/format.h>

namespace stridescope {
namespace {

constexpr std::int64_t largestObjectBytes = pow2(40);

bool isIntegerWord(const Token& token) {
    return token.isOneOf({"signed", "unsigned", "char", "short", "int", "long"});
}

/// These change nothing in what a kernel computes.
bool isHint(const Token& token) {
    return token.isOneOf({"inline", "__inline", "__inline__", "__forceinline__", "__noinline__",
                          "__host__", "__global__", "register", "typename"});
}

bool isQualifier(const Token& token) {
    return isHint(token) || isAttribute(token) ||
           token.isOneOf({"const", "constexpr", "volatile", "typedef", "static", "extern",
                          "__shared__", "__constant__", "__device__", "__managed__"});
}

Type qualified(Type type, bool isConst, bool isVolatile) {
    if (type.isArray()) {
        return arrayOf(qualified(*type.element, isConst, isVolatile), type.count);
    }
    type.isConst = type.isConst || isConst;
    type.isVolatile = type.isVolatile || isVolatile;
    return type;
}

} // namespace

std::optional<Type> Translator::builtInType(const std::string& name) {
    if (name == "void" || name == "bool" || name == "auto") {
        return name == "bool" ? boolType
                              : Type{name == "void" ? Type::Kind::Void : Type::Kind::Deduced};
    }
    if (const std::optional<Scalar> scalar = scalarNamed(name)) {
        return numberType(*scalar);
    }
    const std::string vector = name == "dim3" ? "uint3" : name;
    const std::int64_t count = vector.empty() ? 0 : vector.back() - '0';
    const std::optional<Scalar> scalar = scalarNamed(vector.substr(0, vector.size() - 1));
    if (!scalar || count < 1 || count > 4) {
        return std::nullopt;
    }
    if (count % 2 == 0) {
        return Type{Type::Kind::Vector, *scalar, count};
    }
    // OpenCL's float3 takes 16 bytes, and CUDA's 12.
    return Type{.kind = Type::Kind::Struct, .structure = &structOf(*scalar, count)};
}

const StructType& Translator::structOf(Scalar scalar, std::int64_t count) {
    const std::string name = scalar.name() + std::to_string(count);
    if (!m_vectorStructs.contains(name)) {
        StructType& structure = m_vectorStructs[name];
        structure = {"struct " + translatedName(name, ++m_lastNumber),
                     {},
                     count * scalar.bytes,
                     scalar.bytes * (count % 2 == 0 ? count : 1)};
        m_output += structure.name + " { ";
        for (const char component : std::string_view("xyzw", count)) {
            structure.fields.set({&component, 1}, numberType(scalar));
            m_output += declared(numberType(scalar), translatedName({&component, 1})) + "; ";
        }
        m_output += fmt::format("}} __attribute__((aligned({}))); ", structure.alignment);
    }
    return m_vectorStructs.at(name);
}

bool Translator::startsType() {
    const Cursor start = cursor();
    skipNamespaces();
    const Token token = cursor().peek();
    cursor() = start;
    if (!token.isWord() || isQualifier(token) || token.isOneOf({"struct", "union", "enum"})) {
        return token.isWord();
    }
    const Symbol* symbol = find(token.text);
    return symbol ? symbol->isType : builtInType(token.text).has_value();
}

void Translator::readAttribute(std::int64_t& alignment) {
    const Token& word = cursor().next();
    if (!cursor().peek().is("(")) {
        cursor().failExpecting("\"(\"");
    }
    const Detour inside(*this, cursor().bracketed());
    if (word.is("__attribute__")) {
        cursor().expect("(");
        if (cursor().peek().isOneOf({"always_inline", "noinline", "unused"}) &&
            cursor().peek(1).is(")")) {
            return;
        }
        if (!cursor().accept("aligned")) {
            refuse("the attribute " + inQuotes(cursor().peek().text));
        }
    } else if (!word.isOneOf({"__align__", "alignas"})) {
        return;
    }
    alignment = constantExpression("An alignment");
    if (!isPow2(alignment) || alignment > 4096) {
        cursor().fail("An alignment must be a power of two, up to 4096.");
    }
}

bool Translator::readQualifier(Specifiers& read) {
    const Token& token = cursor().peek();
    if (isAttribute(token)) {
        readAttribute(read.alignment);
        return true;
    }
    if (!isQualifier(token) && !(read.isExtern && token.is("\"C\""))) {
        return false;
    }
    const auto note = [&](bool& flag, std::initializer_list<std::string_view> words) {
        flag = flag || token.isOneOf(words);
    };
    note(read.type.isConst, {"const"});
    note(read.type.isVolatile, {"volatile"});
    note(read.isTypedef, {"typedef"});
    note(read.isStatic, {"static"});
    note(read.isExtern, {"extern"});
    note(read.isShared, {"__shared__"});
    note(read.isConstantMemory, {"__constant__"});
    note(read.isDevice, {"__device__", "__managed__"});
    note(read.isConstexpr, {"constexpr"});
    cursor().next();
    return true;
}

Translator::Specifiers Translator::specifiers() {
    const Nesting nesting(m_depth, cursor().peek().line);
    Specifiers read;
    std::optional<Type> type;
    std::vector<std::string> integerWords;
    for (;;) {
        if (readQualifier(read)) {
            continue;
        }
        if (!type && isIntegerWord(cursor().peek())) {
            integerWords.push_back(cursor().next().text);
        } else if (!type && integerWords.empty()) {
            type = namedType();
        } else {
            break;
        }
    }
    if (cursor().peek().is("double")) {
        refuse("\"long double\"");
    }
    read.type = qualified(type ? *type : numberType(*scalarNamed(joined(integerWords, " "))),
                          read.type.isConst, read.type.isVolatile);
    return read;
}

Type Translator::namedType() {
    if (cursor().peek().isOneOf({"struct", "union", "enum"})) {
        return cursor().peek().is("enum") ? enumType() : structType();
    }
    skipNamespaces();
    const Token& name = cursor().expectWord("a type");
    if (const Symbol* symbol = find(name.text)) {
        if (!symbol->isType) {
            throw SourceError(name.line, inQuotes(name.text) + " is not a type.");
        }
        return withNewSpaces(symbol->value.type);
    }
    if (const std::optional<Type> type = builtInType(name.text)) {
        return *type;
    }
    refuseName(name);
}

Type Translator::withNewSpaces(Type type) {
    if (type.element) {
        type.element = std::make_shared<Type>(withNewSpaces(*type.element));
        type.space = type.isPointer() ? m_spaces.unknown() : type.space;
    }
    return type;
}

Type Translator::structType() {
    const Token& keyword = cursor().next();
    std::int64_t alignment = 1;
    while (isAttribute(cursor().peek())) {
        readAttribute(alignment);
    }
    if (cursor().peek().isWord() && !cursor().peek(1).isOneOf({"{", ":"})) {
        // `struct Node;` only promises a definition.
        return cursor().peek(1).is(";") ? (cursor().next(), Type{}) : namedType();
    }
    const std::string name = cursor().peek().isWord() ? cursor().next().text : "";
    if (!cursor().peek().is("{")) {
        refuse("a struct that inherits from another");
    }
    StructType& structure = m_structs.emplace_back(
        StructType{keyword.text + " " + translatedName(name, ++m_lastNumber)});
    Type type{.kind = Type::Kind::Struct, .structure = &structure};
    if (!name.empty()) {
        define({name, keyword.line}, {{type}, true});
    }
    readFields(structure, keyword.is("union"), alignment);
    return type;
}

void Translator::readFields(StructType& structure, bool isUnion, std::int64_t alignment) {
    Fragment code = lineMark(cursor().peek().line) + structure.name + " { ";
    std::int64_t bytes = 0;
    for (const Detour inside(*this, cursor().bracketed()); !cursor().atEnd();
         cursor().expect(";")) {
        if (Cursor ahead = cursor();
            !ahead.until({"(", ";", "["}).empty() && ahead.peek().is("(")) {
            refuse("a struct that has functions or constructors",
                   "Write them as __device__ functions outside it.");
        }
        const Specifiers read = specifiers();
        do {
            const Declarator field = declarator(read.type);
            if (!cursor().peek().isOneOf({",", ";"}) || field.name.empty() || field.isReference ||
                read.isStatic || read.isTypedef || sizeOf(field.type) == 0 ||
                structure.fields.contains(field.name) || structure.fields.size() == 1000) {
                refuse("this member of a struct",
                       "It must be a plain variable with a name of its own, and no initial value.");
            }
            const Type& inner = innermost(field.type);
            structure.holdsPointer = structure.holdsPointer || inner.isPointer() ||
                                     (inner.structure && inner.structure->holdsPointer);
            structure.fields.set(field.name, field.type);
            alignment = std::max(alignment, alignmentOf(field.type));
            bytes = isUnion ? std::max(bytes, sizeOf(field.type))
                            : roundUp(bytes, alignmentOf(field.type)) + sizeOf(field.type);
            code += lineMark(field.line) + declared(field.type, translatedName(field.name)) + "; ";
        } while (cursor().accept(","));
    }
    while (isAttribute(cursor().peek())) {
        std::int64_t wanted = 1;
        readAttribute(wanted);
        alignment = std::max(alignment, wanted);
    }
    if (bytes == 0 || bytes > largestObjectBytes || (isUnion && structure.holdsPointer)) {
        refuse("a struct that is empty or huge, or a union that holds a pointer");
    }
    structure.alignment = alignment;
    structure.bytes = roundUp(bytes, alignment);
    m_output += code + fmt::format("}} __attribute__((aligned({}))); ", alignment);
}

Type Translator::enumType() {
    cursor().next();
    if (!cursor().accept("class")) {
        cursor().accept("struct");
    }
    if (cursor().peek().isWord() && !cursor().peek(1).isOneOf({"{", ":"})) {
        return namedType();
    }
    const Token name = cursor().peek().isWord() ? cursor().next() : Token{};
    Type type = cursor().accept(":") ? specifiers().type : intType;
    if (!type.isInteger()) {
        cursor().fail("An enum's type must be an integer.");
    }
    if (name.isWord()) {
        define({name.text, name.line}, {{type}, true});
    }
    cursor().expect("{");
    for (std::int64_t value = 0; !cursor().accept("}"); ++value) {
        const Token& each = cursor().expectWord("a name");
        value = cursor().accept("=") ? constantExpression("An enum's value") : value;
        if (!type.scalar.holds(value) || value > largestObjectBytes) {
            refuse("an enum's value that its type cannot hold");
        }
        define({each.text, each.line}, {constantOf(value, type)});
        if (!cursor().peek().is("}")) {
            cursor().expect(",");
        }
    }
    return type;
}

Type Translator::withDimensions(const Type& element) {
    const Nesting nesting(m_depth, cursor().peek().line);
    if (!cursor().accept("[")) {
        return element;
    }
    const bool isOpen = cursor().peek().is("]");
    const std::int64_t count = isOpen ? 0 : constantExpression("An array's length");
    cursor().expect("]");
    const Type inner = withDimensions(element);
    if (!isOpen &&
        (count < 1 || count > largestObjectBytes / std::max<std::int64_t>(sizeOf(inner), 1))) {
        cursor().fail(fmt::format("An array cannot have {} elements.", count));
    }
    return arrayOf(inner, count);
}

Translator::Declarator Translator::declarator(Type type) {
    const Nesting nesting(m_depth, cursor().peek().line);
    if (cursor().accept("*")) {
        type = pointerTo(std::move(type), m_spaces.unknown());
        while (cursor().peek().isOneOf({"const", "volatile", "__restrict__", "__restrict"})) {
            const Token& word = cursor().next();
            (word.is("const")      ? type.isConst
             : word.is("volatile") ? type.isVolatile
                                   : type.isRestrict) = true;
        }
        return declarator(type);
    }
    if (cursor().peek().is("(") && cursor().peek(1).isOneOf({"*", "&"})) {
        const TokenSpan inner = cursor().bracketed();
        if (cursor().peek().is("(")) {
            refuse("a pointer to a function");
        }
        type = withDimensions(type);
        const Detour inside(*this, inner);
        Declarator whole = declarator(type);
        cursor().expectEnd();
        return whole;
    }
    Declarator read{.isReference = cursor().accept("&")};
    const Token& name = cursor().peek();
    if (name.kind == Token::Kind::Number && !name.macro.empty()) {
        cursor().fail(fmt::format(
            "{0} is a macro, so it cannot be a variable's name too. A parameter in capital letters "
            "is always a macro. Rename the parameter in the header, to {1} for example.",
            name.macro, lowerCase(name.macro)));
    }
    read.line = name.line;
    read.name = name.isWord() ? cursor().next().text : "";
    read.type = withDimensions(type);
    return read;
}

Type Translator::typeName() {
    const Declarator read = declarator(specifiers().type);
    if (read.isReference) {
        refuse("a cast to a reference",
               "Cast a pointer instead, as in *reinterpret_cast<float4*>(&x).");
    }
    if (!read.name.empty()) {
        cursor().fail(inQuotes(read.name) + " was not expected after this type.");
    }
    return read.type;
}

} // namespace stridescope
