// Writes the types of a kernel's parameters into its PTX, where Stridescope reads them.
#pragma once

namespace __stridescope {

// As in core/language/signature.h and core/language/scalar.h.
enum Kind { Number, Buffer, Other = 4 };
enum ScalarKind { None = -1, Signed, Unsigned, Float };

struct Parameter {
    long long kind, scalarKind, scalarBytes, elementBytes, isVector, isConst;
};

// Only what both Clang and nvcc have is used here.
template <class Type> struct Pointer { using To = Type; static constexpr bool is = false; };
template <class Type> struct Pointer<Type*> { using To = Type; static constexpr bool is = true; };
template <class Type> struct Plain { using Is = Type; };
template <class Type> struct Plain<const Type> : Plain<Type> {};
template <class Type> struct Plain<volatile Type> : Plain<Type> {};
template <class Type> struct Plain<const volatile Type> : Plain<Type> {};
template <class Type> struct Innermost : Plain<Type> {};
template <class Type, auto Count> struct Innermost<Type[Count]> : Innermost<Type> {};
template <class, class> constexpr bool isSame = false;
template <class Type> constexpr bool isSame<Type, Type> = true;
template <class Type, class... Types> constexpr bool isAmong = (isSame<Type, Types> || ...);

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
__host__ __device__ constexpr Parameter describe() {
    using Pointee = typename Pointer<Type>::To;
    using Element = typename Innermost<Pointee>::Is;
    constexpr bool isConst = isSame<Pointee, const Pointee>;
    constexpr bool isFunction = isSame<Element, const Element>;
    if constexpr (isSame<Element, void> || isFunction) {
        return {isFunction ? Other : Buffer, None, 0, 0, 0, isConst};
    } else {
        using Scalar = typename ScalarOf<Element>::Scalar;
        const ScalarKind kind =
            isAmong<Scalar, float, double> ? Float
            : isAmong<Scalar, char, signed char, short, int, long, long long, wchar_t> ? Signed
            : isAmong<Scalar, bool, unsigned char, unsigned short, unsigned, unsigned long,
                      unsigned long long, char16_t, char32_t> ? Unsigned : None;
        const bool isVector = kind != None && __is_class(Element);
        return {Pointer<Type>::is ? Buffer : kind != None && !isVector ? Number : Other,
                kind, sizeof(Scalar), sizeof(Pointee), isVector, isConst};
    }
}

template <int Count>
struct Signature {
    Parameter parameters[Count + 1];
};

template <class... Types>
__host__ __device__ constexpr Signature<sizeof...(Types)> signatureOf(void (*)(Types...)) {
    return {{describe<Types>()...}};
}

} // namespace __stridescope
