#include "ui/state/trace_model.h"

#include "core/execute/simulation.h"
#include "core/language/header.h"
#include "core/system/resources.h"

namespace stridescope {
namespace {

constexpr std::size_t mostVariants = 12;

} // namespace

TraceModel::TraceModel(const RequestModel& request, const CodeModel& code,
                       const SelectionModel& selection, const MachineModel& machines,
                       const RunController& controller, Simulations& simulations, BlockModel& block)
    : m_request(request), m_code(code), m_selection(selection), m_machines(machines),
      m_controller(controller), m_simulations(simulations), m_block(block) {
    m_resting.setSingleShot(true);
    connect(&m_resting, &QTimer::timeout, this, &TraceModel::refresh);
    const auto soon = [this](int milliseconds) {
        return [this, milliseconds] {
            if (isTraced() || m_activity != Activity::None) {
                m_resting.start(std::max(milliseconds, m_resting.remainingTime()));
            }
        };
    };
    connect(&code, &CodeModel::changed, this, soon(0));
    connect(&selection, &SelectionModel::changed, this, soon(0));
    connect(&request, &RequestModel::changed, this, soon(0));
    connect(&machines, &MachineModel::changed, this, soon(0));
    connect(&controller, &RunController::changed, this, soon(0));
}

bool TraceModel::isTraced() const {
    const DeviceInfo* chosen = m_machines.currentDevice();
    return m_code.document() || m_request.experiment().file ||
           (m_request.experiment().glance && chosen && chosen->kind == DeviceKind::Gpu &&
            m_simulations.isAvailable());
}

const DeviceInfo& TraceModel::predictedDevice() const {
    const DeviceInfo* chosen = m_machines.currentDevice();
    return chosen && chosen->kind == DeviceKind::Gpu && !chosen->modelConstants.empty()
               ? *chosen
               : m_machines.recordedGpu();
}

std::vector<TracedVariant> TraceModel::wanted() {
    const Experiment& experiment = m_request.experiment();
    TraceRequest request = traceRequestFor(m_device);
    request.experiment = experiment.id;
    request.source = m_code.source();
    request.seed = Settings(m_request.measuring()).seed;
    // A lab has no faults to find, so its first work-groups are enough.
    request.patience = request.source.empty() ? Patience::Glance : Patience::Typing;
    if (const SelectedPoint selected = m_selection.selected(); selected.experiment == &experiment) {
        request.params = selected.params;
    }
    const Parameter* variant = findParameter(experiment.parameters, variantKeyName);
    if (!variant || !experiment.file) {
        return {{"", request}};
    }
    std::vector<std::string> names = variant->choices;
    const Value* selected = request.params.find(variantKeyName);
    if (const std::string name = selected ? plainText(*selected) : names.front();
        std::exchange(m_selectedVariant, name) != name) {
        m_shownVariant = name;
        m_chosen.reset();
    }
    std::ranges::stable_partition(
        names, [this](const std::string& name) { return name == m_shownVariant; });
    names.resize(std::min(names.size(), mostVariants));
    std::vector<TracedVariant> variants;
    for (const std::string& name : names) {
        request.params.set(variantKeyName, name);
        variants.push_back({name, request});
    }
    return variants;
}

void TraceModel::refresh() {
    const bool isTyping = m_code.isChecking();
    const bool hasFault = m_code.findings().error || m_code.findings().lacksHeader;
    std::vector<TracedVariant> missing;
    if (isTraced()) {
        // A prediction holds for one device.
        if (m_device.name != predictedDevice().name ||
            m_device.modelConstants != predictedDevice().modelConstants) {
            m_variants.clear();
        }
        m_device = predictedDevice();
        missing = wanted();
    }
    std::erase_if(m_variants, [&](const TracedVariant& known) {
        const bool isRenamed =
            m_code.document() && known.request.source.text() == m_code.source().text();
        return (known.request.experiment != m_request.experiment().id && !isRenamed) ||
               m_code.findings().lacksHeader ||
               std::ranges::count(missing, known.name, &TracedVariant::name) == 0;
    });
    std::erase_if(missing, [this](const TracedVariant& each) {
        return std::ranges::count(m_variants, each.request, &TracedVariant::request) > 0;
    });
    putShownFirst();
    const bool measuresHere =
        m_controller.isMeasuring() && m_machines.currentMachine() == MachineId::Local;
    m_activity = !isTraced() || (hasFault && !isTyping) ? Activity::None
                 : !m_simulations.isAvailable()         ? Activity::NoCompiler
                 : missing.empty()                      ? Activity::Done
                 : measuresHere                         ? Activity::WaitingForRun
                                                        : Activity::Tracing;
    // Every variant gets its marks before any runs to its end.
    const auto sampled = std::ranges::find(m_variants, false, &TracedVariant::isFinal);
    const TracedVariant* next = isTyping || measuresHere          ? nullptr
                                : m_activity == Activity::Tracing ? &missing.front()
                                : m_activity == Activity::Done && sampled != m_variants.end()
                                    ? &*sampled
                                    : nullptr;
    std::optional<TraceRequest> request = next ? std::optional(next->request) : std::nullopt;
    if (next && m_activity == Activity::Done) {
        request->patience = Patience::Whole;
    }
    if (std::exchange(m_underWay, request) != request) {
        m_stop.request_stop();
        m_progress.reset();
        next ? start(*next, *request) : void();
    }
    Q_EMIT changed();
}

void TraceModel::start(const TracedVariant& variant, const TraceRequest& request) {
    const bool isRest = request.patience == Patience::Whole;
    const auto finish = [this, variant, isRest](const Trace& trace) {
        m_underWay.reset();
        m_progress.reset();
        TracedVariant done{variant.name, variant.request, trace};
        // A built-in kernel is too slow to set up at its full size.
        done.isFinal = isRest || variant.request.source.empty() || trace.isShrunk ||
                       !trace.failure.empty() || (trace.isWhole() && !trace.isCut);
        if (isRest && trace.accesses.empty() && trace.problems.empty() &&
            !variant.trace.accesses.empty() &&
            (trace.errors.empty() || trace.errors.front().cause != Diagnostic::Cause::TooLong ||
             trace.errors.front().figures.contains("launch"))) {
            done.trace = variant.trace;
            done.whyNotWhole = trace.failure;
        }
        take(std::move(done));
        refresh();
    };
    m_stop = m_simulations.start(
        [finish, request, isRest](const Catalogue& catalogue, Attendance attendance) {
            // One core stays free for the user.
            attendance.cores =
                isRest ? static_cast<int>(std::max<std::int64_t>(system::availableCores() - 1, 1))
                       : 0;
            return std::bind_front(finish, simulate(catalogue, request, attendance));
        },
        [finish](const std::string& reason) { finish({.failure = reason}); },
        [this](const TraceProgress& progress) {
            m_progress = progress;
            Q_EMIT changed();
        });
}

void TraceModel::take(TracedVariant variant) {
    variant.prediction = predictTrace(variant.request, variant.trace, m_device);
    const auto known = std::ranges::find(m_variants, variant.name, &TracedVariant::name);
    if (known == m_variants.end()) {
        m_variants.push_back(std::move(variant));
        return;
    }
    if (known->request.params == variant.request.params) {
        // A half-made edit has a fault or changes nothing, and is not what the gain is held
        // against.
        const bool counts =
            known->request.source.text() != variant.request.source.text() && known->prediction &&
            known->trace.problems.empty() &&
            (known->trace.params == variant.trace.params || !variant.prediction) &&
            (!variant.prediction || !variant.trace.problems.empty() ||
             std::abs(known->prediction->seconds / variant.prediction->seconds - 1) > 0.03);
        variant.earlierSeconds = counts ? known->prediction->seconds : known->earlierSeconds;
    }
    *known = std::move(variant);
}

void TraceModel::putShownFirst() {
    std::ranges::stable_partition(
        m_variants, [this](const TracedVariant& each) { return each.name == m_shownVariant; });
}

const TracedAccess* TraceModel::shownAccess() const {
    if (m_variants.empty() || m_variants.front().trace.accesses.empty()) {
        return nullptr;
    }
    return &*std::ranges::max_element(
        m_variants.front().trace.accesses, {}, [this](const TracedAccess& access) {
            const bool isChosen = m_chosen && access.at.line == m_chosen->at.line &&
                                  access.motion == m_chosen->motion &&
                                  access.array == m_chosen->array;
            return std::tuple(isChosen, access.cost - access.ideal, access.cost);
        });
}

void TraceModel::show(const std::string& variant, const TracedAccess& access) {
    m_chosen = access;
    m_shownVariant = variant;
    putShownFirst();
    Q_EMIT changed();
    Q_EMIT accessChosen();
}

bool TraceModel::canWatch() const {
    return m_request.experiment().file &&
           std::ranges::any_of(m_variants,
                               [](const TracedVariant& each) { return each.trace.groups > 0; });
}

bool TraceModel::openBlock(std::optional<std::string> variant) {
    std::vector<BlockSubject> subjects;
    for (const TracedVariant& each :
         canWatch() ? std::span(m_variants) : std::span<TracedVariant>()) {
        if (each.trace.groups > 0 && each.request.source == m_code.source()) {
            TraceRequest request = each.request;
            request.params = each.trace.params;
            subjects.push_back(subjectOf(*m_request.experiment().file, request, each.trace));
        }
    }
    const auto chosen = variant ? std::ranges::find(subjects, *variant, &BlockSubject::name)
                                : std::ranges::max_element(subjects, {}, &BlockSubject::hasFault);
    if (chosen == subjects.end()) {
        return false;
    }
    m_block.open(subjects, chosen - subjects.begin());
    return true;
}

void TraceModel::watch() {
    if (openBlock({})) {
        m_block.begin({});
    }
}

void TraceModel::watchProblem(const std::string& variant, const Diagnostic& problem) {
    if (openBlock(variant)) {
        m_block.showProblem(problem);
    }
}

void TraceModel::watchWrongElement(const std::string& variant, std::int64_t index) {
    if (openBlock(variant)) {
        m_block.showWrongElement(index);
    }
}

} // namespace stridescope
