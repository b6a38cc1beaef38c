#include "core/generate/exactness.h"

#include "core/ptx/registers.h"

namespace stridescope::generate {

bool isExact(const ptx::Function& function, const Target& target) {
    const std::vector<ptx::RegisterUse> uses = ptx::usesOf(function);
    const auto mayVary = [&](const ptx::Instruction& each) {
        if (each.opcode == "atom" || each.opcode == "red") {
            const bool isUsed = each.hasResult() &&
                                each.operands[0].is(ptx::Operand::Kind::Register) &&
                                uses[each.operands[0].value].reads > 0;
            return isUsed || !each.type().value_or(ptx::Type{}).isInteger() || each.has("cas") ||
                   each.has("exch");
        }
        const auto isLoose = [&](const std::string& modifier) {
            return isAmong(modifier,
                           std::array{"approx", "full", "volatile", "relaxed", "acquire"}) ||
                   (modifier == "f32" && !target.roundsExactly) ||
                   (modifier == "f64" && !target.hasDoubles);
        };
        const auto isOfTheMoment = [](const ptx::Operand& operand) {
            return operand.name.starts_with("%clock") ||
                   isAmong(operand.name, std::array{"%globaltimer", "%smid", "%nsmid", "%warpid"});
        };
        return isAmong(each.opcode,
                       std::array{"math", "mma", "wmma", "activemask", "membar", "fence"}) ||
               std::ranges::any_of(each.modifiers, isLoose) ||
               std::ranges::any_of(each.operands, isOfTheMoment);
    };
    return std::ranges::none_of(function.body, mayVary);
}

} // namespace stridescope::generate
