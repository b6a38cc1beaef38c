#include "core/trace/file_run.h"

#include "core/compile/file_builds.h"
#include "core/compile/ptxas.h"
#include "core/language/contents.h"
#include "core/model/strings.h"
#include "core/model/work.h"
#include "core/predict/architecture.h"
#include "core/trace/checked_launch.h"

#include <cstring>
#include <future>

namespace stridescope {
namespace {

std::optional<double> coarseToleranceOf(const sim::Program& program) {
    using enum ptx::Type::Kind;
    std::optional<double> tolerance;
    for (const sim::Op& op : program.ops) {
        for (const ptx::Type::Kind kind : {op.type.kind, op.from.kind}) {
            // A few of the type's last digits.
            if (kind == Half || kind == BFloat || kind == TensorFloat) {
                tolerance = std::max(tolerance.value_or(0), kind == BFloat ? 0x1p-5 : 0x1p-8);
            }
        }
    }
    return tolerance;
}

/// An older GPU would refuse the kernel, so it has no time to predict.
void checkInstructions(const sim::Program& program, const Hardware& hardware) {
    const auto uses = [&](const char* opcode, const char* shape) {
        return std::ranges::any_of(program.ops, [&](const sim::Op& op) {
            return op.source && op.source->opcode == opcode && op.source->has(shape);
        });
    };
    // Our wmma has this mma too, where NVIDIA's would not. It never has ldmatrix.
    if (architectureOf(hardware.capability).capability < 80 && uses("mma", "m16n8k16") &&
        uses("ldmatrix", "m8n8")) {
        throw Unsupported("This GPU cannot run the instruction mma.m16n8k16, which needs compute "
                          "capability 8.0.");
    }
}

} // namespace

FileRun::FileRun(const KernelFile& file, const Params& params, const TraceRequest& request,
                 Inputs inputs)
    : m_file(file), m_request(request), m_params(params),
      m_point(filePointOf(file.header, params, request.facts)), m_inputs(inputs),
      m_memory(request.patience == Patience::Whole ? limits::simulatedBytes
                                                   : limits::sampledBytes) {
    for (const PlannedBuffer& planned : m_point.buffers) {
        const BufferLine& line = *planned.line;
        m_buffers.push_back(
            &m_memory.add({.name = line.name,
                           .bytes = planned.isUsed ? planned.bytes() : 0,
                           .elementBytes = line.type.bytes,
                           .isOutput = line.isChecked()},
                          line.startsFilled(),
                          fillerFor(m_point, m_buffers.size(), inputKey(request.seed), inputs)));
        // A sample would touch a little of each large page.
        if (request.patience == Patience::Whole ||
            (request.patience != Patience::Glance && planned.bytes() <= 32 * MiB)) {
            m_buffers.back()->useLargePages();
        }
    }
}

sim::Launch FileRun::launchOf(std::size_t launch, const Compiled& compiled) {
    const Build build = buildFor(m_file, m_point);
    const KernelSignature& kernel = signatureOf(build, compiled, m_point, launch);
    const PlannedLaunch& planned = m_point.launches[launch];
    const Language language = m_file.source.language();
    sim::Launch made{kernel.name,
                     planned.groups,
                     planned.groupSize,
                     language == Language::Cuda ? planned.localBytes : 0,
                     {},
                     language,
                     {m_file.source.name(), m_point.run->line}};
    made.number = static_cast<std::int64_t>(launch);
    const std::vector<BoundArgument> arguments =
        boundArguments(m_file.header, m_point, launch, kernel);
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        const KernelParameter& parameter = kernel.parameters[i];
        if (parameter.kind == KernelParameter::Kind::Variable) {
            arguments[i].buffer ? m_memory.bind(parameter.name, *m_buffers[*arguments[i].buffer])
                                : void();
        } else if (parameter.kind == KernelParameter::Kind::Local) {
            made.arguments.push_back({.shared = sim::Array{.name = parameter.name,
                                                           .bytes = planned.localBytes,
                                                           .isDynamic = true}});
        } else {
            made.arguments.push_back(arguments[i].buffer
                                         ? sim::Argument::of(*m_buffers[*arguments[i].buffer])
                                         : sim::Argument{arguments[i].number});
        }
    }
    return made;
}

void FileRun::addUnwritten(Trace& trace) const {
    for (std::size_t i = 0; i < m_buffers.size(); ++i) {
        const sim::Buffer& buffer = *m_buffers[i];
        if (!buffer.isOutput || !buffer.setBits() || buffer.setBits().holdsAll(0, buffer.bytes)) {
            continue;
        }
        std::int64_t first = -1;
        std::int64_t missing = 0;
        for (std::int64_t index = m_point.buffers[i].count; index-- > 0;) {
            // As elsewhere, an element of which only a part is set is taken for padding.
            if (buffer.setBits().of(index * buffer.elementBytes, buffer.elementBytes) == 0) {
                first = index;
                ++missing;
            }
        }
        if (missing > 0) {
            trace.add(Diagnostic{.at = {m_file.source.name(), m_point.buffers[i].line->line},
                                 .cause = Diagnostic::Cause::Unwritten,
                                 .subject = buffer.name,
                                 .figures = {{"index", first},
                                             {"missing", missing},
                                             {"count", m_point.buffers[i].count},
                                             {"columns", m_point.buffers[i].columns}}});
        }
    }
}

