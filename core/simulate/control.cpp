// Branches, calls and the end of a thread.

#include "core/simulate/block.h"
#include "core/simulate/families.h"

namespace stridescope::sim {
namespace {

using Kind = ptx::Operand::Kind;

void jump(Warp& warp, const Op& op) {
    warp.pc = op.target;
}

/// The lanes that come to the lower address run on.
void branch(Warp& warp, const Op& op) {
    const Mask taken = warp.active & (nonZeroLanes(*warp.read(op.in[0])) ^ predicateOf(op.negates));
    if (taken == warp.active) {
        warp.pc = op.target;
    } else if (taken != 0) {
        const Mask later = op.target > warp.pc ? taken : warp.active & ~taken;
        const std::int32_t laterPc = std::max(op.target, warp.pc);
        warp.add({laterPc, warp.base, later});
        warp.stop = std::min(warp.stop, laterPc);
        warp.pc = std::min(op.target, warp.pc);
        warp.active &= ~later;
    }
}

/// One Op for each target of a table, whose place is `offset`.
void branchByIndex(Warp& warp, const Op& op) {
    const Row& index = *warp.read(op.in[0]);
    if (const Mask taken =
            warp.active & lanesWhere([&](int lane) { return index[lane] == op.offset; });
        taken != 0) {
        warp.add({op.target, warp.base, taken});
        warp.active &= ~taken;
        warp.stop = 0;
    }
}

/// Copies parameters from one frame to another, as far as both have them.
void pass(Warp& warp, Mask lanes, std::uint32_t fromBase, const ptx::Variable& from,
          std::uint32_t toBase, const ptx::Variable& to) {
    for (std::int64_t word = 0; word < ceilDiv(std::min(from.bytes, to.bytes), wordBytes); ++word) {
        const std::int64_t source =
            fromBase + Routine::firstMemoryRow + from.offset / wordBytes + word;
        const std::int64_t target = toBase + Routine::firstMemoryRow + to.offset / wordBytes + word;
        blend(warp.stack[target], warp.stack[source], lanes);
        blend(warp.origins[target], warp.origins[source], lanes);
    }
}

/// Calls `visit` with each group of the running lanes that have one value, and takes them all away.
template <class Value, class Visit>
void forEachValue(Warp& warp, const Value& valueOf, const Visit& visit) {
    while (warp.active != 0) {
        const auto value = valueOf(firstOf(warp.active));
        const Mask lanes =
            warp.active & lanesWhere([&](int lane) { return valueOf(lane) == value; });
        warp.active &= ~lanes;
        visit(value, lanes);
    }
    warp.stop = 0;
}

/// `mode` is the place of the caller among the routines.
void call(Warp& warp, const Op& op) {
    Block& block = *warp.block;
    const Program& program = block.program;
    const std::array<Row, 2> pointers{warp.read(op.in[0])[0], warp.read(op.in[0])[1]};
    const std::uint32_t base = warp.base + program.routines[op.mode].rows;
    const auto pointerOf = [&](int lane) { return laneOf<std::uint64_t>(pointers.data(), lane); };
    forEachValue(warp, pointerOf, [&](std::uint64_t pointer, Mask lanes) {
        const auto callee =
            op.target > 0 ? program.routines.begin() + op.target
                          : std::ranges::find(program.routines.begin() + 1, program.routines.end(),
                                              pointer, &Routine::address);
        if (callee == program.routines.end()) {
            if (block.isNew(Diagnostic::Cause::NoArray, &op)) {
                block.report(Diagnostic::Cause::NoArray, op.source->place, Motion::Read,
                             warp.threadOf(firstOf(lanes)));
            }
            warp.exit(lanes);
            return;
        }
        warp.enter(*callee, base, lanes, op);
        const std::vector<ptx::Operand>& given = op.source->operands[2].items;
        for (std::size_t i = 0; i < std::min(given.size(), callee->function.parameters.size());
             ++i) {
            pass(warp, lanes, warp.base, program.module.variables[given[i].value], base,
                 program.module.variables[callee->function.parameters[i]]);
        }
        blend(warp.stack[base + Routine::returnRow], rowFilledWith(warp.pc), lanes);
        warp.add({callee->start, base, lanes});
    });
}

void returnToCaller(Warp& warp, const Op& op) {
    const Program& program = warp.block->program;
    const std::vector<std::size_t>& results = program.routines[op.mode].function.results;
    const auto nextOf = [&](int lane) { return warp.frame[Routine::returnRow][lane]; };
    forEachValue(warp, nextOf, [&](Word next, Mask lanes) {
        // A pointer that has outlived its own frame may have been used to overwrite this one.
        if (next - 1 >= program.ops.size() || program.ops[next - 1].run != call ||
            program.routines[program.ops[next - 1].mode].rows > warp.base) {
            warp.block->halt(Diagnostic::Cause::NoArray, op);
        }
        const Op& caller = program.ops[next - 1];
        const std::uint32_t base = warp.base - program.routines[caller.mode].rows;
        const std::vector<ptx::Operand>& wanted = caller.source->operands[0].items;
        for (std::size_t i = 0; i < std::min(wanted.size(), results.size()); ++i) {
            pass(warp, lanes, warp.base, program.module.variables[results[i]], base,
                 program.module.variables[wanted[i].value]);
        }
        warp.add({static_cast<std::int32_t>(next), base, lanes});
    });
}

void trap(Warp& warp, const Op& op) {
    if (warp.block->isNew(Diagnostic::Cause::Trap, &op)) {
        warp.block->report(Diagnostic::Cause::Trap, op.source->place, Motion::Read,
                           warp.threadOf(firstOf(warp.active)));
    }
    warp.exit(warp.active);
}

std::int32_t labelOf(Decoder& in, const ptx::Operand& operand) {
    in.require(operand.is(Kind::Label));
    return static_cast<std::int32_t>(operand.value);
}

void decodeCall(Decoder& in) {
    Program& program = in.program();
    for (const std::size_t list : {0, 2}) {
        for (const ptx::Operand& item : in.operand(list).items) {
            in.require(item.is(Kind::Variable) && in.frameVariableOf(item));
        }
    }
    in.op().run = call;
    if (!in.operand(1).is(Kind::Function)) {
        in.source(in.operand(1), longType);
        return;
    }
    const std::string& name = program.module.functions[in.operand(1).value].name;
    const auto callee = std::ranges::find(program.routines.begin() + 1, program.routines.end(),
                                          addressOfFunction(name), &Routine::address);
    if (callee == program.routines.end()) {
        throw Halt{{.at = program.locationOf(in.instruction().place),
                    .cause = Diagnostic::Cause::UnknownFunction,
                    .subject = ptx::sourceName(name)}};
    }
    in.op().target = static_cast<std::int32_t>(callee - program.routines.begin());
    in.constant(0, 2);
}

} // namespace

bool decodeControl(Decoder& in) {
    if (!in.is({"bra", "brx", "call", "ret", "exit", "trap", "brkpt", "nop", "nanosleep"})) {
        return false;
    }
    Op& op = in.op();
    Program& program = in.program();
    in.ignore({"uni", "idx", "u32"});
    op.spread = Spread::Decides;
    op.mode = static_cast<int>(std::ranges::find(program.routines, &in.routine(),
                                                 [](const Routine& each) { return &each; }) -
                               program.routines.begin());
    if (in.is({"bra"})) {
        in.require(in.operandCount() == 1);
        op.target = labelOf(in, in.operand(0));
        const bool isGuarded = !in.instruction().guard.is(Kind::None);
        op.run = isGuarded ? fastest<branch>(program.launch.usesVectors) : jump;
        isGuarded ? in.predicate(in.instruction().guard) : void();
    } else if (in.is({"brx"})) {
        in.source(in.operand(0), wordType);
        op.run = branchByIndex;
        for (const ptx::Operand& label : in.itemsOf(1)) {
            op.target = labelOf(in, label);
            program.ops.push_back(op);
            ++op.offset;
        }
        op.target = 0;
        op.run = trap;
    } else if (in.is({"call"})) {
        decodeCall(in);
    } else if (in.is({"ret", "exit"})) {
        op.run = in.is({"ret"}) && op.mode > 0 ? returnToCaller : [](Warp& warp, const Op&) {
            warp.exit(warp.active);
        };
    } else if (in.is({"trap", "brkpt"})) {
        op.run = trap;
    }
    return true;
}

} // namespace stridescope::sim
