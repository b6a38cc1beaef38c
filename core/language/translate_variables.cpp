// Declarations of variables and types, inside functions and outside them.

#include "core/language/translator.h"
#include "core/model/strings.h"

#include <fmt/format.h>

namespace stridescope {
namespace {

/// Puts the initialiser's type in the place of `auto`.
Type deduced(const Type& written, const Type& actual) {
    if (written.kind == Type::Kind::Deduced) {
        Type type = actual;
        type.isConst = actual.isConst || written.isConst;
        return type;
    }
    Type type = written;
    if (written.isPointer() && actual.isPointer()) {
        type.element = std::make_shared<Type>(deduced(*written.element, *actual.element));
    }
    return type;
}

bool isDeduced(const Type& type) {
    return type.element ? isDeduced(*type.element) : type.kind == Type::Kind::Deduced;
}

} // namespace

Statement Translator::declaration() {
    if (cursor().accept("using")) {
        if (cursor().peek(1).is("=")) {
            const Token& name = cursor().expectWord("a name");
            cursor().next();
            define({name.text, name.line}, {{typeName()}, true});
        }
        cursor().until({";"});
        cursor().expect(";");
        return {};
    }
    const Specifiers read = specifiers();
    std::vector<Statement> parts;
    for (bool isFirst = true; isFirst ? !cursor().peek().is(";") : cursor().accept(",");
         isFirst = false) {
        Declarator named = declarator(read.type);
        if (named.name.empty()) {
            cursor().failExpecting("a name");
        }
        named.type.isConst = named.type.isConst || (read.isConstexpr && !named.type.isArray());
        const bool isConst = innermost(named.type).isConst || read.isConstexpr;
        const bool hasValue = cursor().peek().isOneOf({"=", "{", "("});
        if (read.isTypedef) {
            define(named, {{named.type}, true});
        } else if (!m_frame.instance && hasValue && (isConst || read.isConstantMemory)) {
            defineFileConstant(read, named);
        } else if (read.isShared || read.isConstantMemory || read.isDevice) {
            defineStorage(read, named);
        } else if (!m_frame.instance) {
            cursor().fail(inQuotes(named.name) +
                          " is a variable of the host, which a kernel cannot use. Make it const, "
                          "or pass it as an argument.");
        } else if ((read.isStatic && !isConst) || read.isExtern) {
            refuse("a static or extern variable in a function");
        } else {
            parts.push_back(variable(read, named));
        }
    }
    cursor().expect(";");
    return sequenceOf(parts);
}

Statement Translator::variable(const Specifiers& read, Declarator named) {
    const Fragment name = translatedName(named.name);
    const Fragment start = lineMark(named.line);
    if (named.isReference || isDeduced(named.type)) {
        cursor().expect("=");
        Operand value = assignment();
        const bool binds =
            named.isReference && value.place &&
            (named.type.kind == Type::Kind::Deduced || isSameType(named.type, value.type));
        if (named.isReference && !binds && !named.type.isConst) {
            cursor().fail("This reference needs a variable of its own type.");
        }
        if (binds) {
            const Operand address = addressOf(value);
            define(named, {{value.type, "(*" + name + ")", {}, value.place}});
            return declarationStatement(
                evaluated(start + declared(address.type, name) + " = " + guarded(address)));
        }
        named.type = deduced(named.type, unqualified(decayed(value).type));
        value = converted(value, named.type);
        define(named, {{named.type, name, named.type.isConst ? value.constant : std::nullopt,
                        SpaceId::Private}});
        return declarationStatement(
            evaluated(start + declared(named.type, name) + " = " + guarded(value)));
    }
    // As in C, the name is already visible in its own initialiser.
    define(named, {{named.type, name, {}, SpaceId::Private}});
    Operand value;
    if (cursor().accept("=") || cursor().peek().is("{")) {
        value = initialiser(named.type);
    } else if (cursor().peek().is("(")) {
        value = construction(named.type);
        value.code = guarded(value);
    } else if (isInStep() && !named.type.isArray() && sizeOf(named.type) > 0) {
        // A lane may pass a variable that it never set to a shuffle, which the trace would report.
        value.code = zeroInitialiser(named.type);
    }
    if (sizeOf(named.type) == 0) {
        cursor().fail("The size of " + inQuotes(named.name) + " is not known.");
    }
    Operand& defined = m_frame.scopes.back().at(named.name).value;
    defined.type = named.type;
    defined.constant = named.type.isConst ? value.constant : std::nullopt;
    // Code often views a thread's own array as vectors.
    const std::int64_t alignment =
        std::max(read.alignment,
                 named.type.isArray() ? std::max<std::int64_t>(alignmentOf(named.type), 16) : 0);
    return declarationStatement(
        evaluated(start + declared(named.type, name) +
                  (alignment > 0 ? fmt::format(" __attribute__((aligned({})))", alignment) : "") +
                  (value.code.empty() ? "" : " = " + value.code)));
}

void Translator::defineStorage(const Specifiers& read, const Declarator& named) {
    using enum Storage::Kind;
    if (read.isShared ? cursor().peek().isOneOf({"=", "{"}) : m_frame.instance != nullptr) {
        cursor().fail(read.isShared
                          ? "Shared memory cannot have an initial value."
                          : "Declare a __constant__ or __device__ variable outside the function.");
    }
    if (cursor().peek().isOneOf({"=", "{"})) {
        refuse("the initial value of a __device__ variable",
               "Remove it, and fill the variable from a line of the header.");
    }
    const Storage::Kind kind = !read.isShared ? Buffer : read.isExtern ? DynamicShared : Shared;
    const Type& inner = innermost(named.type);
    if (sizeOf(kind == DynamicShared ? inner : named.type) == 0 || named.isReference) {
        cursor().fail("The size of " + inQuotes(named.name) + " is not known.");
    }
    if (kind == Buffer &&
        (inner.isPointer() || (inner.structure && inner.structure->holdsPointer))) {
        refuse("a __constant__ or __device__ variable that holds a pointer");
    }
    // Translations of one function that differ only in their address spaces share its variables.
    const std::string key = fmt::format("{} {}", static_cast<const void*>(cursor().rest().data()),
                                        m_frame.bindingsText);
    const Storage& storage =
        m_storage
            .try_emplace(key, Storage{kind, named.name, ++m_lastNumber, named.line, named.type,
                                      read.isShared           ? SpaceId::Local
                                      : read.isConstantMemory ? SpaceId::Constant
                                                              : SpaceId::Global})
            .first->second;
    define(named,
           {{storage.type, "(*" + storage.pointer() + ")", {}, storage.space}, false, &storage});
}

void Translator::defineFileConstant(const Specifiers& read, Declarator named) {
    cursor().accept("=");
    if (named.type.kind == Type::Kind::Deduced ||
        (named.type.isArithmetic() && !cursor().peek().is("{"))) {
        const Operand value = assignment();
        const Type type = named.type.isArithmetic() ? named.type : value.type;
        if (!type.isArithmetic() || (read.isConstantMemory && !named.type.isConst)) {
            refuse("this variable outside a function",
                   "Declare a number with const, and without __constant__.");
        }
        const Operand number = cast(type, value);
        define(named, {number.constant ? constantOf(*number.constant, type) : number});
        return;
    }
    if (innermost(named.type).isPointer()) {
        refuse("a pointer outside a function");
    }
    const Operand value = initialiser(named.type);
    const Fragment name = translatedName(named.name, ++m_lastNumber);
    m_output += lineMark(named.line) + declared(named.type, name, SpaceId::Constant) + " = " +
                value.code + "; ";
    define(named, {{named.type, name, value.constant, SpaceId::Constant}});
}

Fragment Translator::guarded(const Operand& value) const {
    if (!isInStep() || value.constant) {
        return value.code;
    }
    const Fragment zero =
        (value.type.structure ? "(" + declared(unqualified(value.type)) + ")" : "") +
        zeroInitialiser(value.type);
    return "(ss_off ? " + zero + " : (" + value.code + "))";
}

Translator::Operand Translator::initialiser(Type& type) {
    const Nesting nesting(m_depth, cursor().peek().line);
    if (!cursor().peek().is("{")) {
        Operand value = converted(assignment(), type);
        value.code = guarded(value);
        return value;
    }
    if (sizeOf(innermost(type)) == 0) {
        cursor().fail("A list cannot give a value to this type.");
    }
    const Detour inside(*this, cursor().bracketed());
    if (cursor().atEnd()) {
        return {type, zeroInitialiser(type), wrapped(0, type)};
    }
    Operand value = type.isArithmetic() || type.isPointer() ? initialiser(type)
                                                            : Operand{type, listedValues(type)};
    cursor().expectEnd();
    return value;
}

Fragment Translator::listedValues(Type& type) {
    const std::int64_t room = type.structure ? std::ssize(type.structure->fields) : type.count;
    std::vector<Fragment> values;
    do {
        Type part = type.structure   ? type.structure->fields.begin()[std::ssize(values)].second
                    : type.isArray() ? *type.element
                                     : numberType(type.scalar);
        const bool isAggregate = !part.isArithmetic() && !part.isPointer();
        if (isAggregate && cursor().peek().is("0") && cursor().rest().size() == 1) {
            cursor().next();
            values.push_back(zeroInitialiser(part));
        } else if (part.isArray() && !cursor().peek().is("{")) {
            // The inner braces may be left out.
            values.push_back(listedValues(part));
        } else {
            const Fragment value = initialiser(part).code;
            values.push_back(type.kind == Type::Kind::Vector ? castTo(part, value) : value);
        }
        cursor().accept(",");
    } while (!cursor().atEnd() && std::ssize(values) != room);
    if (type.kind == Type::Kind::Vector) {
        values.resize(room, castTo(numberType(type.scalar), "0"));
        return castTo(type, joined(values, ", "));
    }
    type.count = type.isArray() && room == 0 ? std::ssize(values) : type.count;
    return "{" + joined(values, ", ") + "}";
}

} // namespace stridescope
