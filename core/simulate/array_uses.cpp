#include "core/simulate/binding.h"

#include <utility>

namespace stridescope::sim {
namespace {

/// The arrays that a value may point into. Several may share a bit, which does no harm.
using Targets = std::uint64_t;
constexpr Targets anyArray = ~Targets{0};

Targets bitOf(const Array& array) {
    return Targets{1} << (array.number % 32 + (array.isShared() ? 32 : 0));
}

class Pointers {
public:
    Pointers(const Program& program, Memory& memory, const ptx::Function& function)
        : m_program(program), m_memory(memory), m_targets(function.registers.size()) {
        for (bool hasChanged = true; std::exchange(hasChanged, false);) {
            for (const ptx::Instruction& each : function.body) {
                const Targets result = resultOf(each);
                each.forEachRegister([&](std::size_t number, bool isWritten) {
                    if (isWritten && !function.registers[number].isPredicate()) {
                        hasChanged |= (result & ~m_targets[number]) != 0;
                        m_targets[number] |= result;
                    }
                });
            }
        }
    }

    Targets of(const ptx::Operand& operand) const {
        const auto value = static_cast<std::uint64_t>(operand.value);
        if (operand.is(ptx::Operand::Kind::Register)) {
            return m_targets[value];
        }
        const Array* array = m_memory.find(value);
        const std::uint64_t address = array ? value : static_cast<Word>(value);
        array = array ? array : m_program.sharedAt(static_cast<Word>(value));
        return operand.is(ptx::Operand::Kind::Integer) && array &&
                       address - array->address <= static_cast<std::uint64_t>(array->bytes)
                   ? bitOf(*array)
                   : 0;
    }

private:
    Targets resultOf(const ptx::Instruction& each) const {
        Targets result = 0;
        for (std::size_t i = 1; i < each.operands.size(); ++i) {
            const ptx::Operand& operand = each.operands[i];
            if (operand.isAddress) {
                const ptx::Type type = each.type().value_or(ptx::Type{});
                return type.bytes == 8 && !type.isFloat() ? anyArray : 0;
            }
            result |= of(operand);
            for (const ptx::Operand& item : operand.items) {
                result |= of(item);
            }
        }
        return result;
    }

    const Program& m_program;
    Memory& m_memory;
    std::vector<Targets> m_targets;
};

} // namespace

void findArrayUses(Program& program, Memory& memory) {
    constexpr Targets globalArrays = 0xFFFFFFFF;
    std::array<ArrayUse, 64> uses;
    for (const Routine& routine : program.routines) {
        const std::vector<ptx::Instruction>& body = routine.function.body;
        const Pointers pointers(program, memory, routine.function);
        for (const Site& site : program.sites) {
            if (std::less()(site.source, body.data()) || std::less()(&body.back(), site.source) ||
                site.space == ptx::Space::Local || site.space == ptx::Space::Param) {
                continue;
            }
            Targets targets = 0;
            for (const ptx::Operand& operand : site.source->operands) {
                targets |= !operand.isAddress          ? 0
                           : pointers.of(operand) == 0 ? anyArray
                                                       : pointers.of(operand);
            }
            targets &= site.space == ptx::Space::Generic  ? anyArray
                       : site.space == ptx::Space::Shared ? ~globalArrays
                                                          : globalArrays;
            for (; targets != 0; targets &= targets - 1) {
                ArrayUse& use = uses.at(std::countr_zero(targets));
                use.isWritten |= site.motion != Motion::Read;
                use.narrowestBytes = std::min(use.narrowestBytes, site.bytes);
            }
        }
    }
    for (std::size_t number = 0; number < memory.size(); ++number) {
        program.globalUses.push_back(uses.at(number % 32));
    }
    for (const Array& array : program.shared) {
        program.sharedUses.push_back(uses.at(std::countr_zero(bitOf(array))));
    }
}

} // namespace stridescope::sim
