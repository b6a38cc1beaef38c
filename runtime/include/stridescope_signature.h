// Writes the types of a kernel's parameters into its PTX, where Stridescope reads them.
#pragma once

namespace __stridescope {

// As in core/language/program.h and core/language/scalar.h.
enum Kind { Number, Buffer, Other = 4 };
enum ScalarKind { None = -1, Signed, Unsigned, Float };

struct Parameter {
    long long kind, scalarKind, scalarBytes, elementBytes, isVector, isConst;
};

template <class Type, bool = __is_enum(Type)>
struct ScalarOf {
    using Scalar = Type;
};
template <class Type>
struct ScalarOf<Type, true> {
    using Scalar = __underlying_type(Type);
};

#define STRIDESCOPE_VECTOR(name)                                                                   \
    template <>                                                                                    \
    struct ScalarOf<name> {                                                                        \
        using Scalar = decltype(name::x);                                                          \
    };
#define STRIDESCOPE_VECTORS(name)                                                                  \
    STRIDESCOPE_VECTOR(name##2) STRIDESCOPE_VECTOR(name##3) STRIDESCOPE_VECTOR(name##4)
#define STRIDESCOPE_WHOLE_VECTORS(name) STRIDESCOPE_VECTORS(name) STRIDESCOPE_VECTORS(u##name)
STRIDESCOPE_WHOLE_VECTORS(char)
STRIDESCOPE_WHOLE_VECTORS(short)
STRIDESCOPE_WHOLE_VECTORS(int)
STRIDESCOPE_WHOLE_VECTORS(long)
STRIDESCOPE_WHOLE_VECTORS(longlong)
STRIDESCOPE_VECTORS(float)
STRIDESCOPE_VECTORS(double)

template <class Type>
constexpr Parameter describe() {
    using Pointee = __remove_pointer(Type);
    using Element = __remove_cv(__remove_all_extents(Pointee));
    if constexpr (__is_void(Element) || __is_function(Element)) {
        return {__is_void(Element) ? Buffer : Other, None, 0, 0, 0, __is_const(Pointee)};
    } else {
        using Scalar = typename ScalarOf<Element>::Scalar;
        const bool isScalar = __is_arithmetic(Scalar);
        const bool isVector = isScalar && __is_class(Element);
        return {__is_pointer(Type)      ? Buffer
                : isScalar && !isVector ? Number
                                        : Other,
                !isScalar                     ? None
                : __is_floating_point(Scalar) ? Float
                : __is_signed(Scalar)         ? Signed
                                              : Unsigned,
                sizeof(Scalar),
                sizeof(Pointee),
                isVector,
                __is_const(Pointee)};
    }
}

template <int Count>
struct Signature {
    Parameter parameters[Count + 1];
};

template <class... Types>
constexpr Signature<sizeof...(Types)> signatureOf(void (*)(Types...)) {
    return {{describe<Types>()...}};
}

} // namespace __stridescope
