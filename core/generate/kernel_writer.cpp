// Branches, barriers and calls.
//
// OpenCL C has neither recursion nor pointers to functions, so every function stands in the kernel
// itself. A plain call gets its own copy. The other calls share one, and keep their frames and the
// registers that they still need on a stack in private memory.

#include "core/generate/kernel_writer.h"

#include "core/generate/exactness.h"
#include "core/model/errors.h"
#include "core/model/strings.h"
#include "core/ptx/registers.h"
#include "core/ptx/uniformity.h"

#include <fmt/format.h>

namespace stridescope::generate {
namespace {

bool isBlockBarrier(const ptx::Instruction& each) {
    return (each.opcode == "bar" || each.opcode == "barrier") && !each.has("warp");
}

class KernelWriter {
public:
    KernelWriter(Context& context, const ptx::Function& kernel)
        : m_context(context), m_module(context.job.module), m_kernel(kernel),
          m_hasBarrier(has(kernel, isBlockBarrier)),
          m_takesRounds(!context.job.target.isNvidia && m_hasBarrier && !hasPlainBarriers()) {}

    ThreadCode code() {
        for (const char* name : {"frame", "back", "carry"}) {
            declare(name, wordType, true);
        }
        writeCopy(m_kernel, 0);
        for (std::size_t done = 0; done < m_shared.size(); ++done) {
            const Instance instance{*m_shared[done], m_instances++};
            line(fmt::format("function{}:;", done));
            writeBody(instance);
        }
        if (!m_shared.empty()) {
            m_ownBytes += limits::stackBytes;
            line("leave: switch (back) {" + m_returns + " }");
        }
        line(m_takesRounds ? "end: kept[0] = DONE; return;\nmeet:\n" + m_saving : "end:;");
        return {fmt::format("const int ownBytes = {};\n{}{}{}", m_ownBytes, m_registers,
                            m_takesRounds ? "switch (kept[0]) {" + m_resumptions + " }\n" : "",
                            m_text),
                m_ownBytes, m_takesRounds ? std::optional(m_keptWords) : std::nullopt};
    }

private:
    /// Whether it holds for an instruction of this function, or of one that it may call.
    bool has(const ptx::Function& function,
             const std::function<bool(const ptx::Instruction&)>& test) const {
        return std::ranges::any_of(m_module.functionsFrom(function), [&](std::size_t place) {
            return std::ranges::any_of(m_module.functions[place].body, test);
        });
    }

    /// OpenCL's barrier is for code in which all work-items come to the same barriers.
    bool hasPlainBarriers() const {
        const std::vector<bool> isDivergent = ptx::divergentParts(m_module, m_kernel);
        for (std::size_t at = 0; at < m_kernel.body.size(); ++at) {
            if (isBlockBarrier(m_kernel.body[at]) &&
                (isDivergent[at] || m_kernel.body[at].has("red") ||
                 (m_context.job.target.needsSimpleBarriers && !ptx::isOnMainPath(m_kernel, at)))) {
                return false;
            }
        }
        // A call may end the thread, if only because the stack or the heap is full.
        return !has(m_kernel, [this](const ptx::Instruction& each) {
            const ptx::Operand* callee = each.opcode == "call" ? &each.operands[1] : nullptr;
            return callee && !(callee->is(ptx::Operand::Kind::Function) &&
                               isAmong(m_module.functions[callee->value].name,
                                       std::array{"vprintf", "__assertfail"}));
        });
    }

    void line(const std::string& text) { m_text += text + "\n"; }

    void declare(const std::string& name, ptx::Type type, bool lasts) {
        const std::string place =
            lasts && m_takesRounds ? fmt::format("kept[{}]", m_keptWords++) : "";
        m_registers += fmt::format("{} {} = {};\n", typeName(type), name,
                                   place.empty() ? "0" : valueOf(place, type));
        m_saving += place.empty() ? "" : fmt::format("{} = {};\n", place, bitsOf(name, type));
    }

