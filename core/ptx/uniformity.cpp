#include "core/ptx/uniformity.h"

#include "core/model/lists.h"
#include "core/ptx/flow.h"

#include <set>
#include <utility>

namespace stridescope::ptx {
namespace {

/// Whether threads may get different results from the same registers.
bool differsByItself(const Module& module, const Instruction& each) {
    if (each.opcode == "ld" && each.operands.size() == 2 && each.space() == Space::Param) {
        const Operand& address = each.operands[1];
        return !address.is(Operand::Kind::Variable) ||
               !module.variables[address.value].isKernelParameter;
    }
    if (each.opcode == "ld") {
        return each.space() == Space::Generic || each.space() == Space::Local ||
               each.has("volatile") || each.has("relaxed") || each.has("acquire");
    }
    return isAmong(each.opcode, std::array{"atom", "addc", "subc", "madc"}) ||
           std::ranges::any_of(each.operands, [](const Operand& operand) {
               return operand.is(Operand::Kind::Special) && !operand.name.starts_with("%ntid") &&
                      operand.name.find("ctaid") == std::string::npos;
           });
}

/// Follows all ways from a block, the earliest first, until they have met.
void markUntilJoin(const std::vector<BasicBlock>& blocks, std::size_t fork,
                   std::vector<bool>& isDivergent) {
    std::set<std::size_t> passed;
    std::set<std::size_t> ways(blocks[fork].successors.begin(), blocks[fork].successors.end());
    while (ways.size() > 1) {
        const std::size_t block = ways.extract(ways.begin()).value();
        passed.insert(block);
        for (std::size_t at = blocks[block].first; at < blocks[block].end; ++at) {
            isDivergent[at] = true;
        }
        for (const std::size_t next : blocks[block].successors) {
            if (!passed.contains(next)) {
                ways.insert(next);
            }
        }
        if (blocks[block].successors.empty()) {
            ways.insert(blocks.size());
        }
    }
}

} // namespace

std::vector<bool> divergentParts(const Module& module, const Function& kernel) {
    const std::vector<BasicBlock> blocks = basicBlocksOf(kernel);
    std::vector<bool> isDivergent(kernel.body.size());
    std::vector<bool> differs(kernel.registers.size());
    std::set<std::size_t> forks;
    for (bool hasGrown = true; std::exchange(hasGrown, false);) {
        for (std::size_t block = 0; block < blocks.size(); ++block) {
            bool isVarying = false;
            for (std::size_t at = blocks[block].first; at < blocks[block].end; ++at) {
                isVarying = isDivergent[at] || differsByItself(module, kernel.body[at]);
                kernel.body[at].forEachRegister([&](std::size_t number, bool isWritten) {
                    if (!isWritten) {
                        isVarying = isVarying || differs[number];
                    } else if (isVarying && !differs[number]) {
                        differs[number] = hasGrown = true;
                    }
                });
            }
            if (isVarying && blocks[block].successors.size() > 1 && forks.insert(block).second) {
                markUntilJoin(blocks, block, isDivergent);
                hasGrown = true;
            }
        }
    }
    return isDivergent;
}

bool isOnMainPath(const Function& function, std::size_t instruction) {
    std::vector<std::pair<std::size_t, std::size_t>> edges;
    const std::vector<BasicBlock> blocks = basicBlocksOf(function);
    for (const BasicBlock& block : blocks) {
        for (const std::size_t next : block.successors) {
            edges.emplace_back(block.end - 1, blocks[next].first);
        }
        edges.insert(edges.end(), block.successors.empty() ? 1 : 0,
                     {block.end - 1, function.body.size()});
    }
    // The innermost loop ends first.
    const auto loop = std::ranges::find_if(edges, [&](const auto& edge) {
        return edge.second <= instruction && instruction <= edge.first;
    });
    const auto isInLoop = [&](std::size_t at) {
        return loop != edges.end() && loop->second <= at && at <= loop->first;
    };
    int exits = 0;
    for (const auto& [from, to] : edges) {
        exits += isInLoop(from) && !isInLoop(to) ? 1 : 0;
        if (from < instruction && instruction < to && (loop == edges.end() || isInLoop(to))) {
            return false;
        }
    }
    return exits <= 1;
}

} // namespace stridescope::ptx
