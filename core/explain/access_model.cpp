#include "core/explain/access_model.h"

#include "core/explain/cpu_diagnosis.h"
#include "core/model/errors.h"
#include "core/model/planner.h"
#include "core/model/scope.h"
#include "core/model/units.h"

namespace stridescope {

namespace {

void addCost(MemoryRequest& request, const AccessPattern& pattern, const Assumptions& assumed,
             bool onCpu) {
    const bool local = request.use.space == Space::Local;
    if (local && !onCpu) {
        for (const std::vector<std::int64_t>& loads : bankLoads(request, assumed.banks)) {
            request.cost.conflictDegree =
                std::max(request.cost.conflictDegree, std::ranges::max(loads));
        }
        return;
    }
    // A CPU's local memory is ordinary memory.
    request.use.space = Space::Global;
    const std::int64_t sectorWords = assumed.sectorBytes / wordBytes;
    const std::vector<std::int64_t> sectors = blocksOf(request.accesses, assumed.sectorBytes);
    for (const std::int64_t sector : sectors) {
        for (std::int64_t word = sector * sectorWords; word < (sector + 1) * sectorWords && !local;
             ++word) {
            if (word >= pattern.arrayWords || (pattern.isUsed && !pattern.isUsed(word))) {
                request.neverUsedWords.push_back(word);
            }
        }
    }
    const auto count = [&](std::int64_t bytes) {
        return amount(std::ssize(blocksOf(request.accesses, bytes)));
    };
    const double words = amount(std::ssize(sectors) * sectorWords);
    request.cost = {amount(std::ssize(sectors)), count(assumed.lineBytes), count(pageBytes),
                    count(1) / wordBytes / words,
                    amount(std::ssize(request.neverUsedWords)) / words};
}

AccessCost meanCost(const std::vector<MemoryRequest>& requests, const ArrayUse* only) {
    AccessCost total;
    double global = 0;
    for (const MemoryRequest& request : requests) {
        if (!only || request.use == *only) {
            global += request.use.space == Space::Global ? 1 : 0;
            total.sectors += request.cost.sectors;
            total.lines += request.cost.lines;
            total.pages += request.cost.pages;
            total.neverUsedShare += request.cost.neverUsedShare * request.cost.sectors;
            total.usedShare += request.cost.usedShare * request.cost.sectors;
            total.conflictDegree = std::max(total.conflictDegree, request.cost.conflictDegree);
        }
    }
    return global == 0 ? total
                       : AccessCost{total.sectors / global,
                                    total.lines / global,
                                    total.pages / global,
                                    total.usedShare / total.sectors,
                                    total.neverUsedShare / total.sectors,
                                    total.conflictDegree};
}

/// Only what shapes a launch is taken from the real device: a file may say anything of the rest.
DeviceInfo asModel(const DeviceInfo& device) {
    DeviceInfo model = modelGpu();
    model.maxBufferBytes = model.memoryBytes = pow2(50);
    model.kind = device.isCpu() ? DeviceKind::Cpu : DeviceKind::Gpu;
    model.tunings = device.tunings;
    if (device.computeUnits > 0) {
        model.computeUnits = std::min(device.computeUnits, pow2(20));
    }
    if (device.maxWorkgroup > 0 && device.localBytes > 0) {
        model.maxWorkgroup = std::min(device.maxWorkgroup, pow2(16));
        model.localBytes = device.localBytes;
    }
    return model;
}

} // namespace

DeviceInfo modelGpu() {
    return {.number = 1,
            .name = "the model GPU",
            .kind = DeviceKind::Gpu,
            .computeUnits = 128,
            .memoryBytes = 128 * GiB,
            .maxBufferBytes = 32 * GiB,
            .localBytes = 48 * KiB,
            .cacheLineBytes = 128,
            .maxWorkgroup = 1024,
            .fp64 = true};
}

std::vector<ArrayUse> AccessPicture::uses() const {
    std::vector<ArrayUse> distinct;
    for (const MemoryRequest& request : requests) {
        addIfNew(distinct, request.use);
    }
    return distinct;
}

AccessCost AccessPicture::costOf(const ArrayUse& use) const {
    return meanCost(requests, &use);
}

AccessCost AccessPicture::overallCost() const {
    return meanCost(requests, nullptr);
}

std::vector<const Experiment*> picturedExperiments(const Catalogue& catalogue) {
    std::vector<const Experiment*> pictured;
    for (const Experiment& experiment : catalogue.all()) {
        if (experiment.hasPicture()) {
            pictured.push_back(&experiment);
        }
    }
    return pictured;
}

Params checkedPoint(const Experiment& experiment, const DeviceInfo& device, const Params& given) {
    Params checked;
    for (const auto& [key, value] : given) {
        if (const Parameter* parameter = findParameter(experiment.parameters, key)) {
            checked.set(key, checkedValue(*parameter, value));
        }
    }
    const Devices devices{asModel(device)};
    const Scope scope(experiment.parameters, devices, checked);
    if (const std::string problem = pointProblem(experiment, scope); !problem.empty()) {
        throw InputError(problem);
    }
    return scope.all();
}

std::pair<AccessPattern, Params> patternOf(const Experiment& experiment, const DeviceInfo& device,
                                           const Params& given) {
    if (!experiment.accesses) {
        throw InputError("The access model does not cover " + experiment.id + ".");
    }
    const Params params = checkedPoint(experiment, device, given);
    const Devices devices{asModel(device)};
    return {experiment.accesses({experiment.parameters, devices, params}), params};
}

AccessPicture pictureOf(const Experiment& experiment, const DeviceInfo& device, const Params& given,
                        const Assumptions& assumptions) {
    const auto [pattern, params] = patternOf(experiment, device, given);
    const bool onCpu = device.isCpu();
    Requests requests = onCpu ? requestsOfCore(pattern, assumptions.lanes)
                              : requestsOfLanes(pattern, assumptions.lanes);
    for (MemoryRequest& request : requests.list) {
        addCost(request, pattern, assumptions, onCpu);
    }
    AccessPicture picture{.experiment = experiment.id,
                          .params = params,
                          .assumptions = assumptions,
                          .kernel = pattern.kernel,
                          .group = pattern.group,
                          .lanes = onCpu ? assumptions.lanes
                                         : std::min(assumptions.lanes, pattern.groupSize),
                          .requests = std::move(requests.list),
                          .labels = labelsOf(experiment),
                          .onCpu = onCpu};
    if (picture.requests.empty()) {
        throw InputError("At this point, the first ⟦work-item⟧s make no accesses.");
    }
    if (const std::optional<CpuDiagnosis> diagnosis = diagnoseCpu(experiment, device, params)) {
        picture.core = diagnosis->counts;
    }

    const auto remark = [&](bool applies, const std::string& text) {
        if (applies) {
            picture.remarks.push_back(text);
        }
    };
    remark(pattern.group > 0,
           "The second ⟦work-group⟧ is shown, because the first is at the edge of the array.");
    remark(!pattern.remark.empty(), pattern.remark);
    if (picture.core && picture.core->pageBytes != pageBytes) {
        picture.remarks.push_back(
            "The counts for the sets and the TLB assume that the buffer has pages of " +
            formatBytes(picture.core->pageBytes) + ".");
    }
    remark(requests.isCut, "Only the start of a long loop is shown.");
    return picture;
}

AccessPicture pictureOf(const TraceRequest& request, const Trace& trace, const TracedAccess& access,
                        Labels labels) {
    AccessPicture picture{.experiment = request.experiment,
                          .params = trace.params,
                          .assumptions = request.assumed,
                          .lanes = request.assumed.lanes,
                          .labels = std::move(labels),
                          .line = access.at.line};
    for (const std::vector<LaneAccess>& example : access.examples) {
        addCost(picture.requests.emplace_back(MemoryRequest{useOf(access), example}),
                {.arrayWords = INT64_MAX}, request.assumed, false);
    }
    return picture;
}

} // namespace stridescope
