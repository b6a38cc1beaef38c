#include "core/ptx/flow.h"

#include "core/model/lists.h"

#include <algorithm>
#include <set>
#include <utility>

namespace stridescope::ptx {
namespace {

constexpr std::size_t unreached = SIZE_MAX;

template <class Body, class Visit>
void forEachLabel(Body& instruction, const Visit& visit) {
    for (auto& operand : instruction.operands) {
        if (operand.is(Operand::Kind::Label)) {
            visit(operand.value);
        }
        for (auto& item : operand.items) {
            if (item.is(Operand::Kind::Label)) {
                visit(item.value);
            }
        }
    }
}

Instruction jumpTo(std::size_t target, const Place& place, const Operand& guard = {}) {
    return {"bra", {}, {{Operand::Kind::Label, static_cast<std::int64_t>(target)}}, guard, place};
}

bool fallsThrough(const Instruction& instruction) {
    return !instruction.endsBlock() || !instruction.guard.is(Operand::Kind::None);
}

/// Turns the guard of any other instruction into a branch around it.
void liftGuards(Function& function) {
    const auto needsBranch = [](const Instruction& each) {
        return !each.guard.is(Operand::Kind::None) && each.opcode != "bra";
    };
    std::vector<std::int64_t> moved{0};
    for (const Instruction& each : function.body) {
        moved.push_back(moved.back() + (needsBranch(each) ? 2 : 1));
    }
    for (Instruction& each : std::exchange(function.body, {})) {
        forEachLabel(each, [&](std::int64_t& target) { target = moved[target]; });
        if (needsBranch(each)) {
            each.guard.isNegated = !each.guard.isNegated;
            function.body.push_back(
                jumpTo(function.body.size() + 2, each.place, std::exchange(each.guard, {})));
        }
        function.body.push_back(std::move(each));
    }
}

/// Each block's place in reverse post-order.
std::vector<std::size_t> ranksOf(const std::vector<BasicBlock>& blocks) {
    std::vector<std::size_t> ranks(blocks.size(), unreached);
    std::vector<std::pair<std::size_t, std::size_t>> stack{{0, 0}};
    std::vector<bool> isSeen(blocks.size());
    isSeen[0] = true;
    for (std::size_t next = blocks.size(); !stack.empty();) {
        auto& [block, done] = stack.back();
        if (done == blocks[block].successors.size()) {
            ranks[block] = --next;
            stack.pop_back();
        } else if (const std::size_t to = blocks[block].successors[done++]; !isSeen[to]) {
            isSeen[to] = true;
            stack.emplace_back(to, 0);
        }
    }
    return ranks;
}

/// A block, or the branch that ends the loop which that block begins.
struct Piece {
    std::vector<std::size_t> key; ///< The ranks of the loops around it, and then its own.
    std::size_t block = 0;
    bool isLatch = false;
};

std::vector<Piece> piecesInOrder(const std::vector<BasicBlock>& blocks,
                                 const std::vector<std::size_t>& ranks) {
    std::vector<std::size_t> byRank(blocks.size(), unreached);
    for (std::size_t block = 0; block < blocks.size(); ++block) {
        if (ranks[block] != unreached) {
            byRank[ranks[block]] = block;
        }
    }
    std::erase(byRank, unreached);
    std::vector<std::vector<std::size_t>> keys(blocks.size());
    std::vector<Piece> pieces;
    for (const std::size_t head : byRank) {
        std::set<std::size_t> loop;
        for (std::vector<std::size_t> waiting{head}; !waiting.empty();) {
            const std::size_t block = waiting.back();
            waiting.pop_back();
            for (const std::size_t from : blocks[block].predecessors) {
                if (ranks[from] != unreached && ranks[from] >= ranks[head] &&
                    loop.insert(from).second && from != head) {
                    waiting.push_back(from);
                }
            }
        }
        keys[head].push_back(ranks[head]);
        pieces.push_back({keys[head], head});
        if (!loop.empty()) {
            pieces.push_back({keys[head], head, true});
            pieces.back().key.push_back(unreached);
        }
        loop.erase(head);
        for (const std::size_t block : loop) {
            keys[block].push_back(ranks[head]);
        }
    }
    std::ranges::sort(pieces, {}, &Piece::key);
    return pieces;
}

} // namespace

std::vector<BasicBlock> basicBlocksOf(const Function& function) {
    const std::vector<Instruction>& body = function.body;
    std::set<std::size_t> starts{0, body.size()};
    for (std::size_t i = 0; i < body.size(); ++i) {
        forEachLabel(body[i], [&](std::int64_t target) { starts.insert(target); });
        if (body[i].endsBlock()) {
            starts.insert(i + 1);
        }
    }
    const std::vector<std::size_t> firsts(starts.begin(), starts.end());
    std::vector<BasicBlock> blocks(firsts.size() - 1);
    for (std::size_t i = 0; i < blocks.size(); ++i) {
        blocks[i].first = firsts[i];
        blocks[i].end = firsts[i + 1];
        const auto link = [&](std::size_t target) {
            const std::size_t to = std::ranges::lower_bound(firsts, target) - firsts.begin();
            blocks[i].successors.push_back(to);
            blocks[to].predecessors.push_back(i);
        };
        const Instruction& last = body[blocks[i].end - 1];
        if (last.endsBlock()) {
            forEachLabel(last, link);
        }
        if (fallsThrough(last)) {
            link(blocks[i].end);
        }
    }
    return blocks;
}

void arrange(Function& function) {
    if (function.body.empty()) {
        return;
    }
    liftGuards(function);
    const std::vector<BasicBlock> blocks = basicBlocksOf(function);
    const std::vector<std::size_t> ranks = ranksOf(blocks);
    const std::vector<Piece> pieces = piecesInOrder(blocks, ranks);
    // Until the end, a label holds the place of its piece.
    std::vector<std::array<std::size_t, 2>> pieceOf(blocks.size());
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        pieceOf[pieces[i].block].at(pieces[i].isLatch ? 1 : 0) = i;
    }
    std::vector<Instruction> body;
    std::vector<std::int64_t> starts;
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        const BasicBlock& block = blocks[pieces[i].block];
        starts.push_back(std::ssize(body));
        if (pieces[i].isLatch) {
            body.push_back(jumpTo(pieceOf[pieces[i].block][0], body.back().place));
            continue;
        }
        const auto pieceAt = [&](std::size_t instruction) {
            const std::size_t to =
                std::ranges::lower_bound(blocks, instruction, {}, &BasicBlock::first) -
                blocks.begin();
            return pieceOf[to].at(ranks[to] <= ranks[pieces[i].block] ? 1 : 0);
        };
        const Place place = function.body[block.end - 1].place;
        std::optional<std::size_t> next;
        for (std::size_t at = block.first; at < block.end; ++at) {
            Instruction& each = body.emplace_back(std::move(function.body[at]));
            each.beginsBlock = at == block.first;
            forEachLabel(each, [&](std::int64_t& target) {
                target = static_cast<std::int64_t>(pieceAt(target));
            });
            next = fallsThrough(each)
                       ? std::optional(pieceAt(std::min(block.end, blocks.back().first)))
                       : std::nullopt;
        }
        if (const Instruction& last = body.back(); !next && last.opcode == "bra" &&
                                                   last.operands.size() == 1 &&
                                                   last.operands[0].is(Operand::Kind::Label)) {
            next = last.operands[0].value;
            body.pop_back();
        }
        if (next && (*next != i + 1 || body.empty())) {
            body.push_back(jumpTo(*next, place));
        }
    }
    for (Instruction& each : body) {
        forEachLabel(each, [&](std::int64_t& target) { target = starts[target]; });
    }
    function.body = std::move(body);
}

} // namespace stridescope::ptx