    void declareRegisters(const Instance& instance) {
        const ptx::Function& function = instance.function;
        std::set<std::size_t> lasting;
        for (std::size_t at = 0; m_takesRounds && at < function.body.size(); ++at) {
            if (isBlockBarrier(function.body[at]) || function.body[at].opcode == "call") {
                std::ranges::copy(ptx::liveAcross(function, at),
                                  std::inserter(lasting, lasting.end()));
            }
        }
        for (std::size_t place = 0; place < function.registers.size(); ++place) {
            declare(instance.registerName(place), function.registers[place],
                    lasting.contains(place));
        }
    }

    static std::string labelOf(const Instance& instance, std::int64_t at) {
        return fmt::format("at{}_{}", instance.number, at);
    }

    void writeCopy(const ptx::Function& function, std::int64_t frame) {
        const Instance instance{function, m_instances++, frame};
        m_ownBytes = std::max(m_ownBytes, frame + function.frameBytes);
        writeBody(instance);
        line(fmt::format("end{}:;", instance.number) + (instance.number == 0 ? " goto end;" : ""));
    }

    void writeBody(const Instance& instance) {
        const ptx::Function& function = instance.function;
        declareRegisters(instance);
        m_written += function.body.size();
        // The arrangement leaves one branch that goes back for each loop, at its end.
        std::set<std::int64_t> targets;
        std::multiset<std::int64_t> keptLoops;
        const auto keptLoopEndedBy = [&](std::int64_t at) -> std::optional<std::int64_t> {
            const ptx::Instruction& each = function.body[at];
            const bool goesBack = each.opcode == "bra" && !each.operands.empty() &&
                                  each.operands[0].is(ptx::Operand::Kind::Label) &&
                                  each.operands[0].value <= at;
            return goesBack && function.body[each.operands[0].value].keepsLoop
                       ? std::optional(each.operands[0].value)
                       : std::nullopt;
        };
        for (std::int64_t at = 0; at < std::ssize(function.body); ++at) {
            if (const Step step(m_context, instance, function.body[at]); step.is({"bra", "brx"})) {
                for (const ptx::Operand& label : step.itemsOf(step.is({"brx"}) ? 1 : 0)) {
                    label.is(ptx::Operand::Kind::Label) ? void(targets.insert(label.value))
                                                        : step.refuse();
                }
            }
            if (const std::optional<std::int64_t> head = keptLoopEndedBy(at)) {
                keptLoops.insert(*head);
            }
        }
        m_context.program.isExact &= isExact(function, m_context.job.target);
        for (std::int64_t at = 0; at < std::ssize(function.body); ++at) {
            const Step step(m_context, instance, function.body[at]);
            m_text += targets.contains(at) ? labelOf(instance, at) + ":;\n" : "";
            for (std::size_t loop = keptLoops.count(at); loop > 0; --loop) {
                line("#pragma unroll 1\nfor (;;) {");
            }
            keptLoopEndedBy(at) ? line("}") : writeStep(step);
        }
    }

    void writeStep(const Step& step) {
        const Instance& instance = step.instance;
        if (step.is({"bra"})) {
            const ptx::Operand& guard = step.instruction.guard;
            line((guard.is(ptx::Operand::Kind::None)
                      ? ""
                      : "if (" + step.read(guard, predicateType) + ") ") +
                 "goto " + labelOf(instance, step.operand(0).value) + ";");
        } else if (step.is({"brx"})) {
            line("switch (" + step.read(0, wordType) + ") {");
            const std::vector<ptx::Operand> labels = step.itemsOf(1);
            for (std::size_t i = 0; i < labels.size(); ++i) {
                line(fmt::format("{}: goto {};", i > 0 ? fmt::format("case {}", i) : "default",
                                 labelOf(instance, labels[i].value)));
            }
            line("}");
        } else if (step.is({"ret", "exit"})) {
            line(step.is({"exit"}) ? "goto end;"
                 : instance.frame  ? fmt::format("goto end{};", instance.number)
                                   : "goto leave;");
        } else if (step.is({"trap", "brkpt"})) {
            line(stopText(step, Stop::Cause::Trap));
        } else if (step.is({"call"})) {
            writeCall(step);
        } else if (isBlockBarrier(step.instruction)) {
            writeBarrier(step);
        } else {
            line(statementOf(step));
        }
    }