Trace FileRun::run(const watch::Rules& rules, bool looksTwice, const std::stop_token& stop) {
    Build build = buildFor(m_file, m_point);
    std::future<std::shared_ptr<const Compiled>> unoptimised = std::async(
        looksTwice ? std::launch::async : std::launch::deferred, [build, stop]() mutable {
            try {
                build.optimises = false;
                return compile(build, stop);
            } catch (const std::runtime_error&) {
                // Some inline assembly compiles only with optimisation.
                return std::shared_ptr<const Compiled>();
            }
        });
    const std::shared_ptr<const Compiled> compiled = compile(build, stop);
    return runLaunches(*compiled, looksTwice ? unoptimised.get().get() : nullptr, rules, stop);
}

std::optional<Diagnostic> FileRun::limitPassed(const std::stop_token& stop) {
    const std::shared_ptr<const Compiled> compiled = compile(buildFor(m_file, m_point), stop);
    for (std::size_t launch = 0; launch < m_point.launches.size(); ++launch) {
        try {
            const sim::Program program(compiled->module, launchOf(launch, *compiled), m_memory);
        } catch (const sim::Halt& halt) {
            if (kindOf(halt.reason.cause) == ProblemKind::LaunchFailed) {
                return halt.reason;
            }
        }
    }
    return std::nullopt;
}

void FileRun::forEachWritten(
    std::size_t buffer, const std::function<void(std::int64_t, const std::byte*)>& visit) const {
    const sim::Buffer& own = *m_buffers[buffer];
    const sim::Buffer::Filler filler =
        fillerFor(m_point, buffer, inputKey(m_request.seed), m_inputs);
    std::vector<std::byte> before;
    for (std::int64_t first = 0; first < own.bytes; first += pow2(sim::Buffer::pageShift)) {
        before.resize(
            own.isChangedAt(first) ? std::min(pow2(sim::Buffer::pageShift), own.bytes - first) : 0);
        filler && !before.empty() ? filler(first, before) : void();
        for (std::int64_t at = first; at < first + std::ssize(before); at += own.elementBytes) {
            if (filler ? std::memcmp(own.data() + at, &before[at - first], own.elementBytes) != 0
                       : own.setBits().holdsAll(at, at + own.elementBytes)) {
                visit(at / own.elementBytes, own.data() + at);
            }
        }
    }
}

Trace FileRun::runAs(const ptx::Module& module, const watch::Rules& rules) {
    return runLaunches({module, compile(buildFor(m_file, m_point))->kernels}, nullptr, rules, {});
}

Trace FileRun::runLaunches(const Compiled& compiled, const Compiled* unoptimised,
                           watch::Rules rules, const std::stop_token& stop) {
    Trace trace{.params = m_params, .declaredBytes = m_point.bytes};
    const auto check = rules.check;
    const auto launches = amount(std::ssize(m_point.launches));
    bool hasEnded = true;
    for (std::size_t launch = 0; hasEnded && launch < m_point.launches.size(); ++launch) {
        rules.check = [&](double share) {
            check((amount(static_cast<std::int64_t>(launch)) + share) / launches);
        };
        // After a sample, a launch finds data that the whole would not have left.
        const bool isReliable = trace.tracedGroups == trace.groups;
        m_memory.takesAllAsSet = !isReliable;
        const Trace before{.problems = trace.problems, .findings = trace.findings};
        watch::Ending ending;
        try {
            sim::Launch made = launchOf(launch, compiled);
            // Neither our own kernels' times nor a score may depend on what is installed.
            if (rules.hardware && !m_request.source.empty() && m_request.reference.empty()) {
                made.registers =
                    assembledRegisters(compiled, made.kernel,
                                       architectureOf(rules.hardware->capability).capability, stop);
            }
            const sim::Program program(compiled.module, std::move(made), m_memory);
            rules.hardware ? checkInstructions(program, *rules.hardware) : void();
            m_mostSharedBytes = std::max(m_mostSharedBytes, program.sharedBytes);
            m_coarseTolerance = std::max(m_coarseTolerance, coarseToleranceOf(program));
            ending = runChecked(program, m_memory, rules,
                                unoptimised && isReliable
                                    ? watch::tryOut(unoptimised->module, launchOf(launch, compiled),
                                                    m_memory, rules)
                                    : Trace(),
                                m_file.source.files(), trace);
        } catch (const sim::Halt& halt) {
            ending.halt = halt.reason;
        }
        if (!isReliable) {
            trace.problems = before.problems;
            trace.findings = before.findings;
        }
        m_total.effort += ending.effort;
        m_total.instructions += ending.instructions;
        rules.mostOfAll -= ending.instructions;
        hasEnded = takeEnding(ending, m_request, trace);
    }
    // Any other problem may be why something was not written.
    if (hasEnded && trace.isWhole() && trace.problems.empty()) {
        addUnwritten(trace);
    }
    return trace;
}

} // namespace stridescope
