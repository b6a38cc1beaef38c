// Some sequences of instructions mean more than each one does alone.

#include "core/simulate/binding.h"

#include <set>
#include <utility>

namespace stridescope::sim {
namespace {

using Kind = ptx::Operand::Kind;

bool isSameAddress(const ptx::Operand& a, const ptx::Operand& b) {
    return std::tie(a.kind, a.value, a.offset) == std::tie(b.kind, b.value, b.offset);
}

/// The usual loop around a compare-and-swap begins with a plain load, which cannot do harm.
void excuseLoadsForSwaps(ptx::Function& function) {
    std::vector<bool> isCompared(function.registers.size());
    const auto mark = [&](const ptx::Operand& operand) {
        const bool isNew = operand.is(Kind::Register) && !isCompared[operand.value];
        if (isNew) {
            isCompared[operand.value] = true;
        }
        return isNew;
    };
    for (bool hasChanged = true; std::exchange(hasChanged, false);) {
        for (ptx::Instruction& each : function.body) {
            const bool feeds = each.operands.size() == 2 && each.operands[0].is(Kind::Register) &&
                               isCompared[each.operands[0].value];
            if (each.opcode == "atom" && each.has("cas") && each.operands.size() > 2) {
                hasChanged |= mark(each.operands[2]);
            } else if (feeds && each.opcode == "mov") {
                hasChanged |= mark(each.operands[1]);
            } else if (feeds && each.opcode == "ld" && !each.has("relaxed")) {
                each.modifiers.emplace_back("relaxed");
            }
        }
    }
}

/// Volatile accesses count as atomic, but `*p += 1` is two of them, and another thread's write may
/// come between. So its load counts as plain, unless the thread has first waited for its turn
/// there.
void exposeVolatileUpdates(ptx::Function& function) {
    std::vector<ptx::Instruction>& body = function.body;
    const auto isVolatile = [](const ptx::Instruction& each, std::string_view opcode) {
        return each.opcode == opcode && each.has("volatile") && each.operands.size() == 2;
    };
    const auto updates = [&](auto load) {
        std::set<std::size_t> derived{static_cast<std::size_t>(load->operands[0].value)};
        for (auto each = load + 1; each != body.end() && !each->endsBlock(); ++each) {
            bool reads = false;
            each->forEachRegister([&](std::size_t number, bool isWritten) {
                reads = reads || (!isWritten && derived.contains(number));
                isWritten&& reads ? void(derived.insert(number)) : void();
            });
            if (reads && isVolatile(*each, "st") &&
                isSameAddress(each->operands[0], load->operands[1])) {
                return true;
            }
        }
        return false;
    };
    std::vector<ptx::Instruction*> exposed;
    std::vector<ptx::Operand> polled;
    for (auto each = body.begin(); each != body.end(); ++each) {
        if (isVolatile(*each, "ld")) {
            updates(each) ? exposed.push_back(&*each) : polled.push_back(each->operands[1]);
        }
    }
    for (ptx::Instruction* load : exposed) {
        if (std::ranges::none_of(polled, std::bind_front(isSameAddress, load->operands[1]))) {
            std::erase(load->modifiers, "volatile");
        }
    }
}

} // namespace

void markIdioms(ptx::Function& function) {
    exposeVolatileUpdates(function);
    excuseLoadsForSwaps(function);
}

} // namespace stridescope::sim
