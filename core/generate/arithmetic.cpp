// Arithmetic and logic, each as one expression. The longer ones are functions in kernels/ptx.cl.

#include "core/generate/step.h"
#include "core/model/strings.h"

#include <fmt/format.h>

namespace stridescope::generate {
namespace {

/// `types` has a letter for the result and for each source: T for the instruction's type, W for one
/// that is twice as wide, and w for a word. In `text`, {a} to {d} are the sources, {T} and {W}
/// those types, {U} an unsigned one that arithmetic does not widen, and {N} the bits of T.
struct Form {
    std::string_view types;
    std::string_view text;
};
using Forms = std::map<std::string_view, Form>;

const Forms ofIntegers{
    {"add", {"TTT", "({U}){a} + {b}"}},
    {"sub", {"TTT", "({U}){a} - {b}"}},
    {"add.sat", {"TTT", "add_sat({a}, {b})"}},
    {"sub.sat", {"TTT", "sub_sat({a}, {b})"}},
    {"mul.lo", {"TTT", "({U}){a} * {b}"}},
    {"mul.hi", {"TTT", "mul_hi({a}, {b})"}},
    {"mul.wide", {"WTT", "({W}){a} * {b}"}},
    {"mad.lo", {"TTTT", "({U}){a} * {b} + {c}"}},
    {"mad.hi", {"TTTT", "({U})mul_hi({a}, {b}) + {c}"}},
    {"mad.hi.sat", {"TTTT", "add_sat(mul_hi({a}, {b}), {c})"}},
    {"mad.wide", {"WTTW", "(ulong)(({W}){a} * {b}) + {c}"}},
    {"mul24.lo", {"TTT", "PRODUCT24({T}, {a}, {b})"}},
    {"mul24.hi", {"TTT", "PRODUCT24({T}, {a}, {b}) >> 16"}},
    {"mad24.lo", {"TTTT", "PRODUCT24({T}, {a}, {b}) + {c}"}},
    {"mad24.hi", {"TTTT", "(PRODUCT24({T}, {a}, {b}) >> 16) + {c}"}},
    {"mad24.hi.sat", {"TTTT", "add_sat((int)(PRODUCT24({T}, {a}, {b}) >> 16), {c})"}},
    // A processor would stop at a division by 0, or at the one by -1 that overflows.
    {"div", {"TTT", "{b} == 0 ? ~({U})0 : IS_MINUS_ONE({b}) ? 0 - ({U}){a} : {a} / {b}"}},
    {"rem", {"TTT", "{b} == 0 ? ~({U})0 : IS_MINUS_ONE({b}) ? 0 : {a} % {b}"}},
    {"min", {"TTT", "{a} < {b} ? {a} : {b}"}},
    {"max", {"TTT", "{a} > {b} ? {a} : {b}"}},
    {"min.relu", {"TTT", "max(min({a}, {b}), 0)"}},
    {"max.relu", {"TTT", "max(max({a}, {b}), 0)"}},
    {"neg", {"TT", "0 - ({U}){a}"}},
    {"abs", {"TT", "{a} < 0 ? 0 - ({U}){a} : {a}"}},
    {"sad", {"TTTT", "({a} < {b} ? ({U}){b} - {a} : ({U}){a} - {b}) + {c}"}},
    {"and", {"TTT", "{a} & {b}"}},
    {"or", {"TTT", "{a} | {b}"}},
    {"xor", {"TTT", "{a} ^ {b}"}},
    {"not", {"TT", "~{a}"}},
    {"cnot", {"TT", "{a} == 0"}},
    {"shl", {"TTw", "{b} < {N} ? ({U}){a} << {b} : 0"}},
    {"shr", {"TTw", "{b} < {N} ? {a} >> {b} : {a} < 0 ? ({T})-1 : 0"}},
    {"shf.l.wrap", {"TTTw", "upsample({b}, {a}) << {c} % 32 >> 32"}},
    {"shf.r.wrap", {"TTTw", "upsample({b}, {a}) >> {c} % 32"}},
    {"shf.l.clamp", {"TTTw", "upsample({b}, {a}) << min({c}, 32u) >> 32"}},
    {"shf.r.clamp", {"TTTw", "upsample({b}, {a}) >> min({c}, 32u)"}},
    {"bfe", {"TTww", "field({a}, {b}, {c}, {N}, ({T})-1 < 0)"}},
    {"bfi", {"TTTww", "withField({a}, {b}, {c}, {d}, {N})"}},
    {"prmt", {"TTTT", "permuted(upsample({b}, {a}), {c})"}},
    {"lop3", {"TTTTT", "lookedUp({a}, {b}, {c}, {d})"}},
    {"popc", {"wT", "popcount({a})"}},
    {"clz", {"wT", "clz({a})"}},
    {"bfind", {"wT", "{N} - 1 - clz({a} < 0 ? ~{a} : {a})"}},
    {"bfind.shiftamt", {"wT", "{a} == 0 || IS_MINUS_ONE({a}) ? -1 : clz({a} < 0 ? ~{a} : {a})"}},
    {"brev", {"TT", "reversed({a}) >> (64 - {N})"}},
    {"fns", {"TTTT", "nthBit({a}, {b}, {c})"}},
    {"dp4a", {"TTTT", "dotProduct({a}, {b}, {c}, 8, {signs})"}},
    {"dp2a.lo", {"TTTT", "dotProduct({a}, {b}, {c}, 16, {signs})"}},
    {"dp2a.hi", {"TTTT", "dotProduct({a}, {b} >> 16, {c}, 16, {signs})"}}};

const Forms ofPredicates{{"and", {"TTT", "{a} & {b}"}},
                         {"or", {"TTT", "{a} | {b}"}},
                         {"xor", {"TTT", "{a} ^ {b}"}},
                         {"not", {"TT", "!{a}"}}};

const Forms ofFloats{{"add", {"TTT", "{a} + {b}"}},
                     {"sub", {"TTT", "{a} - {b}"}},
                     {"mul", {"TTT", "{a} * {b}"}},
                     {"div", {"TTT", "{a} / {b}"}},
                     {"div.full", {"TTT", "{a} / {b}"}},
                     {"div.approx", {"TTT", "{a} * (fabs({b}) > 0x1p126f ? 0 * {b} : 1) / {b}"}},
                     {"fma", {"TTTT", "fma({a}, {b}, {c})"}},
                     {"mad", {"TTTT", "fma({a}, {b}, {c})"}},
                     {"min", {"TTT", "smaller({a}, {b})"}},
                     {"max", {"TTT", "-smaller(-{a}, -{b})"}},
                     {"min.NaN", {"TTT", "isunordered({a}, {b}) ? NAN : smaller({a}, {b})"}},
                     {"max.NaN", {"TTT", "isunordered({a}, {b}) ? NAN : -smaller(-{a}, -{b})"}},
                     {"copysign", {"TTT", "copysign({b}, {a})"}},
                     {"neg", {"TT", "-{a}"}},
                     {"abs", {"TT", "fabs({a})"}},
                     {"sqrt", {"TT", "sqrt({a})"}},
                     {"sqrt.approx", {"TT", "sqrt({a})"}},
                     {"rcp", {"TT", "1 / {a}"}},
                     {"rcp.approx", {"TT", "1 / {a}"}},
                     {"rsqrt.approx", {"TT", "rsqrt({a})"}},
                     {"sin.approx", {"TT", "QUICK(sin)({a})"}},
                     {"cos.approx", {"TT", "QUICK(cos)({a})"}},
                     {"lg2.approx", {"TT", "QUICK(log2)({a})"}},
                     {"ex2.approx", {"TT", "QUICK(exp2)({a})"}},
                     {"tanh.approx", {"TT", "tanh({a})"}}};

/// OpenCL can round only to the nearest number.
const Forms ofDirectedFloats{{"add", {"TTT", "fusedToward({a}, ({T})1, {b}, {mode})"}},
                             {"sub", {"TTT", "fusedToward({a}, ({T})1, -{b}, {mode})"}},
                             {"mul", {"TTT", "productToward({a}, {b}, {mode})"}},
                             {"fma", {"TTTT", "fusedToward({a}, {b}, {c}, {mode})"}},
                             {"mad", {"TTTT", "fusedToward({a}, {b}, {c}, {mode})"}},
                             {"div", {"TTT", "quotientToward({a}, {b}, {mode})"}},
                             {"rcp", {"TT", "quotientToward(({T})1, {a}, {mode})"}},
                             {"sqrt", {"TT", "rootToward({a}, {mode})"}}};

/// Its name without its types, and without what all forms of it share.
std::string keyOf(const ptx::Instruction& instruction, ptx::Type type) {
    std::string key = instruction.opcode;
    for (const std::string& modifier : instruction.modifiers) {
        const bool isShared =
            type.isFloat() && isAmong(modifier, std::array{"rn", "rz", "rm", "rp", "ftz", "sat"});
        key += isShared || ptx::typeNamed(modifier) ? "" : "." + modifier;
    }
    return key;
}

std::string formText(const Step& step, const Form& form, std::string_view mode) {
    const std::vector<ptx::Type> types = step.types();
    const ptx::Type type = types.front();
    const ptx::Type wide{type.kind, std::min(2 * type.bytes, 8)};
    const auto typeAt = [&](std::size_t place) {
        return form.types[place] == 'T' ? type : form.types[place] == 'W' ? wide : wordType;
    };
    const auto flushed = [&](const std::string& value) {
        return step.instruction.has("ftz") ? fmt::format("flushed({})", value) : value;
    };
    std::array<std::string, 4> sources;
    for (std::size_t place = 1; place < form.types.size(); ++place) {
        sources.at(place - 1) = flushed(step.read(place, typeAt(place)));
    }
    const std::string value = flushed(fmt::format(
        fmt::runtime(form.text), fmt::arg("a", sources[0]), fmt::arg("b", sources[1]),
        fmt::arg("c", sources[2]), fmt::arg("d", sources[3]), fmt::arg("T", typeName(type)),
        fmt::arg("W", typeName(wide)), fmt::arg("U", type.bytes == 8 ? "ulong" : "uint"),
        fmt::arg("N", 8 * type.bytes), fmt::arg("mode", mode),
        fmt::arg("signs", fmt::format("{:d}, {:d}", type.isSigned(), types.back().isSigned()))));
    return step.write(step.operand(0), typeAt(0),
                      type.isFloat() && step.instruction.has("sat") ? "saturated(" + value + ")"
                                                                    : value);
}

/// A sum that takes in the carry of an earlier one, or leaves its own.
std::string carryText(const Step& step, ptx::Type type) {
    const ptx::Type bits{ptx::Type::Kind::Unsigned, type.bytes};
    const bool multiplies = step.is({"mad", "madc"});
    const bool subtracts = step.is({"sub", "subc"});
    const std::string first =
        !multiplies ? step.read(1, bits)
        : step.instruction.has("hi")
            ? fmt::format("mul_hi({}, {})", step.read(1, type), step.read(2, type))
            : step.read(1, bits) + " * " + step.read(2, bits);
    return fmt::format("{{ const {0} a = {1}, b = {2}, c = a {3} b, d = c {3} {4}; {5} {6} }}",
                       typeName(bits), first, step.read(multiplies ? 3 : 2, bits),
                       subtracts ? '-' : '+',
                       step.instruction.opcode.ends_with('c') ? "carry" : "0",
                       !step.instruction.has("cc") ? ""
                       : subtracts                 ? "carry = c > a || d > c;"
                                                   : "carry = c < a || d < c;",
                       step.write(step.operand(0), bits, "d"));
}

/// Our headers write the functions of <math.h> as instructions, and OpenCL has nearly all of them.
std::string mathsText(const Step& step, ptx::Type type) {
    const std::string& name = step.instruction.modifiers.front();
    std::string arguments = step.read(1, type);
    if (step.instruction.operands.size() > 2) {
        arguments += name == "ldexp"
                         ? fmt::format(", (int)fmax(fmin({}, 9999), -9999)", step.read(2, type))
                         : ", " + step.read(2, type);
    }
    return step.write(step.operand(0), type, fmt::format("{}({})", name, arguments));
}

} // namespace

std::optional<std::string> arithmeticText(const Step& step) {
    if (step.types().empty()) {
        return std::nullopt;
    }
    const ptx::Type type = step.types().front();
    if (step.is({"math"})) {
        return mathsText(step, type);
    }
    if (step.is({"addc", "subc", "madc"}) ||
        (step.is({"add", "sub", "mad"}) && step.instruction.has("cc"))) {
        return carryText(step, type);
    }
    const std::string key = keyOf(step.instruction, type);
    const std::string_view mode = step.modifierAmong({"rz", "rm", "rp"});
    if (step.target().isNvidia && !type.isPredicate()) {
        return std::nullopt;
    }
    const Forms& forms = type.isPredicate() ? ofPredicates
                         : type.isInteger() ? ofIntegers
                         : mode.empty()     ? ofFloats
                                            : ofDirectedFloats;
    const auto form = forms.find(key);
    return form == forms.end() || type.isShortFloat() ||
                   (!mode.empty() && step.instruction.has("ftz"))
               ? std::nullopt
               : std::optional(formText(step, form->second, mode));
}

} // namespace stridescope::generate
