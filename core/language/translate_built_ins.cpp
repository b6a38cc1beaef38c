// CUDA's own variables and functions. Those that OpenCL C lacks call the helpers in
// kernels/cuda.cl.

#include "core/language/translator.h"
#include "core/model/strings.h"

#include <fmt/format.h>

#include <array>

#include <algorithm>

namespace stridescope {
namespace {

bool isListed(std::string_view list, const std::string& name) {
    return list.find(" " + name + " ") != std::string_view::npos;
}

/// A letter for the result and then for each argument, and the call in OpenCL C.
struct Recipe {
    std::string types;
    std::string call;
};

/// `r` is float or double, as the arguments are.
Type typeFor(char letter, const Type& real) {
    const std::map<char, Type> types{{'b', boolType},   {'i', intType},   {'u', uintType},
                                     {'l', longType},   {'U', ulongType}, {'f', floatType},
                                     {'d', doubleType}, {'r', real},      {'v', {}}};
    return types.at(letter);
}

std::optional<Recipe> realRecipe(const std::string& name) {
    if (isListed(" acos acosh asin asinh atan atanh cbrt ceil cos cosh cospi erf erfc exp exp10 "
                 "exp2 expm1 fabs floor lgamma log log10 log1p log2 logb rint round rsqrt sin sinh "
                 "sinpi sqrt tan tanh tgamma trunc ",
                 name)) {
        return Recipe{"rr", name + "({})"};
    }
    if (isListed(" atan2 copysign fdim fmax fmin fmod hypot nextafter pow remainder ", name)) {
        return Recipe{"rrr", name + "({}, {})"};
    }
    static const std::map<std::string, Recipe> others{
        {"fma", {"rrrr", "fma({}, {}, {})"}}, {"ldexp", {"rri", "ldexp({}, {})"}},
        {"nearbyint", {"rr", "rint({})"}},    {"lround", {"lr", "round({})"}},
        {"lrint", {"lr", "rint({})"}},        {"isnan", {"br", "isnan({})"}},
        {"isinf", {"br", "isinf({})"}},       {"isfinite", {"br", "isfinite({})"}},
        {"signbit", {"br", "signbit({})"}}};
    const auto found = others.find(name);
    return found == others.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Recipe> recipeFor(const std::string& name) {
    static const std::map<std::string, Recipe> recipes{
        {"__syncthreads", {"v", "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)"}},
        {"__threadfence", {"v", "ss_fence()"}},
        {"__threadfence_block", {"v", "ss_fence()"}},
        {"__expf", {"ff", "native_exp({})"}},
        {"__exp10f", {"ff", "native_exp10({})"}},
        {"__logf", {"ff", "native_log({})"}},
        {"__log2f", {"ff", "native_log2({})"}},
        {"__log10f", {"ff", "native_log10({})"}},
        {"__sinf", {"ff", "native_sin({})"}},
        {"__cosf", {"ff", "native_cos({})"}},
        {"__tanf", {"ff", "native_tan({})"}},
        {"__powf", {"fff", "native_powr({}, {})"}},
        {"__fdividef", {"fff", "native_divide({}, {})"}},
        {"fdividef", {"fff", "{} / {}"}},
        {"__fdiv_rn", {"fff", "{} / {}"}},
        {"__frcp_rn", {"ff", "1.0f / {}"}},
        {"__fsqrt_rn", {"ff", "sqrt({})"}},
        // No compiler may merge these with another operation, and none does so with an fma.
        {"__fmul_rn", {"fff", "fma({}, {}, -0.0f)"}},
        {"__fadd_rn", {"fff", "fma({}, 1.0f, {})"}},
        {"__fmaf_rn", {"ffff", "fma({}, {}, {})"}},
        {"__saturatef", {"ff", "fmin(fmax({}, 0.0f), 1.0f)"}},
        {"__float_as_int", {"if", "as_int({})"}},
        {"__float_as_uint", {"uf", "as_uint({})"}},
        {"__int_as_float", {"fi", "as_float({})"}},
        {"__uint_as_float", {"fu", "as_float({})"}},
        {"__double_as_longlong", {"ld", "as_long({})"}},
        {"__longlong_as_double", {"dl", "as_double({})"}},
        {"__float2int_rn", {"if", "convert_int_sat_rte({})"}},
        {"__float2int_rz", {"if", "convert_int_sat_rtz({})"}},
        {"__float2int_rd", {"if", "convert_int_sat_rtn({})"}},
        {"__float2int_ru", {"if", "convert_int_sat_rtp({})"}},
        {"__int2float_rn", {"fi", "{}"}},
        {"__uint2float_rn", {"fu", "{}"}},
        {"__popc", {"iu", "popcount({})"}},
        {"__popcll", {"iU", "popcount({})"}},
        {"__clz", {"iu", "clz({})"}},
        {"__clzll", {"iU", "clz({})"}},
        {"__ffs", {"iu", "ss_first_set({})"}},
        {"__ffsll", {"iU", "ss_first_set({})"}},
        {"__brev", {"uu", "ss_reversed({})"}},
        {"__mul24", {"iii", "mul24({}, {})"}},
        {"__umul24", {"uuu", "mul24({}, {})"}},
        {"__mulhi", {"iii", "mul_hi({}, {})"}},
        {"__umulhi", {"uuu", "mul_hi({}, {})"}},
        {"labs", {"ll", "abs({})"}},
        {"llabs", {"ll", "abs({})"}},
        {"umin", {"uuu", "min({}, {})"}},
        {"umax", {"uuu", "max({}, {})"}}};
    if (const auto found = recipes.find(name); found != recipes.end()) {
        return found->second;
    }
    std::optional<Recipe> recipe = realRecipe(name);
    if (!recipe && name.ends_with('f')) {
        recipe = realRecipe(name.substr(0, name.size() - 1));
        if (recipe) {
            std::ranges::replace(recipe->types, 'r', 'f');
        }
    }
    return recipe;
}

bool isAtomicFunction(const std::string& name) {
    return isListed(" atomicAdd atomicSub atomicExch atomicMin atomicMax atomicInc atomicDec "
                    "atomicCAS atomicAnd atomicOr atomicXor ",
                    name);
}

bool makesVector(const std::string& name) {
    return name.starts_with("make_") && name.back() >= '1' && name.back() <= '4' &&
           scalarNamed(name.substr(5, name.size() - 6));
}

/// OpenCL's printf has no ll or z, and its l means 64 bits.
Fragment withOpenClLengths(Fragment format) {
    for (std::size_t at = format.find('%'); at != Fragment::npos; at = format.find('%', at + 1)) {
        at = std::min(format.find_first_not_of("-+ #0123456789.", at + 1), format.size());
        const std::size_t letters =
            std::min(format.find_first_not_of("lz", at), format.size()) - at;
        const bool isReal =
            std::string_view("efgEFG").find(format[at + letters]) != std::string_view::npos;
        format.replace(at, letters, letters > 0 && !isReal ? "l" : "");
    }
    return format;
}

} // namespace

bool Translator::isWarpFunction(const std::string& name) {
    const std::string stem = name.ends_with("_sync") ? name.substr(0, name.size() - 5) : name;
    return isListed(" __shfl __shfl_up __shfl_down __shfl_xor __ballot __any __all ", stem) ||
           name == "__syncwarp" || name == "__activemask";
}

bool Translator::isBuiltInFunction(const std::string& name) {
    return isListed(" min max abs __ldg printf ", name) || recipeFor(name) ||
           isAtomicFunction(name) || isWarpFunction(name) || makesVector(name);
}

std::optional<Translator::Operand> Translator::builtInValue(const Token& name) {
    static const std::map<std::string, const char*> indices{{"threadIdx", "get_local_id"},
                                                            {"blockIdx", "get_group_id"},
                                                            {"blockDim", "get_local_size"},
                                                            {"gridDim", "get_num_groups"}};
    if (const auto index = indices.find(name.text); index != indices.end()) {
        const auto along = [&](int axis) {
            return fmt::format("{}((uint){}({}))", lineMark(name.line), index->second, axis);
        };
        if (cursor().peek().is(".") && cursor().peek(1).isOneOf({"x", "y", "z"})) {
            cursor().next();
            return Operand{uintType, along(cursor().next().text[0] - 'x')};
        }
        const Type type = *builtInType("uint3");
        return Operand{type, fmt::format("(({}){{{}, {}, {}}})", declared(type), along(0), along(1),
                                         along(2))};
    }
    static const std::map<std::string, Operand> values{
        {"warpSize", constantOf(32, intType)},
        {"true", constantOf(1, boolType)},
        {"false", constantOf(0, boolType)},
        {"NULL", constantOf(0, intType)},
        {"nullptr", constantOf(0, intType)},
        {"CHAR_BIT", constantOf(8, intType)},
        {"UCHAR_MAX", constantOf(255, intType)},
        {"SHRT_MAX", constantOf(32767, intType)},
        {"USHRT_MAX", constantOf(65535, intType)},
        {"INT_MAX", constantOf(INT32_MAX, intType)},
        {"INT_MIN", constantOf(INT32_MIN, intType)},
        {"UINT_MAX", constantOf(UINT32_MAX, uintType)},
        {"INT32_MAX", constantOf(INT32_MAX, intType)},
        {"INT32_MIN", constantOf(INT32_MIN, intType)},
        {"UINT32_MAX", constantOf(UINT32_MAX, uintType)},
        {"LLONG_MAX", constantOf(INT64_MAX, longType)},
        {"LLONG_MIN", {longType, "LONG_MIN"}},
        {"ULLONG_MAX", {ulongType, "ULONG_MAX"}},
        {"CUDART_INF_F", {floatType, "INFINITY"}},
        {"CUDART_PI_F", {floatType, "M_PI_F"}}};
    if (const auto value = values.find(name.text); value != values.end()) {
        return value->second;
    }
    if (isListed(" FLT_MAX FLT_MIN FLT_EPSILON INFINITY NAN HUGE_VALF ", name.text)) {
        return Operand{floatType, name.text};
    }
    if (isListed(" DBL_MAX DBL_MIN DBL_EPSILON M_E M_LN2 M_LN10 M_LOG2E M_PI M_PI_2 M_PI_4 M_1_PI "
                 "M_2_PI M_2_SQRTPI M_SQRT2 M_SQRT1_2 ",
                 name.text)) {
        return Operand{doubleType, name.text};
    }
    return std::nullopt;
}

void Translator::checkNumbers(const Token& name, std::span<const Operand> arguments,
                              std::size_t count) const {
    if (arguments.size() != count ||
        !std::ranges::all_of(arguments, &Type::isArithmetic, &Operand::type)) {
        throw SourceError(name.line,
                          "The arguments do not fit the function " + inQuotes(name.text) + ".");
    }
}

Translator::Operand Translator::builtInCall(const Token& name,
                                            const std::vector<Operand>& arguments) {
    if (isAtomicFunction(name.text)) {
        return atomicCall(name, arguments);
    }
    if (isWarpFunction(name.text)) {
        return warpCall(name, arguments);
    }
    if (name.is("printf")) {
        return printfCall(arguments);
    }
    if (name.is("__ldg")) {
        if (arguments.size() != 1 || !arguments[0].type.isPointer()) {
            cursor().fail("__ldg takes one pointer.");
        }
        return {unqualified(*arguments[0].type.element), "(*(" + arguments[0].code + "))"};
    }
    if (!makesVector(name.text)) {
        return mathsCall(name, arguments);
    }
    const Type type = *builtInType(name.text.substr(5));
    checkNumbers(name, arguments, name.text.back() - '0');
    std::vector<Fragment> parts;
    parts.reserve(arguments.size());
    for (const Operand& argument : arguments) {
        parts.push_back(
            castTo(type.structure ? type.structure->fields.at("x") : numberType(type.scalar),
                   argument.code));
    }
    return {type, type.structure ? "((" + declared(type) + "){" + joined(parts, ", ") + "})"
                                 : castTo(type, joined(parts, ", "))};
}

Translator::Operand Translator::mathsCall(const Token& name,
                                          const std::vector<Operand>& arguments) {
    std::optional<Recipe> recipe = recipeFor(name.text);
    checkNumbers(name, arguments, recipe ? recipe->types.size() - 1 : name.is("abs") ? 1 : 2);
    Type real = floatType;
    if (!recipe) {
        // OpenCL's min and max need arguments of one type, and its abs gives an unsigned number.
        real = commonType(arguments.front().type, arguments.back().type);
        const std::string function = (real.isFloat() ? "f" : "") + name.text;
        recipe =
            name.is("abs") ? Recipe{"rr", function + "({})"} : Recipe{"rrr", function + "({}, {})"};
    } else {
        for (std::size_t i = 0; i < arguments.size(); ++i) {
            // A whole number counts as a double, except as the power of a float.
            const bool isPower = name.is("pow") && i == 1 && arguments[i].type.isInteger();
            real =
                recipe->types[i + 1] != 'r' || isPower || isSameType(arguments[i].type, floatType)
                    ? real
                    : doubleType;
        }
    }
    std::array<Fragment, 3> passed;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        passed.at(i) = castTo(typeFor(recipe->types[i + 1], real), arguments[i].code);
    }
    const Type result = typeFor(recipe->types[0], real);
    return {result, castTo(result, fmt::format(fmt::runtime(recipe->call), passed[0], passed[1],
                                               passed[2]))};
}

Translator::Operand Translator::atomicCall(const Token& name,
                                           const std::vector<Operand>& arguments) {
    if (arguments.empty() || !arguments[0].type.isPointer()) {
        cursor().fail("The first argument of " + name.text +
                      " must be a pointer, such as &total[0].");
    }
    checkNumbers(name, std::span(arguments).subspan(1), name.is("atomicCAS") ? 2 : 1);
    const Type type = unqualified(*arguments[0].type.element);
    const SpaceId space = m_spaces.settle(arguments[0].type.space);
    const bool counts = name.isOneOf({"atomicInc", "atomicDec"});
    const bool isKnown =
        type.isFloat() ? name.is("atomicAdd") || (name.is("atomicExch") && type.scalar.bytes == 4)
        : counts       ? isSameType(type, uintType)
                       : type.isInteger() && type.scalar.bytes >= 4;
    if (!isKnown || (space != SpaceId::Global && space != SpaceId::Local)) {
        refuse(name.text + " on this type, or outside global and shared memory");
    }
    const std::string operation = name.is("atomicCAS")    ? "cmpxchg"
                                  : name.is("atomicExch") ? "xchg"
                                                          : lowerCase(name.text.substr(6));
    Fragment code = counts || (type.isFloat() && name.is("atomicAdd"))
                        ? fmt::format("ss_{}_{}_{}", operation, type.scalar.name(),
                                      space == SpaceId::Global ? "global" : "local")
                        : (type.scalar.bytes == 8 ? "atom_" : "atomic_") + operation;
    code += "(" + arguments[0].code;
    for (const Operand& argument : std::span(arguments).subspan(1)) {
        code += ", " + castTo(type, argument.code);
    }
    return {type, code + ")"};
}

Translator::Operand Translator::hoisted(const Type& type, const Fragment& callCode) {
    if (!isInStep()) {
        refuse("a warp function in this place");
    }
    const Fragment name = fmt::format("ss_value{}", ++m_lastNumber);
    const bool isVoid = type.kind == Type::Kind::Void;
    m_frame.before += lineMark(cursor().peek().line) +
                      (isVoid ? "" : declared(type, name) + " = ") + callCode + "; ";
    return {type, isVoid ? "((void)0)" : name};
}

Translator::Operand Translator::warpCall(const Token& name, std::vector<Operand> arguments) {
    const bool isEmulated = m_warps == WarpStyle::Emulated;
    const bool hasMask = name.text.ends_with("_sync") || name.is("__syncwarp");
    const std::string stem =
        name.text.substr(2, name.text.size() - (name.text.ends_with("_sync") ? 7 : 2));
    const bool shuffles = stem.starts_with("shfl");
    // The functions from before CUDA 9 take no mask, and use the lanes that are there.
    if (!hasMask || arguments.empty()) {
        arguments.insert(arguments.begin(),
                         {uintType, hasMask || isEmulated ? "0xFFFFFFFFU" : "ss_warp_active()"});
    }
    if (arguments.size() == (shuffles ? 3 : stem == "activemask" ? 1 : 0)) {
        arguments.push_back(constantOf(32, intType));
    }
    checkNumbers(name, arguments, shuffles ? 4 : stem == "syncwarp" ? 1 : 2);
    const auto passed = [&](std::size_t i, const Type& type) {
        return guarded(cast(type, arguments[i]));
    };
    const auto called = [&](const Type& type, const std::string& helper, const Fragment& rest) {
        const Fragment code =
            fmt::format("ss_warp_{}({}{}{})", helper, isEmulated ? "ss_lanes, ss_off, " : "",
                        passed(0, uintType), rest);
        return isEmulated ? hoisted(type, code).code : code;
    };
    if (stem == "syncwarp") {
        return {{}, called({}, "sync", "")};
    }
    if (!shuffles) {
        const Fragment ballot =
            called(uintType, "ballot", (stem == "all" ? ", !" : ", ") + passed(1, boolType));
        return stem == "any" || stem == "all"
                   ? Operand{intType, "(" + ballot + (stem == "any" ? " != 0)" : " == 0)")}
                   : Operand{uintType, ballot};
    }
    const Type type = commonType(arguments[1].type, intType);
    const Fragment bits =
        fmt::format(", as_{}({})", type.scalar.bytes == 8 ? "ulong" : "uint", passed(1, type));
    const Fragment moved = called(ulongType, stem,
                                  fmt::format("{}, {}, {}, {:d}", bits, passed(2, intType),
                                              passed(3, intType), type.scalar.bytes == 8));
    return {type, fmt::format("as_{}({}{})", type.scalar.name(),
                              type.scalar.bytes == 8 ? "" : "(uint)", moved)};
}

Translator::Operand Translator::printfCall(const std::vector<Operand>& arguments) {
    if (arguments.empty() || !arguments[0].code.starts_with('"')) {
        refuse("a printf whose format is not written in quotes");
    }
    Fragment code = "printf(" + withOpenClLengths(arguments[0].code);
    for (const Operand& argument : std::span(arguments).subspan(1)) {
        code += ", " + (argument.type.isInteger()
                            ? castTo(commonType(argument.type, intType), argument.code)
                            : argument.code);
    }
    return {intType, code + ")"};
}

} // namespace stridescope
