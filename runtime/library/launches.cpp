#include "runtime/library/launches.h"

#include "core/explain/limit_text.h"
#include "core/language/outline.h"
#include "core/language/plain_code.h"
#include "core/model/strings.h"
#include "core/model/work.h"
#include "core/system/resources.h"
#include "core/trace/checked_launch.h"
#include "runtime/library/capture.h"
#include "runtime/library/copies.h"
#include "runtime/library/launch_faults.h"
#include "runtime/library/reporter.h"
#include "runtime/library/user_files.h"

#include <fmt/format.h>

#include <chrono>
#include <cxxabi.h>

namespace stridescope::runtime {
namespace {

/// All the launches of one kernel from one line.
struct LaunchSite {
    std::vector<std::string> names;
    std::vector<TracedAccess> asWritten;
    std::vector<std::size_t> places; ///< In the report, with one for each size.
    double workSeconds = 0; ///< The latest prediction without the launch itself, and its effort.
    std::int64_t effort = 0;
};

/// Unwinds a launch, so that a sample of it can be shown first.
struct TakesLong {};

/// All of Thrust's own kernels have one name, but their arguments come from a namespace for each
/// algorithm.
std::string algorithmOfThrust(const std::string& declaration) {
    constexpr std::string_view mark = "cuda_cub::__";
    const std::string text = replaced(declaration, "__parallel_for", "");
    const std::size_t at = text.find(mark);
    const std::size_t start = at + mark.size();
    return at == std::string::npos ? "for_each" : text.substr(start, text.find(':', start) - start);
}

/// "scan<float, 256>"
std::string titleOf(const std::string& symbol, bool isOfLibrary) {
    const std::unique_ptr<char, void (*)(void*)> plain(
        abi::__cxa_demangle(symbol.substr(0, symbol.find("__intern__")).c_str(), nullptr, nullptr,
                            nullptr),
        std::free);
    const std::string whole = plain && symbol.starts_with("_Z") ? plain.get() : symbol;
    const std::string name = ptx::sourceName(symbol.substr(0, symbol.find("__intern__")));
    if (isOfLibrary) {
        return name == "_kernel_agent" ? "thrust::" + algorithmOfThrust(whole) : "cub::" + name;
    }
    const std::size_t start = std::min(whole.find(name + "<"), whole.size());
    const std::size_t end = whole.find(">(", start);
    constexpr std::size_t longest = 60;
    return end != std::string::npos && end - start < longest ? whole.substr(start, end + 1 - start)
                                                             : name;
}

std::vector<std::string> parameterNames(const Location& definedAt, std::size_t count) {
    std::vector<std::string> names(count);
    const FileOutline outline(definedAt.line > 0 ? plainCode(textOf(definedAt.file)) : "");
    for (const OutlineItem& item : itemsOf(outline.code(), {})) {
        if (const std::vector<TokenSpan> own = splitAtCommas(item.parameters);
            !item.body.empty() && own.size() == count &&
            item.tokens.front().line <= definedAt.line &&
            definedAt.line <= item.tokens.back().line) {
            names = listOf(own, nameDeclaredBy);
        }
    }
    return names;
}

/// One launch, from its checks to its entry in the report.
class Launcher {
public:
    Launcher(Code& code, sim::Launch launch, std::vector<std::string> names)
        : m_code(code), m_launch(std::move(launch)), m_memory(gpu().allocations.memory),
          m_program(code.optimised(), m_launch, m_memory), m_request(traceRequestFor(gpu().info)) {
        static std::map<std::tuple<const Code*, std::string, Location>, LaunchSite> sites;
        const ptx::Place& place = m_program.routines.front().function.place;
        m_definedAt =
            code.optimised().files.contains(place.file) ? m_program.locationOf(place) : Location();
        m_site = &sites[{m_launch.language == Language::Cuda ? &code : nullptr, m_launch.kernel,
                         m_launch.at}];
        if (m_site->names.size() != m_launch.arguments.size()) {
            m_site->names = names.empty() ? parameterNames(m_definedAt, m_launch.arguments.size())
                                          : std::move(names);
        }
    }

    ~Launcher() {
        for (const Allocation* each : m_renamed) {
            each->buffer->name = each->name;
        }
        m_program.argumentBuffer ? m_memory.release(*m_program.argumentBuffer) : void();
    }
    Launcher(const Launcher&) = delete;
    Launcher& operator=(const Launcher&) = delete;