    std::string stopText(const Step& step, Stop::Cause cause) const {
        m_context.program.stops.push_back({cause, step.location()});
        // A thread that ended early would keep the others at a plain barrier, so it goes on.
        const bool goesOn = !m_takesRounds && m_hasBarrier && !step.target().isNvidia &&
                            cause == Stop::Cause::Assertion;
        return fmt::format("{{ STOP({}); {}}}", m_context.program.stops.size(),
                           goesOn ? "" : "goto end; ");
    }

    void writeBarrier(const Step& step) {
        const bool votes = step.instruction.has("red");
        const bool isForAll =
            !step.instruction.has("arrive") && step.instruction.operands.size() == (votes ? 3 : 1);
        const bool isUsual = isForAll && step.instruction.name() == "bar.sync" &&
                             step.operand(0).is(ptx::Operand::Kind::Integer) &&
                             step.operand(0).value == 0;
        if (step.target().isNvidia && !isUsual) {
            line(inlineText(step));
        } else if (!isForAll) {
            step.refuse("barriers for a part of a block");
        } else if (!m_takesRounds) {
            line("BARRIER;");
        } else {
            // All agree if none votes against.
            const bool isOfAll = step.instruction.has("and");
            m_resumptions += fmt::format(" case {0}: goto after{0};", ++m_places);
            line(fmt::format("kept[0] = {0}; kept[1] = {1}; goto meet; after{0}:;", m_places,
                             votes ? (isOfAll ? "!" : "") + step.read(2, predicateType) : "0"));
            line(votes ? step.write(step.operand(0), step.instruction.type().value_or(wordType),
                                    isOfAll ? "!kept[1]" : "kept[1]")
                       : "");
        }
    }

    /// Where an argument or a result of a call lies.
    std::string placeOf(const Step& step, const ptx::Operand& operand) const {
        if (!operand.is(ptx::Operand::Kind::Variable)) {
            step.refuse();
        }
        return step.read(operand, wordType);
    }

    void writeLibraryCall(const Step& step, const std::string& name) {
        const auto word = [&](std::size_t list, std::size_t place, int bits) {
            const std::vector<ptx::Operand> items = step.itemsOf(list);
            return place < items.size()
                       ? fmt::format("*(Bits{}*)(own + {})", bits, placeOf(step, items[place]))
                       : "carry";
        };
        if (name == "vprintf") {
            m_context.program.prints = true;
            line(fmt::format("print({}, {}, MEMORIES); {} = 0;", word(2, 0, 64), word(2, 1, 64),
                             word(0, 0, 32)));
        } else if (name == "malloc") {
            m_context.program.allocates = true;
            line(fmt::format("if (!({} = allocated({}, statics))) {}", word(0, 0, 64),
                             word(2, 0, 64), stopText(step, Stop::Cause::HeapFull)));
        } else if (name == "__assertfail") {
            line(stopText(step, Stop::Cause::Assertion));
        } else if (name != "free") {
            step.refuse("function " + inQuotes(ptx::sourceName(name)));
        }
    }

    /// Copies the arguments into the frame that begins so far after the caller's, or the results
    /// back.
    void writePassing(const Step& step, const ptx::Function& callee, std::int64_t distance,
                      bool ofResults) {
        const std::vector<ptx::Operand> given = step.itemsOf(ofResults ? 0 : 2);
        const std::vector<std::size_t>& taken = ofResults ? callee.results : callee.parameters;
        for (std::size_t i = 0; i < std::min(given.size(), taken.size()); ++i) {
            const ptx::Variable& variable = m_module.variables[taken[i]];
            const std::string here = placeOf(step, given[i]);
            const std::string there = step.instance.inFrame(distance + variable.offset);
            line(fmt::format("COPY_OWN({}, {}, {});", ofResults ? here : there,
                             ofResults ? there : here,
                             std::min(variable.bytes, m_module.variables[given[i].value].bytes)));
        }
    }

