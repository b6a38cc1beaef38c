// Each atomic function is one relaxed atom instruction.
#pragma once

#include "host_defines.h"

// The narrower and wider scopes need assembly, because Clang's builtins for them lose the sign.
#define __SS_SCOPED_ATOMIC(name, Type, kind, opcode) \
    __SS_YIELDING __SS_DEVICE Type name(Type* address, Type value) { \
        asm volatile(opcode " %0, [%1], %2;" \
            : "=" kind(value) : "l"(address), kind(value) : "memory"); \
        return value; \
    }
// The usual scope takes a builtin, through which the optimizer can see the memory space.
#define __SS_ATOMIC(name, Type, kind, operation, ...) \
    __SS_YIELDING __SS_DEVICE Type name(Type* address, Type value) { return __VA_ARGS__; } \
    __SS_SCOPED_ATOMIC(name##_block, Type, kind, "atom.cta." operation) \
    __SS_SCOPED_ATOMIC(name##_system, Type, kind, "atom.sys." operation)
#define __SS_FETCH(name, builtin, Type, kind, operation) \
    __SS_ATOMIC(name, Type, kind, operation, __atomic_##builtin(address, value, __ATOMIC_RELAXED))
#define __SS_INTEGER_ATOMIC(name, builtin, operation, sign, noSign) \
    __SS_FETCH(name, builtin, int, "r", operation sign "32") \
    __SS_FETCH(name, builtin, unsigned, "r", operation noSign "32") \
    __SS_FETCH(name, builtin, unsigned long long, "l", operation noSign "64")

__SS_INTEGER_ATOMIC(atomicAdd, fetch_add, "add", ".s", ".u")
__SS_INTEGER_ATOMIC(atomicMin, fetch_min, "min", ".s", ".u")
__SS_INTEGER_ATOMIC(atomicMax, fetch_max, "max", ".s", ".u")
__SS_INTEGER_ATOMIC(atomicAnd, fetch_and, "and", ".b", ".b")
__SS_INTEGER_ATOMIC(atomicOr, fetch_or, "or", ".b", ".b")
__SS_INTEGER_ATOMIC(atomicXor, fetch_xor, "xor", ".b", ".b")
__SS_INTEGER_ATOMIC(atomicExch, exchange_n, "exch", ".b", ".b")
__SS_FETCH(atomicAdd, fetch_add, float, "f", "add.f32")
__SS_FETCH(atomicAdd, fetch_add, double, "d", "add.f64")
__SS_FETCH(atomicMin, fetch_min, long long, "l", "min.s64")
__SS_FETCH(atomicMax, fetch_max, long long, "l", "max.s64")
__SS_ATOMIC(atomicInc, unsigned, "r", "inc.u32", __nvvm_atom_inc_gen_ui(address, value))
__SS_ATOMIC(atomicDec, unsigned, "r", "dec.u32", __nvvm_atom_dec_gen_ui(address, value))

#define __SS_COMPARE_AND_SWAP(name, Type, kind, opcode) \
    __SS_YIELDING __SS_DEVICE Type name(Type* address, Type expected, Type value) { \
        asm volatile(opcode " %0, [%1], %2, %3;" \
            : "=" kind(value) : "l"(address), kind(expected), kind(value) : "memory"); \
        return value; \
    }
#define __SS_SUBTRACT(scope, Type) \
    __SS_YIELDING __SS_DEVICE Type atomicSub##scope(Type* address, Type value) { \
        return atomicAdd##scope(address, Type(0u - value)); \
    }
#define __SS_ATOMICS_IN(scope, ptx) \
    __SS_COMPARE_AND_SWAP(atomicCAS##scope, int, "r", ptx ".cas.b32") \
    __SS_COMPARE_AND_SWAP(atomicCAS##scope, unsigned, "r", ptx ".cas.b32") \
    __SS_COMPARE_AND_SWAP(atomicCAS##scope, unsigned long long, "l", ptx ".cas.b64") \
    __SS_COMPARE_AND_SWAP(atomicCAS##scope, unsigned short, "h", ptx ".cas.b16") \
    __SS_SUBTRACT(scope, int) __SS_SUBTRACT(scope, unsigned) \
    __SS_YIELDING __SS_DEVICE float atomicExch##scope(float* address, float value) { \
        int old = atomicExch##scope((int*)address, __builtin_bit_cast(int, value)); \
        return __builtin_bit_cast(float, old); \
    }
__SS_ATOMICS_IN(, "atom")
__SS_ATOMICS_IN(_block, "atom.cta")
__SS_ATOMICS_IN(_system, "atom.sys")