    void run(Stream& stream) {
        nameArrays();
        offerLaunch(m_code, m_program, m_definedAt.line > 0);
        const bool isNewSize = findPlace();
        Trace unoptimised = isNewSize ? triedUnoptimised() : Trace{.accesses = m_site->asWritten};
        m_site->asWritten = unoptimised.accesses;
        Trace trace;
        watch::Ending ending;
        try {
            ending = runChecked(m_program, m_memory, wholeRules(true), unoptimised, m_code.files(),
                                trace);
        } catch (const TakesLong&) {
            m_memory.undoChanges();
            showSample(unoptimised);
            ending = runChecked(m_program, m_memory, wholeRules(false), unoptimised, m_code.files(),
                                trace = {});
        }
        m_memory.keepChanges();
        noteLaunchEnded();
        gpu().printed += trace.printed;
        const std::optional<Prediction> prediction = predictTrace(m_request, trace, gpu().info);
        const double seconds = secondsOf(prediction, ending.effort);
        gpu().streams.advance(stream, Streams::Engine::Kernels, seconds);
        noteFootprints(stream, ending.footprints);
        reportFaults(m_launch, m_site->names, trace, ending);
        reportCosts(trace, prediction);
        const std::vector<RanArgument> arguments =
            isNewSize ? argumentsOf(ending.footprints) : std::vector<RanArgument>();
        reporter().change([&](ProgramReport& report) {
            ProgramLaunch& entry = report.launches[m_place];
            take(entry, trace, prediction);
            gpu().count(entry, seconds);
            entry.arguments = isNewSize ? arguments : entry.arguments;
            report.underWay.reset();
        });
    }

private:
    /// A launch that was not profiled is taken to be like the latest, in proportion to its work.
    double secondsOf(const std::optional<Prediction>& prediction, std::int64_t effort) {
        const double launchSeconds = gpu().model.constants.launchSeconds;
        if (prediction) {
            m_site->workSeconds = prediction->seconds - launchSeconds;
            m_site->effort = effort;
        }
        return launchSeconds + m_site->workSeconds * amount(effort) /
                                   amount(std::max<std::int64_t>(m_site->effort, 1));
    }

    /// A mark names an array as the kernel does.
    void nameArrays() {
        for (std::size_t i = m_launch.arguments.size(); i-- > 0;) {
            const std::uint64_t given = bitsOf(m_launch.arguments[i]);
            Allocation* array = m_launch.arguments[i].bytes.size() == sizeof given
                                    ? gpu().allocations.near(given)
                                    : nullptr;
            if (array && array->address() == given && !m_site->names[i].empty()) {
                array->buffer->name = m_site->names[i];
                m_renamed.push_back(array);
            }
        }
    }

    /// Gives whether the report has got a new entry for it.
    bool findPlace() {
        constexpr std::size_t mostSizes = 8;
        bool isNew = false;
        reporter().change([&](ProgramReport& report) {
            const auto known = std::ranges::find_if(m_site->places, [&](std::size_t place) {
                const ProgramLaunch& each = report.launches[place];
                return each.groups == m_launch.groups && each.groupSize == m_launch.groupSize &&
                       each.sharedBytes == m_launch.sharedBytes;
            });
            isNew = known == m_site->places.end() && m_site->places.size() < mostSizes;
            if (isNew) {
                m_site->places.push_back(m_place = report.launches.size());
                report.launches.push_back({{m_launch.at, INT32_MAX},
                                           titleOf(m_launch.kernel, m_definedAt.line == 0),
                                           m_definedAt,
                                           m_launch.language,
                                           m_launch.groups,
                                           m_launch.groupSize,
                                           m_launch.sharedBytes,
                                           m_launch.number});
            } else {
                m_place = known == m_site->places.end() ? m_site->places.back() : *known;
                report.launches[m_place].varies |= known == m_site->places.end();
            }
            // Profiling every one of many launches would take longer than running them.
            const auto count = static_cast<std::uint64_t>(report.launches[m_place].count);
            m_isProfiled = count < 4 || std::has_single_bit(count);
        });
        return isNew;
    }

    watch::Rules rules() const {
        static const auto cores = static_cast<int>(system::availableCores());
        return {.assumed = m_request.assumed,
                .hardware = m_isProfiled ? m_request.hardware : std::nullopt,
                // One thread may do all the work of a first program.
                .mostOfBlock = 4 * limits::blockInstructions,
                .mostOfAll = INT64_MAX,
                .cores = cores};
    }

    Trace triedUnoptimised() {
        const ptx::Module* module = m_definedAt.line > 0 ? m_code.moduleOf(false) : nullptr;
        return module ? watch::tryOut(*module, m_launch, m_memory, rules()) : Trace();
    }

