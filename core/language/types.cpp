#include "core/language/types.h"

#include "core/model/units.h"

#include <fmt/format.h>

#include <algorithm>

namespace stridescope {

Type pointerTo(Type element, SpaceId space) {
    return {.kind = Type::Kind::Pointer,
            .element = std::make_shared<Type>(std::move(element)),
            .space = space};
}

Type arrayOf(Type element, std::int64_t count) {
    return {.kind = Type::Kind::Array,
            .count = count,
            .element = std::make_shared<Type>(std::move(element))};
}

Type unqualified(Type type) {
    type.isConst = type.isVolatile = type.isRestrict = false;
    return type;
}

const Type& innermost(const Type& type) {
    return type.isArray() ? innermost(*type.element) : type;
}

std::int64_t sizeOf(const Type& type) {
    switch (type.kind) {
    case Type::Kind::Bool:
    case Type::Kind::Number:
        return type.scalar.bytes;
    case Type::Kind::Vector:
        return type.scalar.bytes * type.count;
    case Type::Kind::Struct:
        return type.structure->bytes;
    case Type::Kind::Pointer:
        return 8;
    case Type::Kind::Array:
        return sizeOf(*type.element) * type.count;
    default:
        return 0;
    }
}

std::int64_t alignmentOf(const Type& type) {
    const Type& inner = innermost(type);
    return inner.structure ? inner.structure->alignment : sizeOf(inner);
}

bool isSameType(const Type& first, const Type& second) {
    return first.kind == second.kind && first.scalar == second.scalar &&
           first.count == second.count && first.structure == second.structure &&
           (!first.element || isSameType(*first.element, *second.element));
}

Type commonType(const Type& first, const Type& second) {
    const auto promoted = [](const Type& type) {
        return type.scalar.bytes < 4 ? Scalar{} : type.scalar;
    };
    const auto rank = [](const Scalar& scalar) {
        return std::tuple(scalar.isFloat(), scalar.bytes, scalar.kind);
    };
    return numberType(std::ranges::max(promoted(first), promoted(second), {}, rank));
}

std::optional<std::int64_t> wrapped(std::int64_t value, const Type& type) {
    if (type.kind == Type::Kind::Bool) {
        return value != 0 ? 1 : 0;
    }
    if (!type.isInteger() || type.scalar.bytes == 8) {
        return type.isInteger() && type.scalar.holds(value) ? std::optional(value) : std::nullopt;
    }
    const std::int64_t range = pow2(8 * type.scalar.bytes);
    const std::int64_t low = value & (range - 1);
    return type.scalar.holds(low) ? low : low - range;
}

Fragment declared(const Type& type, const Fragment& name, SpaceId space) {
    if (type.isArray()) {
        return declared(*type.element,
                        name + (type.count > 0 ? fmt::format("[{}]", type.count) : "[]"), space);
    }
    const Fragment qualifiers =
        spaceMark(space) + (type.isConst ? "const " : "") + (type.isVolatile ? "volatile " : "");
    if (type.isPointer()) {
        const Fragment pointer = "* " + qualifiers + (type.isRestrict ? "restrict " : "") + name;
        return declared(*type.element, type.element->isArray() ? "(" + pointer + ")" : pointer,
                        type.space);
    }
    const Fragment base = type.kind == Type::Kind::Bool     ? "bool"
                          : type.kind == Type::Kind::Number ? type.scalar.name()
                          : type.kind == Type::Kind::Vector
                              ? type.scalar.name() + std::to_string(type.count)
                          : type.structure ? type.structure->name
                                           : "void";
    return qualifiers + base + (name.empty() ? "" : " ") + name;
}

Fragment castTo(const Type& type, const Fragment& code) {
    return "((" + declared(unqualified(type)) + ")(" + code + "))";
}

Fragment zeroInitialiser(const Type& type) {
    if (type.isArray() || type.structure) {
        return "{" +
               zeroInitialiser(type.isArray() ? *type.element
                                              : type.structure->fields.begin()->second) +
               "}";
    }
    return castTo(type, "0");
}

} // namespace stridescope
