#pragma once

#include "core/language/code.h"
#include "core/language/scalar.h"
#include "core/model/keyed.h"

#include <memory>

// The types of CUDA's device code, and how OpenCL C writes them.

namespace stridescope {

struct StructType;

struct Type {
    enum class Kind {
        Void,
        Bool,
        Number,
        Vector,
        Struct,
        Pointer,
        Array,
        Deduced, ///< `auto`, or a template's parameter while it is being worked out.
    };

    Kind kind = Kind::Void;
    Scalar scalar;          ///< Of a number, or of a vector's components.
    std::int64_t count = 0; ///< Of a vector or an array. It is 0 for an array of unknown length.
    std::shared_ptr<const Type> element; ///< Of a pointer or an array.
    SpaceId space = SpaceId::Private;    ///< Where a pointer points.
    const StructType* structure = nullptr;
    bool isConst = false;
    bool isVolatile = false;
    bool isRestrict = false;

    bool isArithmetic() const { return kind == Kind::Bool || kind == Kind::Number; }
    bool isFloat() const { return kind == Kind::Number && scalar.isFloat(); }
    bool isInteger() const { return isArithmetic() && !isFloat(); }
    bool isPointer() const { return kind == Kind::Pointer; }
    bool isArray() const { return kind == Kind::Array; }
};

struct StructType {
    Fragment name; ///< With its keyword.
    Keyed<Type> fields;
    std::int64_t bytes = 0; ///< It is 0 until all the fields are known.
    std::int64_t alignment = 1;
    bool holdsPointer = false;
};

inline Type numberType(Scalar scalar) {
    return {Type::Kind::Number, scalar};
}

inline const Type boolType{Type::Kind::Bool, {Scalar::Kind::Unsigned, 1}};
inline const Type intType = numberType({});
inline const Type uintType = numberType({Scalar::Kind::Unsigned, 4});
inline const Type longType = numberType({Scalar::Kind::Signed, 8});
inline const Type ulongType = numberType({Scalar::Kind::Unsigned, 8});
inline const Type floatType = numberType({Scalar::Kind::Float, 4});
inline const Type doubleType = numberType({Scalar::Kind::Float, 8});

Type pointerTo(Type element, SpaceId space);
Type arrayOf(Type element, std::int64_t count);
Type unqualified(Type type);
/// What is left of an array once all its dimensions are taken away.
const Type& innermost(const Type& type);
/// It is 0 where the size is not known.
std::int64_t sizeOf(const Type& type);
std::int64_t alignmentOf(const Type& type);
/// Whether they are equal but for qualifiers and address spaces.
bool isSameType(const Type& first, const Type& second);
/// The type in which C does arithmetic on two numbers.
Type commonType(const Type& first, const Type& second);
/// The value as this integer type holds it, or nothing if 64 signed bits cannot show that.
std::optional<std::int64_t> wrapped(std::int64_t value, const Type& type);

/// Declares `name`, which may be empty as in a cast, as an object in `space`.
Fragment declared(const Type& type, const Fragment& name = {}, SpaceId space = SpaceId::Private);
Fragment castTo(const Type& type, const Fragment& code);
/// An initialiser that sets everything to zero.
Fragment zeroInitialiser(const Type& type);

} // namespace stridescope