    watch::Rules wholeRules(bool maySample) const {
        constexpr double longSeconds = 20;
        watch::Rules own = rules();
        own.follows = [hasStreams = gpu().streams.all().size() > 1](const sim::Array& array) {
            return hasStreams ||
                   array.address == addressOf(static_cast<const sim::Buffer&>(array).data());
        };
        using Time = std::chrono::steady_clock;
        own.check = [this, maySample, start = Time::now(), told = 0.0, firstShare = 0.0,
                     firstSeconds = 0.0](double share) mutable {
            const double seconds = std::chrono::duration<double>(Time::now() - start).count();
            // The first block's time holds that of setting up, so the rate is taken after it.
            if (firstShare == 0) {
                firstShare = share;
                firstSeconds = seconds;
            }
            const bool hasRate = share > firstShare && seconds > firstSeconds + 0.4;
            if (seconds < told + 0.5 || (!hasRate && seconds < 3)) {
                return;
            }
            told = seconds;
            const double rate =
                hasRate ? (share - firstShare) / (seconds - firstSeconds) : share / seconds;
            const double left = rate > 0 ? (1 - share) / rate : 0;
            if (maySample && share > 0 && left > longSeconds) {
                throw TakesLong();
            }
            if (!maySample || share == 0) {
                reporter().change([&](ProgramReport& report) {
                    report.underWay = {report.launches[m_place].kernel, m_launch.at, share, left};
                });
            }
        };
        return own;
    }

    void showSample(const Trace& unoptimised) {
        watch::Rules own = rules();
        own.mostEffort = 0;
        own.sampleEffort = 10'000'000;
        Trace trace;
        runChecked(m_program, m_memory, own, unoptimised, m_code.files(), trace);
        m_memory.undoChanges();
        // A fault that ends the kernel is left to the whole launch.
        const std::optional<Diagnostic::Cause> failure = gpu().failure;
        reportFaults(m_launch, m_site->names, trace, {});
        gpu().failure = failure;
        const std::optional<Prediction> prediction = predictTrace(m_request, trace, gpu().info);
        reportCosts(trace, prediction);
        reporter().change([&](ProgramReport& report) {
            if (ProgramLaunch& entry = report.launches[m_place]; entry.count == 0) {
                take(entry, trace, prediction);
                entry.predictedSeconds = prediction ? prediction->seconds : 0;
                entry.isSample = true;
            }
        });
    }

    void reportCosts(const Trace& trace, const std::optional<Prediction>& prediction) const {
        for (Diagnostic& finding : findingsOf(trace, prediction)) {
            // A library's kernel is not the user's to mend.
            if (m_definedAt.line > 0 && onlyCostsTime(finding.cause)) {
                if (finding.at != m_launch.at) {
                    finding.related.push_back({m_launch.at, Related::Role::Launch});
                }
                reporter().add(finding);
            }
        }
    }

    void take(ProgramLaunch& entry, const Trace& trace,
              const std::optional<Prediction>& prediction) const {
        constexpr std::size_t mostAccesses = 400;
        Trace all{.accesses = std::exchange(entry.isSample, false) ? std::vector<TracedAccess>()
                                                                   : std::move(entry.accesses)};
        for (const TracedAccess& access : trace.accesses) {
            if (m_definedAt.line > 0 && !access.array.starts_with("__stridescope") &&
                all.accesses.size() < mostAccesses) {
                all.add(access);
            }
        }
        entry.accesses = std::move(all.accesses);
        if (prediction && entry.cause.empty()) {
            entry.cause = causeText(*prediction);
            entry.summary = prediction->summary;
        }
    }

    void noteFootprints(const Stream& stream, const std::vector<watch::Footprint>& footprints) {
        for (const watch::Footprint& each : footprints) {
            // What a thread has allocated may be gone again.
            if (each.buffer >= m_memory.size() || m_memory.at(each.buffer).isFreed() ||
                m_memory.at(each.buffer).name.starts_with("__stridescope")) {
                continue;
            }
            Allocation& array = gpu().allocations.of(m_memory.at(each.buffer));
            array.elementBytes = array.elementBytes.value_or(each.elementBytes) == each.elementBytes
                                     ? each.elementBytes
                                     : 0;
            array.isWrittenByKernel |= each.motion != Motion::Read;
            if (each.motion != Motion::Atomic || !sharesAtomicsWithHost()) {
                noteUse(stream, each.motion, each.ranges, true);
            }
        }
    }

    /// Such as atomicAdd_system, which is meant for values that the host updates meanwhile.
    bool sharesAtomicsWithHost() const {
        return std::ranges::any_of(m_program.ops, [](const sim::Op& op) {
            return op.source && op.source->opcode == "atom" && op.source->has("sys");
        });
    }

