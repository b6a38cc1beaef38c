// The functions that a GPU's driver provides: printf, assert, malloc and free. One more
// takes the reports of Clang's own check of indices.

#include "core/simulate/access.h"
#include "core/simulate/families.h"
#include "core/simulate/print_format.h"

namespace stridescope::sim {
namespace {

using Cause = Diagnostic::Cause;

/// One lane's view of a call.
struct Call {
    Warp& warp;
    const Op& op;
    int lane;

    std::int64_t rowOf(const ptx::Operand& parameter) const {
        return Routine::firstMemoryRow +
               warp.block->program.module.variables[parameter.value].offset / wordBytes;
    }
    std::uint64_t argument(std::size_t place) const {
        return laneOf<std::uint64_t>(&warp.frame[rowOf(op.source->operands[2].items[place])], lane);
    }
    std::optional<char> byte(std::uint64_t address) const {
        return byteAt(warp, lane, address, op.source->place);
    }
    std::string text(std::uint64_t start) const {
        return textAt(start, [this](std::uint64_t address) { return byte(address); }).value_or("");
    }
    Diagnostic* report(Cause cause) const {
        return warp.block->isNew(cause, &op)
                   ? &warp.block->report(cause, op.source->place, Motion::Read, warp.threadOf(lane))
                   : nullptr;
    }
};

std::uint64_t print(const Call& call) {
    std::string& printed = call.warp.block->outcome.printed;
    const std::optional<std::string> text =
        formatted(call.argument(0), call.argument(1),
                  [&](std::uint64_t address) { return call.byte(address); });
    if (!text) {
        call.report(Cause::BadFormat);
    } else if (printed.size() < limits::printedBytes) {
        printed += *text;
    }
    call.warp.block->outcome.effort += 100;
    return 0;
}

std::uint64_t failAssertion(const Call& call) {
    const std::string condition = call.text(call.argument(0));
    if (Diagnostic* fault = call.report(Cause::Assertion)) {
        fault->subject = condition;
    }
    call.warp.exit(laneBits[call.lane]);
    return 0;
}

std::uint64_t allocate(const Call& call) {
    Memory& memory = call.warp.block->memory;
    const std::int64_t heapBytes = memory.mostHeapBytes;
    // Each piece takes a few bytes more than it holds.
    const auto bytes =
        static_cast<std::int64_t>(std::min<std::uint64_t>(call.argument(0), heapBytes));
    if (memory.heapBytes + bytes + 16 > heapBytes) {
        return 0;
    }
    memory.heapBytes += bytes + 16;
    return memory
        .add({.name = "the memory from malloc or new", .bytes = bytes, .isOnHeap = true}, false)
        .address;
}

std::uint64_t release(const Call& call) {
    Memory& memory = call.warp.block->memory;
    if (Buffer* buffer = memory.find(call.argument(0));
        buffer && buffer->isOnHeap && !buffer->isFreed() && buffer->address == call.argument(0)) {
        buffer->free();
        memory.heapBytes -= buffer->bytes + 16;
    } else if (call.argument(0) != 0) {
        call.report(Cause::BadFree);
    }
    return 0;
}

std::uint64_t reportIndex(const Call& call) {
    struct Record {
        std::uint64_t file;
        std::int32_t line;
        std::int32_t column;
        std::uint64_t type; ///< Its name follows four bytes of other facts.
    };
    Block& block = *call.warp.block;
    if (!block.isNew(Cause::OutsideRow, &call.op)) {
        return 0;
    }
    std::array<char, sizeof(Record)> bytes{};
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        bytes.at(i) = call.byte(call.argument(0) + i).value_or(0);
    }
    const auto record = std::bit_cast<Record>(bytes);
    const std::string name = call.text(record.type + 4);
    // An alias is followed by its meaning, in brackets.
    const std::string plainName = name.substr(name.rfind('(') + 1);
    Diagnostic& fault = block.report(Cause::OutsideRow, call.op.source->place, Motion::Read,
                                     call.warp.threadOf(call.lane));
    // The instruction may stand at an operator nearby.
    if (fault.at.column > 0) {
        fault.at = fault.deeds.front().at = {fault.at.file, record.line, record.column};
    }
    fault.figures = {{"index", static_cast<std::int32_t>(call.argument(1))},
                     {"count", std::strtol(&name[name.find('[') + 1], nullptr, 10)},
                     {"dimensions", std::max<std::int64_t>(std::ranges::count(plainName, '['), 1)}};
    return 0;
}

struct LibraryFunction {
    std::string_view name;
    std::size_t pointers; ///< How many of its first arguments are read.
    std::uint64_t (*run)(const Call&);
};

constexpr auto libraryFunctions =
    std::to_array<LibraryFunction>({{"vprintf", 2, print},
                                    {"printf", 2, print},
                                    {"__assertfail", 1, failAssertion},
                                    {"malloc", 1, allocate},
                                    {"free", 1, release},
                                    {"__ubsan_handle_out_of_bounds", 2, reportIndex}});

void callLibrary(Warp& warp, const Op& op) {
    const auto run = libraryFunctions.at(op.mode).run;
    if ((run == allocate || run == release) && !warp.block->rules.isOrdered) {
        throw NeedsOrder();
    }
    forEachLane(warp.active, [&](int lane) {
        const Call call{warp, op, lane};
        const std::uint64_t result = run(call);
        for (const ptx::Operand& wanted : op.source->operands[0].items) {
            for (int word = 0; word < (run == allocate ? 2 : 1); ++word) {
                warp.frame[call.rowOf(wanted) + word][lane] =
                    static_cast<Word>(result >> (32 * word));
                warp.origins[warp.base + call.rowOf(wanted) + word][lane] = 0;
            }
        }
    });
}

} // namespace

bool decodeLibraryCall(Decoder& in) {
    if (!in.is({"call"}) || !in.operand(1).is(ptx::Operand::Kind::Function)) {
        return false;
    }
    const ptx::Function& callee = in.program().module.functions[in.operand(1).value];
    const auto* found = std::ranges::find(libraryFunctions, callee.name, &LibraryFunction::name);
    if (found == libraryFunctions.end() || !callee.body.empty()) {
        return false;
    }
    const auto holds = [&](const ptx::Operand& parameter, std::int64_t bytes) {
        return parameter.is(ptx::Operand::Kind::Variable) && in.frameVariableOf(parameter) &&
               in.frameVariableOf(parameter)->bytes >= bytes;
    };
    const std::vector<ptx::Operand>& given = in.operand(2).items;
    for (std::size_t i = 0; i < found->pointers; ++i) {
        in.require(i < given.size() && holds(given[i], 8));
    }
    for (const ptx::Operand& result : in.operand(0).items) {
        in.require(holds(result, found->run == allocate ? 8 : 4));
    }
    in.ignore({"uni"});
    in.op().mode = static_cast<int>(found - libraryFunctions.begin());
    in.op().spread = Spread::Own;
    in.op().run = callLibrary;
    in.op().weight = 20;
    return true;
}

} // namespace stridescope::sim