    void writeSharedCall(const Step& step, const ptx::Function& callee) {
        const Instance& caller = step.instance;
        std::string saving;
        std::string restoring;
        std::int64_t distance = roundUp(caller.function.frameBytes, 8);
        const auto keep = [&](const std::string& name, ptx::Type type) {
            distance = roundUp(distance, type.bytes);
            const std::string place =
                fmt::format("*({}*)(own + {})", bitsName(type), caller.inFrame(distance));
            saving += fmt::format("{} = {};\n", place, bitsOf(name, type));
            restoring += fmt::format("{} = {};\n", name, valueOf(place, type));
            distance += type.bytes;
        };
        if (!caller.frame) {
            keep("back", wordType);
            for (const std::size_t live : ptx::liveAcross(
                     caller.function, &step.instruction - caller.function.body.data())) {
                keep(caller.registerName(live), caller.function.registers[live]);
            }
        }
        distance = roundUp(distance, 16);
        addIfNew(m_shared, &callee);
        m_ownBytes = std::max(m_ownBytes, caller.frame.value_or(0) + distance + callee.frameBytes);
        if (!caller.frame) {
            line(fmt::format("if (frame + {} > ownBytes) {}", distance + callee.frameBytes,
                             stopText(step, Stop::Cause::StackFull)));
        }
        m_text += saving;
        writePassing(step, callee, distance, false);
        m_returns += fmt::format(" case {0}: goto after{0};", ++m_places);
        line(fmt::format("frame = {0}; back = {1}; goto function{2};\nafter{1}: frame -= {3};",
                         caller.inFrame(distance), m_places,
                         std::ranges::find(m_shared, &callee) - m_shared.begin(), distance));
        m_text += restoring;
        writePassing(step, callee, distance, true);
    }

    bool mayCallItself(const ptx::Function& function) const {
        return has(function, [&](const ptx::Instruction& each) {
            return each.opcode == "call" &&
                   (!each.operands[1].is(ptx::Operand::Kind::Function) ||
                    &m_module.functions[each.operands[1].value] == &function);
        });
    }

    void writeCall(const Step& step) {
        // Beyond this, more copies would only keep the driver's compiler busy.
        constexpr std::size_t mostCopied = 10'000;
        const ptx::Operand& target = step.operand(1);
        if (!target.is(ptx::Operand::Kind::Function)) {
            for (const std::size_t place : m_module.functionsFrom(m_kernel)) {
                if (const ptx::Function& callee = m_module.functions[place];
                    !callee.isKernel && !callee.body.empty() &&
                    callee.parameters.size() == step.operand(2).items.size() &&
                    callee.results.size() == step.operand(0).items.size()) {
                    line(fmt::format("if ({} == {}) {{", step.read(target, longType),
                                     addressOfFunction(place)));
                    writeSharedCall(step, callee);
                    line("} else");
                }
            }
            line(stopText(step, Stop::Cause::Trap));
        } else if (const ptx::Function& callee = m_module.functions[target.value];
                   callee.body.empty()) {
            writeLibraryCall(step, callee.name);
        } else if (!step.instance.frame || mayCallItself(callee) || m_written > mostCopied) {
            writeSharedCall(step, callee);
        } else {
            const std::int64_t distance = roundUp(step.instance.function.frameBytes, 16);
            writePassing(step, callee, distance, false);
            writeCopy(callee, *step.instance.frame + distance);
            writePassing(step, callee, distance, true);
        }
    }

    Context& m_context;
    const ptx::Module& m_module;
    const ptx::Function& m_kernel;
    bool m_hasBarrier;
    /// All threads meet at one barrier, again and again, and go on from where each of them was.
    bool m_takesRounds;
    std::vector<const ptx::Function*> m_shared;
    int m_instances = 0;
    int m_places = 0; ///< Those that a thread comes back to, after a call or a barrier.
    std::size_t m_written = 0;
    std::int64_t m_ownBytes = 0;
    std::string m_registers;
    std::size_t m_keptWords = 2;
    std::string m_saving;
    std::string m_returns;
    std::string m_resumptions;
    std::string m_text;
};

} // namespace

ThreadCode threadCodeOf(Context& context, const ptx::Function& kernel) {
    return KernelWriter(context, kernel).code();
}

} // namespace stridescope::generate
