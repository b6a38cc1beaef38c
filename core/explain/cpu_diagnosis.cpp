#include "core/explain/cpu_diagnosis.h"

#include "core/explain/access_model.h"
#include "core/explain/comparison.h"
#include "core/explain/run_variation.h"
#include "core/model/scope.h"

#include <algorithm>
#include <vector>

namespace stridescope {
namespace {

constexpr double dipShare = 0.5;
/// A dip that noise alone could lift this high may be none.
constexpr double doubtfulShare = 0.8;
/// Even a busy machine does not slow one point so much more than another.
constexpr double certainShare = 0.2;
/// A remedy that certainly gains less than this has not removed what halves the speed.
constexpr double leastUsefulGain = 1.2;

Remedy remedyFor(CpuCause cause, const EvenSteps& steps, const DeviceInfo& device) {
    switch (cause) {
    case CpuCause::CacheSets:
        return Remedy::Padding;
    case CpuCause::Prefetcher:
        return Remedy::Prefetching;
    case CpuCause::Tlb:
        return steps.hasSmallPages && device.hugePageBytes > 0 ? Remedy::HugePages
                                                               : Remedy::FewerVisits;
    case CpuCause::CacheSize:
        break;
    }
    return Remedy::FewerVisits;
}

/// The measured points with these values, apart from that of `freeKey`.
std::vector<const Point*> pointsLike(const RunRecord& record, const Experiment& experiment,
                                     const Params& params, const std::string& freeKey = {}) {
    std::vector<const Point*> found;
    for (const Point& point : record.points) {
        const auto agrees = [&](const Parameter& parameter) {
            const auto valueIn = [&](const Params& values) {
                const Value* value = values.find(parameter.key);
                return value ? std::optional(*value) : parameter.unspoken;
            };
            return parameter.key == freeKey || valueIn(point.params) == valueIn(params);
        };
        if (point.ok() && point.medianSeconds > 0 &&
            std::ranges::all_of(experiment.parameters, agrees)) {
            found.push_back(&point);
        }
    }
    return found;
}

/// It allows for the spread of the samples, and for a change in the machine's speed.
Estimate speedRatio(const RunVariation& variation, const Point& from, const Point& to) {
    const auto timeOf = [](const Point& point) {
        return estimateOf(point, point.medianSeconds, Metric::Follows::Time);
    };
    return timeOf(from) / timeOf(to) / variation.machineRatio(from, to);
}

} // namespace

std::optional<CpuCause> CpuDiagnosis::cause() const {
    const bool holds = result == TestResult::Confirmed ||
                       (result == TestResult::Untested &&
                        (standing == Standing::Dip || standing == Standing::Unmeasured));
    return counts && holds ? counts->cause : std::nullopt;
}

std::optional<CpuDiagnosis> diagnoseCpu(const Experiment& experiment, const DeviceInfo& device,
                                        const Params& params) {
    if (!device.isCpu() || !experiment.steps) {
        return std::nullopt;
    }
    const Params point = checkedPoint(experiment, device, params);
    const Devices devices{device};
    const EvenSteps steps = experiment.steps({experiment.parameters, devices, point});
    CpuDiagnosis diagnosis{.counts = countCore(steps, device)};
    if (!diagnosis.counts || !diagnosis.counts->cause) {
        return diagnosis;
    }
    const CoreCounts& counts = *diagnosis.counts;
    const Remedy remedy = remedyFor(*counts.cause, steps, device);
    // Padding can defeat the CPU's own prefetcher, which would hide what it gains.
    CauseTest test{remedy, point, steps.change(remedy, counts.lineBytes),
                   remedy == Remedy::Padding && !steps.isPrefetched && !counts.fitsInL2};
    if (test.addsPrefetching) {
        const auto [key, value] = steps.change(Remedy::Prefetching, counts.lineBytes);
        test.before.set(key, value);
    }
    if (point.at(test.change.first) != test.change.second) {
        diagnosis.test = test;
    } else {
        // A cause that nothing could refute is not named.
        diagnosis.counts->cause.reset();
    }
    return diagnosis;
}

void addMeasurements(CpuDiagnosis& diagnosis, const Experiment& experiment, const Params& params,
                     const RunRecord& record) {
    const RunVariation variation(record, record);
    const std::vector<const Point*> own = pointsLike(record, experiment, params);
    const std::vector<const Point*> curve =
        pointsLike(record, experiment, params, experiment.axes.front());
    if (!own.empty() && curve.size() > 1) {
        const Point& best = *std::ranges::min(curve, {}, &Point::medianSeconds);
        const Estimate share = speedRatio(variation, best, *own.front());
        diagnosis.shareOfBest = share.value;
        const bool isFlagged = own.front()->has(flags::noisy) || own.front()->has(flags::drift);
        const bool isClear =
            share.hasSpread &&
            (share.high < (isFlagged ? dipShare : doubtfulShare) || share.value < certainShare);
        diagnosis.standing = share.value >= dipShare ? Standing::NoDip
                             : isClear               ? Standing::Dip
                                                     : Standing::TooNoisy;
    }
    if (!diagnosis.test) {
        return;
    }
    Params changed = diagnosis.test->before;
    changed.set(diagnosis.test->change.first, diagnosis.test->change.second);
    const std::vector<const Point*> before = pointsLike(record, experiment, diagnosis.test->before);
    const std::vector<const Point*> after = pointsLike(record, experiment, changed);
    if (!before.empty() && !after.empty()) {
        // Winning back what the prefetches themselves cost is no gain.
        const bool isOwnFaster =
            !own.empty() && own.front()->medianSeconds < before.front()->medianSeconds;
        const Estimate gain =
            speedRatio(variation, *(isOwnFaster ? own : before).front(), *after.front());
        diagnosis.gain = gain.value;
        diagnosis.result = !gain.hasSpread                     ? TestResult::TooNoisy
                           : gain.high < leastUsefulGain       ? TestResult::Refuted
                           : gain.low > 1 + variation.margin() ? TestResult::Confirmed
                                                               : TestResult::TooNoisy;
    }
}

Request curveThrough(const Experiment& experiment, const Params& params) {
    Request request{.experiment = experiment.id, .x = experiment.axes.front()};
    for (const Parameter& parameter : experiment.parameters) {
        if (parameter.key != request.x && parameter.mirrors.empty()) {
            request.values.set(parameter.key, {params.at(parameter.key)});
        }
    }
    return request;
}

Request curvesOfTest(const Experiment& experiment, const CauseTest& test) {
    Request request = curveThrough(experiment, test.before);
    request.series = test.change.first;
    request.values.set(request.series, {test.before.at(request.series), test.change.second});
    return request;
}

} // namespace stridescope
