#include "core/ptx/module.h"

#include "core/model/lists.h"

#include <algorithm>
#include <bit>
#include <cxxabi.h>
#include <memory>
#include <set>

namespace stridescope::ptx {
namespace {

struct Reach {
    std::vector<std::size_t> functions;
    std::set<std::size_t> variables;
};

/// The functions whose addresses are taken anywhere. An earlier launch may have stored one.
std::vector<const Operand*> pointedFunctionsOf(const Module& module) {
    std::vector<const Operand*> found;
    for (const Variable& variable : module.variables) {
        for (const auto& pointer : variable.pointers) {
            found.push_back(&pointer.second);
        }
    }
    for (const Function& function : module.functions) {
        for (const Instruction& each : function.body) {
            if (each.opcode == "mov" && each.operands.size() == 2) {
                found.push_back(&each.operands[1]);
            }
        }
    }
    std::erase_if(found, [](const Operand* each) { return !each->is(Operand::Kind::Function); });
    return found;
}

Reach reachOf(const Module& module, const Function& first) {
    Reach reach{{static_cast<std::size_t>(&first - module.functions.data())}};
    std::vector<const Operand*> waiting;
    for (std::size_t i = 0; i < reach.functions.size(); ++i) {
        for (const Instruction& instruction : module.functions[reach.functions[i]].body) {
            for (const Operand& operand : instruction.operands) {
                waiting.push_back(&operand);
            }
            if (instruction.opcode == "call" &&
                instruction.operands[1].is(Operand::Kind::Register)) {
                std::ranges::copy(pointedFunctionsOf(module), std::back_inserter(waiting));
            }
        }
        while (!waiting.empty()) {
            const Operand& operand = *waiting.back();
            const auto place = static_cast<std::size_t>(operand.value);
            waiting.pop_back();
            if (operand.is(Operand::Kind::Function) && !module.functions[place].isKernel) {
                addIfNew(reach.functions, place);
            } else if (operand.is(Operand::Kind::Variable) &&
                       reach.variables.insert(place).second) {
                for (const auto& pointer : module.variables[place].pointers) {
                    waiting.push_back(&pointer.second);
                }
            }
        }
    }
    return reach;
}

} // namespace

std::optional<Type> typeNamed(std::string_view word) {
    using enum Type::Kind;
    static const std::map<std::string_view, Type> types{
        {"b8", {Bits, 1}},          {"b16", {Bits, 2}},      {"b32", {Bits, 4}},
        {"b64", {Bits, 8}},         {"u8", {Unsigned, 1}},   {"u16", {Unsigned, 2}},
        {"u32", {Unsigned, 4}},     {"u64", {Unsigned, 8}},  {"s8", {Signed, 1}},
        {"s16", {Signed, 2}},       {"s32", {Signed, 4}},    {"s64", {Signed, 8}},
        {"f32", {Float, 4}},        {"f64", {Float, 8}},     {"f16", {Half, 2}},
        {"f16x2", {Half, 4}},       {"bf16", {BFloat, 2}},   {"bf16x2", {BFloat, 4}},
        {"tf32", {TensorFloat, 4}}, {"pred", {Predicate, 4}}};
    const auto found = types.find(word);
    return found == types.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Space> spaceNamed(std::string_view word) {
    using enum Space;
    static const std::map<std::string_view, Space> spaces{
        {"global", Global}, {"shared", Shared}, {"shared::cta", Shared}, {"const", Constant},
        {"local", Local},   {"param", Param},   {"param::func", Param},  {"param::entry", Param}};
    const auto found = spaces.find(word);
    return found == spaces.end() ? std::nullopt : std::optional(found->second);
}

std::uint64_t bitsOf(const Operand& number, Type type) {
    const auto bits = static_cast<std::uint64_t>(number.value);
    // NVIDIA's assembler narrows a double, but does not widen a float.
    return number.is(Operand::Kind::Real) && number.realBytes > type.bytes
               ? std::bit_cast<std::uint32_t>(static_cast<float>(std::bit_cast<double>(bits)))
               : bits;
}

bool Instruction::has(std::string_view modifier) const {
    return isAmong(modifier, modifiers);
}

std::string Instruction::name() const {
    std::string text = opcode;
    for (const std::string& modifier : modifiers) {
        text += "." + modifier;
    }
    return text;
}

bool Instruction::hasResult() const {
    if (opcode == "bar" || opcode == "barrier") {
        return has("red") && !operands.empty();
    }
    return !operands.empty() && !operands.front().isAddress && opcode != "brx" &&
           opcode != "nanosleep";
}

bool Instruction::endsBlock() const {
    return opcode == "bra" || opcode == "brx" || opcode == "ret" || opcode == "exit" ||
           opcode == "trap";
}

Space Instruction::space() const {
    for (const std::string& modifier : modifiers) {
        if (const std::optional<Space> named = spaceNamed(modifier)) {
            return *named;
        }
    }
    return Space::Generic;
}

std::optional<Type> Instruction::type() const {
    std::optional<Type> last;
    for (const std::string& modifier : modifiers) {
        const std::optional<Type> named = typeNamed(modifier);
        last = named ? named : last;
    }
    return last;
}

int Instruction::flops() const {
    if (opcode == "mma") {
        // Its shape is a word such as "m16n8k16", and the 32 lanes share the product.
        const std::string& shape = *std::ranges::find_if(
            modifiers, [](const std::string& word) { return word.starts_with('m'); });
        return std::stoi(shape.substr(1)) * std::stoi(shape.substr(shape.find('n') + 1)) *
               std::stoi(shape.substr(shape.find('k') + 1)) / 16;
    }
    const int each = opcode == "fma" || opcode == "mad"                        ? 2
                     : isAmong(opcode, std::array{"add", "sub", "mul", "div"}) ? 1
                                                                               : 0;
    const Type own = each > 0 ? type().value_or(Type{}) : Type{};
    return own.isShortFloat() ? each * own.bytes / 2 : own.isFloat() ? each : 0;
}

const Function* Module::function(std::string_view name) const {
    const auto found = std::ranges::find(functions, name, &Function::name);
    return found == functions.end() ? nullptr : &*found;
}

const Variable* Module::variable(std::string_view name) const {
    const auto found = std::ranges::find(variables, name, &Variable::name);
    return found == variables.end() ? nullptr : &*found;
}

std::vector<std::size_t> Module::functionsFrom(const Function& first) const {
    return reachOf(*this, first).functions;
}

std::vector<std::size_t> Module::variablesFrom(const Function& first) const {
    const std::set<std::size_t> reached = reachOf(*this, first).variables;
    return {reached.begin(), reached.end()};
}

std::string sourceName(std::string_view symbol) {
    // The compiler turns a dot into _$_. OpenCL names a local array "kernel.array", and the pieces
    // of an array that the optimiser has split end in ".0", ".1" and so on.
    std::string mangled(symbol);
    for (std::size_t dot = 0; (dot = mangled.rfind("_$_")) != std::string::npos;) {
        const bool isPiece = mangled.find_first_not_of("0123456789", dot + 3) == std::string::npos;
        mangled = isPiece ? mangled.substr(0, dot) : mangled.substr(dot + 3);
    }
    const std::unique_ptr<char, void (*)(void*)> plain(
        mangled.starts_with("_Z") ? abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr)
                                  : nullptr,
        std::free);
    std::string name;
    int depth = 0;
    bool endsName = false;
    for (const char letter : std::string_view(plain ? plain.get() : mangled.c_str())) {
        depth += letter == '(' || letter == '<' ? 1 : 0;
        if (depth == 0 && (letter == ':' || (letter == ' ' && !endsName))) {
            name.clear();
            endsName = false;
        } else if (depth == 0 && !endsName) {
            name += letter;
        }
        endsName = endsName || letter == '(';
        depth -= letter == ')' || letter == '>' ? 1 : 0;
    }
    return name;
}

} // namespace stridescope::ptx
