// Loads, stores, copies, atomic operations and fences.

#include "core/generate/step.h"
#include "core/model/strings.h"

#include <fmt/format.h>

namespace stridescope::generate {
namespace {

using ptx::Space;

constexpr const char* fenceText = "mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);";

const char* qualifierOf(Space space) {
    return space == Space::Global     ? "global"
           : space == Space::Shared   ? "local"
           : space == Space::Constant ? "constant"
                                      : "private";
}

/// With the fences that its order asks for.
std::string fenced(const Step& step, const std::string& text) {
    return (step.modifierAmong({"release", "acq_rel"}).empty() ? "" : fenceText) + text +
           (step.modifierAmong({"acquire", "acq_rel"}).empty() ? "" : fenceText);
}

std::string loadOrStoreText(const Step& step, ptx::Type type) {
    const bool loads = !step.is({"st"});
    const std::vector<ptx::Operand> elements = step.itemsOf(loads ? 0 : 1);
    const ptx::Operand& address = step.operand(loads ? 1 : 0);
    const auto loaded = [&](const std::string& from) {
        std::string text;
        for (std::size_t i = 0; i < elements.size(); ++i) {
            text += step.write(
                elements[i], type,
                valueOf(elements.size() > 1 ? fmt::format("{}.s{}", from, i) : from, type));
        }
        return text;
    };
    if (const std::vector<std::size_t>& parameters = step.instance.function.parameters;
        loads && address.is(ptx::Operand::Kind::Variable) &&
        step.context.job.module.variables[address.value].isKernelParameter) {
        return loaded(
            fmt::format("(ulong)argument{} >> {}",
                        std::ranges::find(parameters, static_cast<std::size_t>(address.value)) -
                            parameters.begin(),
                        8 * address.offset));
    }
    const std::string bits = bitsName(type, elements.size());
    const bool isVolatile =
        !step.modifierAmong({"volatile", "relaxed", "acquire", "release", "cv"}).empty();
    return step.atAddress(
        address, step.instruction.space(), [&](Space space, const std::string& pointer) {
            const std::string place = fmt::format("*({}{} {}*){}", isVolatile ? "volatile " : "",
                                                  qualifierOf(space), bits, pointer);
            if (loads) {
                return fenced(step,
                              fmt::format("{{ const {} a = {}; {} }}", bits, place, loaded("a")));
            }
            const std::vector<std::string> values =
                listOf(elements, [&](const ptx::Operand& element) {
                    return step.read(element, {ptx::Type::Kind::Unsigned, type.bytes});
                });
            return space == Space::Constant ? ""
                                            : fenced(step, fmt::format("{} = ({})({});", place,
                                                                       bits, joined(values, ", ")));
        });
}

/// A copy that is done at once has arrived whenever it is waited for.
std::string copyText(const Step& step) {
    if (step.instruction.operands.size() < 3) {
        return {};
    }
    const std::string bytes = step.read(2, wordType);
    std::string given = bytes;
    if (step.instruction.operands.size() > (step.instruction.has("L2::cache_hint") ? 4U : 3U)) {
        const ptx::Operand& last = step.operand(3);
        const bool skips = last.is(ptx::Operand::Kind::Register) &&
                           step.instance.function.registers[last.value].isPredicate();
        given = skips ? fmt::format("({} ? 0 : {})", step.read(last, predicateType), bytes)
                      : step.read(last, wordType);
    }
    return step.atAddress(step.operand(0), Space::Shared, [&](Space, const std::string& to) {
        return step.atAddress(step.operand(1), Space::Global, [&](Space, const std::string& from) {
            return fmt::format("for (uint k = 0; k < {}; ++k) {}[k] = k < {} ? {}[k] : 0;", bytes,
                               to, given, from);
        });
    });
}

/// What an operation that OpenCL lacks makes of `old`, with the operands `a` and `b`.
std::string changedText(std::string_view operation, ptx::Type type, Space space) {
    // Only global memory's adder takes subnormal floats for zero.
    const bool flushes = type.bytes == 4 && space == Space::Global;
    return operation == "inc"   ? "old >= a ? 0 : old + 1"
           : operation == "dec" ? "old == 0 || old > a ? a : old - 1"
           : operation == "cas" ? "old == a ? b : old"
           : flushes            ? "flushed(flushed(old) + flushed(a))"
                                : "old + a";
}

} // namespace

std::optional<std::string> accessText(const Step& step) {
    if (step.is({"ld", "ldu", "st"}) && step.types().size() == 1) {
        const bool isPlain =
            std::ranges::all_of(step.instruction.modifiers, [](const std::string& word) {
                return ptx::typeNamed(word) || ptx::spaceNamed(word) || word == "v2" ||
                       word == "v4";
            });
        if (isPlain || !step.target().isNvidia) {
            return loadOrStoreText(step, step.types().front());
        }
    }
    if (step.target().isNvidia) {
        return std::nullopt;
    }
    if (step.is({"cp"}) && !step.instruction.has("bulk")) {
        return copyText(step);
    }
    return step.is({"membar", "fence"})                      ? std::optional<std::string>(fenceText)
           : step.is({"prefetch", "prefetchu", "nanosleep"}) ? std::optional<std::string>("")
                                                             : std::nullopt;
}

std::optional<std::string> atomicText(const Step& step) {
    const std::string_view operation =
        step.modifierAmong({"add", "min", "max", "and", "or", "xor", "exch", "inc", "dec", "cas"});
    if (!step.is({"atom", "red"}) || step.target().isNvidia || step.types().size() != 1 ||
        step.types().front().isShortFloat() || operation.empty()) {
        return std::nullopt;
    }
    const ptx::Type type = step.types().front();
    if (type.bytes == 8 && !step.target().hasWideAtomics) {
        step.refuse("atomic operations on 64 bits");
    }
    const std::size_t first = step.is({"atom"}) ? 1 : 0;
    const std::string name = typeName(type);
    const std::string prefix = type.bytes == 8 ? "atom" : "atomic";
    const auto change = [&](Space space, const std::string& pointer) -> std::string {
        if (space != Space::Global && space != Space::Shared) {
            return {};
        }
        if (type.isInteger() && type.bytes > 2 && operation != "inc" && operation != "dec") {
            return fmt::format("old = {}_{}((volatile {} {}*){}, a{});", prefix,
                               operation == "cas"    ? "cmpxchg"
                               : operation == "exch" ? "xchg"
                                                     : operation,
                               qualifierOf(space), name, pointer, operation == "cas" ? ", b" : "");
        }
        return fmt::format(
            "SWAP_UNTIL_DONE({}, {}, {}_cmpxchg, {}, {}, {}, {})", qualifierOf(space),
            type.bytes == 8 ? "ulong" : "uint", prefix, type.bytes, pointer, valueOf("bits", type),
            bitsOf(fmt::format("({})({})", name, changedText(operation, type, space)), type));
    };
    return fenced(step,
                  fmt::format("{{ const {0} a = {1}, b = {2}; {0} old = 0; {3} {4} }}", name,
                              step.read(first + 1, type),
                              step.read(first + (operation == "cas" ? 2 : 1), type),
                              step.atAddress(step.operand(first), step.instruction.space(), change),
                              first == 1 ? step.write(step.operand(0), type, "old") : ""));
}

} // namespace stridescope::generate