    std::vector<RanArgument> argumentsOf(const std::vector<watch::Footprint>& footprints) const {
        std::vector<RanArgument> all;
        for (std::size_t i = 0; i < m_launch.arguments.size(); ++i) {
            const sim::Argument& given = m_launch.arguments[i];
            RanArgument& own = all.emplace_back(RanArgument{
                m_site->names[i],
                given.shared ? given.shared->bytes : static_cast<std::int64_t>(bitsOf(given))});
            const sim::Buffer* buffer =
                given.bytes.size() == 8 ? m_memory.find(bitsOf(given)) : nullptr;
            if (!buffer) {
                continue;
            }
            const auto first =
                std::ranges::find(m_launch.arguments, given.bytes, &sim::Argument::bytes);
            const auto does = [&](Motion motion) {
                return std::ranges::any_of(footprints, [&](const watch::Footprint& each) {
                    return each.buffer == buffer->number && each.motion == motion;
                });
            };
            const auto offset = static_cast<std::int64_t>(bitsOf(given) - buffer->address);
            own.bits = first - m_launch.arguments.begin();
            own.isShared = &*first != &given;
            own.bytes = std::max<std::int64_t>(buffer->bytes - offset, 0);
            own.isWritten = does(Motion::Write) || does(Motion::Atomic);
            own.isRead = does(Motion::Read) || does(Motion::Atomic);
            own.isFilled = does(Motion::Write) && !own.isRead &&
                           !m_wasSet.contains(buffer->number) && buffer->setBits() &&
                           buffer->setBits().holdsAll(0, buffer->bytes);
        }
        return all;
    }

    /// The buffers among the arguments of which anything was set before the launch.
    std::set<std::size_t> buffersSet() const {
        std::set<std::size_t> numbers;
        for (const sim::Argument& given : m_launch.arguments) {
            if (const sim::Buffer* buffer = m_memory.find(bitsOf(given));
                buffer && buffer->setBits() &&
                buffer->setBits().find(true, 0, buffer->bytes) < buffer->bytes) {
                numbers.insert(buffer->number);
            }
        }
        return numbers;
    }

    Code& m_code;
    sim::Launch m_launch;
    sim::Memory& m_memory;
    sim::Program m_program;
    TraceRequest m_request;
    std::set<std::size_t> m_wasSet = buffersSet();
    Location m_definedAt;
    LaunchSite* m_site = nullptr;
    std::size_t m_place = 0;
    bool m_isProfiled = false;
    std::vector<const Allocation*> m_renamed;
};

} // namespace

const ptx::Module* Code::moduleOf(bool optimises) {
    if (!m_modules.contains(optimises)) {
        m_modules[optimises] = m_reader(optimises);
    }
    return m_modules[optimises] ? &*m_modules[optimises] : nullptr;
}

const std::vector<Source::File>& Code::files() {
    if (!m_files) {
        m_files = listOf(optimised().files, [](const auto& file) {
            return Source::File{file.second, textOf(file.second)};
        });
    }
    return *m_files;
}

void runKernel(Stream& stream, Code& code, sim::Launch launch, std::vector<std::string> names) {
    launch.at = gpu().site().at;
    reporter().change([&](ProgramReport& report) { launch.number = report.launchCount++; });
    try {
        Launcher(code, std::move(launch), std::move(names)).run(stream);
    } catch (sim::Halt& halt) {
        if (kindOf(halt.reason.cause) == ProblemKind::LaunchFailed) {
            throw Mistake{halt.reason};
        }
        gpu().failure = halt.reason.cause;
        gpu().report(halt.reason);
    }
}

void countLibraryCall(Stream& stream, double operations, double bytes) {
    const ModelConstants& constants = gpu().model.constants;
    const double computing = operations / gpu().model.flopsPerSecond();
    const double seconds =
        constants.launchSeconds + std::max(computing, bytes * constants.memoryByteSeconds);
    gpu().streams.advance(stream, Streams::Engine::Kernels, seconds);
    const Caller& caller = gpu().caller();
    reporter().change([&](ProgramReport& report) {
        const auto known = std::ranges::find_if(report.launches, [&](const ProgramLaunch& each) {
            return each.kernel == caller.function && each.at == caller.site->at;
        });
        gpu().count(known != report.launches.end()
                        ? *known
                        : report.launches.emplace_back(ProgramLaunch{
                              {caller.site->at}, caller.function, {}, Language::Cuda, {}, {}}),
                    seconds);
    });
}

} // namespace stridescope::runtime
