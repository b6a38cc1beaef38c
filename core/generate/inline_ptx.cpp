// NVIDIA's OpenCL compiler takes PTX as inline assembly, and passes it on unchanged.

#include "core/generate/step.h"
#include "core/model/strings.h"

#include <fmt/format.h>

namespace stridescope::generate {
namespace {

using Kind = ptx::Operand::Kind;

bool onlyComputes(const Step& step) {
    return step.is({"add", "sub", "mul",  "mad",  "mul24",   "mad24", "fma",   "div",
                    "rem", "min", "max",  "abs",  "neg",     "sad",   "dp4a",  "dp2a",
                    "and", "or",  "xor",  "not",  "cnot",    "shl",   "shr",   "shf",
                    "bfe", "bfi", "prmt", "lop3", "popc",    "clz",   "bfind", "brev",
                    "fns", "cvt", "set",  "setp", "sqrt",    "rsqrt", "rcp",   "sin",
                    "cos", "lg2", "ex2",  "tanh", "copysign"}) ||
           (step.is({"ld"}) && step.instruction.has("nc"));
}

struct Pointer {
    ptx::Space space;
    std::string text;
};

class Assembly {
public:
    /// `pointers` stand for the instruction's addresses, in their order.
    Assembly(const Step& step, std::vector<Pointer> pointers)
        : m_step(step), m_pointers(std::move(pointers)) {}

    std::string text(const std::string& name) {
        const ptx::Instruction& own = m_step.instruction;
        std::vector<std::string> operands;
        for (const ptx::Operand& operand : own.operands) {
            const bool isResult = operands.empty() && own.hasResult();
            const auto textOf = [&](const ptx::Operand& each) {
                return operandText(each, isResult);
            };
            const bool isPair = m_step.is({"setp", "shfl", "match"});
            operands.push_back(!operand.is(Kind::List) ? textOf(operand)
                               : isPair                ? joined(listOf(operand.items, textOf), "|")
                                        : "{" + joined(listOf(operand.items, textOf), ", ") + "}");
        }
        const bool isPure = onlyComputes(m_step);
        const bool leavesMemory = isPure || m_step.is({"shfl", "vote", "match", "redux", "mma"});
        return fmt::format(R"({{ {}__asm__ {}("{{ {}{} {};{} }}" : {} : {}{}); {} }})",
                           m_declarations, isPure ? "" : "volatile", m_before, name,
                           joined(operands, ", "), m_after, joined(m_outputs, ", "),
                           joined(m_inputs, ", "), leavesMemory ? "" : R"( : "memory")", m_results);
    }

private:
    static char constraintOf(ptx::Type type) {
        return type.isFloat()    ? (type.bytes == 4 ? 'f' : 'd')
               : type.bytes == 8 ? 'l'
               : type.bytes == 4 ? 'r'
                                 : 'h';
    }

    std::string input(ptx::Type type, const std::string& value) {
        m_inputs.push_back(fmt::format(R"("{}"({}))", constraintOf(type), value));
        return fmt::format("%{}", m_outputs.size() + m_inputs.size() - 1);
    }

    std::string output(ptx::Type type, const std::string& variable) {
        m_outputs.push_back(fmt::format(R"("={}"({}))", constraintOf(type), variable));
        return fmt::format("%{}", m_outputs.size() - 1);
    }

    /// Inline assembly cannot pass one, so it goes through a word.
    std::string predicateText(const ptx::Operand& operand, bool isResult) {
        std::string name = fmt::format("truth{}", m_outputs.size() + m_inputs.size());
        m_before += fmt::format(".reg .pred {}; ", name);
        if (isResult) {
            m_declarations += fmt::format("uint {}; ", name);
            m_after += fmt::format(" selp.u32 {}, 1, 0, {};", output(wordType, name), name);
            m_results += m_step.write(operand, predicateType, name);
        } else {
            m_before +=
                fmt::format("setp.ne.u32 {}, {}, 0; ", name,
                            input(wordType, "(uint)" + m_step.read(operand, predicateType)));
        }
        return name;
    }

    std::string operandText(const ptx::Operand& operand, bool isResult) {
        if (operand.isAddress) {
            const Pointer& pointer = m_pointers.at(m_addresses++);
            // With 32 bits, an address in shared memory takes half the instructions.
            return fmt::format("[{}]", pointer.space == ptx::Space::Shared
                                           ? input(wordType, "(uint)(ulong)" + pointer.text)
                                           : input(longType, "(ulong)" + pointer.text));
        }
        switch (operand.kind) {
        case Kind::None:
            return "_";
        case Kind::Integer:
            return std::to_string(operand.value);
        case Kind::Real:
            return operand.realBytes == 4
                       ? fmt::format("0f{:08X}", static_cast<std::uint32_t>(operand.value))
                       : fmt::format("0d{:016X}", static_cast<std::uint64_t>(operand.value));
        case Kind::Register:
            break;
        default:
            const ptx::Type type{ptx::Type::Kind::Unsigned,
                                 m_step.instruction.type().value_or(wordType).bytes};
            return input(type, m_step.read(operand, type));
        }
        const ptx::Type held = m_step.instance.function.registers[operand.value];
        const std::string name = m_step.instance.registerName(operand.value);
        return held.isPredicate() ? predicateText(operand, isResult)
               : isResult         ? output(held, name)
                                  : input(held, name);
    }

    const Step& m_step;
    std::vector<Pointer> m_pointers;
    std::size_t m_addresses = 0;
    std::vector<std::string> m_outputs;
    std::vector<std::string> m_inputs;
    std::string m_declarations;
    std::string m_before;
    std::string m_after;
    std::string m_results;
};

} // namespace

std::string inlineText(const Step& step) {
    const ptx::Instruction& own = step.instruction;
    std::string name = own.name();
    if (!step.context.program.inlined.contains(name)) {
        step.context.program.inlined.set(name, step.location());
    }
    // Otherwise the assembler may fuse a product with a sum, which the simulator does not.
    if (step.is({"add", "sub", "mul"}) && own.type() && !own.type()->isInteger() &&
        step.modifierAmong({"rn", "rz", "rm", "rp"}).empty()) {
        name.insert(own.opcode.size(), ".rn");
    }
    const auto address = std::ranges::find_if(own.operands, &ptx::Operand::isAddress);
    if (address == own.operands.end()) {
        return Assembly(step, {}).text(name);
    }
    return step.atAddress(*address, own.space(), [&](ptx::Space space, const std::string& pointer) {
        using enum ptx::Space;
        if (step.is({"cp"})) {
            return step.atAddress(
                step.operand(1), Global, [&](ptx::Space, const std::string& from) {
                    return Assembly(step, {{space, pointer}, {Global, from}}).text(name);
                });
        }
        if (space == Global || space == Shared) {
            const char* word = own.space() != Generic ? ""
                               : space == Global      ? ".global"
                                                      : ".shared";
            return step.is({"ldmatrix"}) && space == Global
                       ? ""
                       : Assembly(step, {{space, pointer}}).text(name + word);
        }
        // A thread's own memory and the constants need neither hints nor order.
        ptx::Instruction plain = own;
        std::erase_if(plain.modifiers,
                      [](const std::string& word) { return !ptx::typeNamed(word); });
        plain.modifiers.emplace_back(space == Constant ? "const" : "local");
        return accessText({step.context, step.instance, plain}).value_or("");
    });
}

} // namespace stridescope::generate
