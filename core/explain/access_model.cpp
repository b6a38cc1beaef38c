#include "core/explain/access_model.h"

#include "core/model/errors.h"
#include "core/model/planner.h"
#include "core/model/scope.h"
#include "core/model/strings.h"
#include "core/model/units.h"

#include <fmt/format.h>

#include <map>
#include <set>

namespace stridescope {

namespace {

constexpr NumberKey lanesKey{"lanes"};
constexpr NumberKey sectorKey{"sector"};
constexpr NumberKey lineKey{"line"};
constexpr NumberKey banksKey{"banks"};

/// The aligned blocks of `blockBytes` that a request touches.
std::set<std::int64_t> blocksOf(const MemoryRequest& request, std::int64_t blockBytes) {
    std::set<std::int64_t> blocks;
    for (const LaneAccess& access : request.accesses) {
        for (std::int64_t block = access.byte / blockBytes;
             block * blockBytes < access.byte + access.bytes; ++block) {
            blocks.insert(block);
        }
    }
    return blocks;
}

AccessCost requestCost(const MemoryRequest& request, const Assumptions& assumed) {
    if (request.use.space == Space::Local) {
        return {.conflictDegree = std::ranges::max(bankLoads(request, assumed.banks))};
    }
    const auto count = [&](std::int64_t bytes) {
        return static_cast<double>(blocksOf(request, bytes).size());
    };
    const double sectors = count(assumed.sectorBytes);
    return {sectors, count(assumed.lineBytes),
            count(wordBytes) * wordBytes / (sectors * static_cast<double>(assumed.sectorBytes))};
}

AccessCost meanCost(const std::vector<MemoryRequest>& requests, const ArrayUse* only) {
    AccessCost total;
    double global = 0;
    for (const MemoryRequest& request : requests) {
        if (!only || request.use == *only) {
            global += request.use.space == Space::Global ? 1 : 0;
            total.sectors += request.cost.sectors;
            total.lines += request.cost.lines;
            total.usedShare += request.cost.usedShare * request.cost.sectors;
            total.conflictDegree = std::max(total.conflictDegree, request.cost.conflictDegree);
        }
    }
    return global == 0 ? total
                       : AccessCost{total.sectors / global, total.lines / global,
                                    total.usedShare / total.sectors, total.conflictDegree};
}

/// Only what shapes a launch is taken from the real device: a file may say anything of the rest.
DeviceInfo asModel(const DeviceInfo& device) {
    DeviceInfo model = modelGpu();
    model.maxBufferBytes = model.memoryBytes = pow2(50);
    if (device.maxWorkgroup > 0 && device.localBytes > 0) {
        model.maxWorkgroup = std::min(device.maxWorkgroup, pow2(16));
        model.localBytes = device.localBytes;
    }
    return model;
}

} // namespace

const Parameters& assumptionParameters() {
    const auto declare = [](NumberKey key, const char* label, const char* help, const char* unit,
                            std::int64_t min, std::int64_t max, std::int64_t usual) {
        return Parameter{.key = key.name,
                         .label = label,
                         .help = help,
                         .kind = Kind::PowerOfTwo,
                         .unit = unit,
                         .min = min,
                         .max = max,
                         .preset = always(usual)};
    };
    const Assumptions usual;
    static const Parameters parameters{
        declare(lanesKey, "Lanes",
                "The work-items that access memory together: 32 on NVIDIA, 32 or 64 on AMD.",
                "work-items", 1, 64, usual.lanes),
        declare(sectorKey, "Sector", "The fewest bytes that memory can deliver.", "bytes", 4, 256,
                usual.sectorBytes),
        declare(lineKey, "Line", "The bytes in a cache line.", "bytes", 16, 256, usual.lineBytes),
        declare(banksKey, "Banks", "The 4-byte banks of local memory.", "banks", 4, 64,
                usual.banks),
    };
    return parameters;
}

Assumptions assumptionsFrom(const Params& given) {
    const Devices none;
    const Scope scope(assumptionParameters(), none, given);
    if (scope[sectorKey] > scope[lineKey]) {
        throw InputError(fmt::format("A sector of {} bytes cannot be larger than a line of {}.",
                                     scope[sectorKey], scope[lineKey]));
    }
    return {scope[lanesKey], scope[sectorKey], scope[lineKey], scope[banksKey]};
}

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
        if (std::ranges::find(distinct, request.use) == distinct.end()) {
            distinct.push_back(request.use);
        }
    }
    return distinct;
}

AccessCost AccessPicture::costOf(const ArrayUse& use) const {
    return meanCost(requests, &use);
}

AccessCost AccessPicture::overallCost() const {
    return meanCost(requests, nullptr);
}

std::vector<std::int64_t> bankLoads(const MemoryRequest& request, std::int64_t banks) {
    // Lanes that want the same word get it in one broadcast.
    std::vector<std::int64_t> loads(banks);
    for (const std::int64_t word : blocksOf(request, wordBytes)) {
        ++loads[word % banks];
    }
    return loads;
}

std::vector<const Experiment*> picturedExperiments(const Catalogue& catalogue) {
    std::vector<const Experiment*> pictured;
    for (const Experiment& experiment : catalogue.all()) {
        if (experiment.accesses) {
            pictured.push_back(&experiment);
        }
    }
    return pictured;
}

AccessPicture pictureOf(const Experiment& experiment, const DeviceInfo& device, const Params& given,
                        const Assumptions& assumptions) {
    if (!experiment.accesses) {
        throw InputError("The access model does not cover " + experiment.id + ".");
    }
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
    const AccessPattern pattern = experiment.accesses(scope);
    AccessPicture picture{experiment.id, scope.all(),
                          assumptions,   pattern.kernel,
                          pattern.group, std::min(assumptions.lanes, pattern.groupSize)};

    std::map<std::int64_t, MemoryRequest> steps;
    bool cut = false;
    for (std::int64_t lane = 0; lane < picture.lanes; ++lane) {
        Walk walk;
        pattern.walk(lane, walk);
        cut = cut || walk.isCut();
        for (const Walk::Touch& touch : walk.touches()) {
            steps[touch.step].use = touch.use;
            steps[touch.step].accesses.push_back(
                {lane, touch.word * wordBytes, touch.words * wordBytes});
        }
    }
    for (auto& [step, request] : steps) {
        request.cost = requestCost(request, assumptions);
        picture.requests.push_back(std::move(request));
    }
    if (picture.requests.empty()) {
        throw InputError("At this point the first work-items touch nothing.");
    }

    const auto remark = [&](bool applies, const std::string& text) {
        if (applies) {
            picture.remarks.push_back(text);
        }
    };
    picture.labels = labelsOf(experiment);
    picture.cpuNote = device.isCpu() ? experiment.onCpu : "";
    remark(pattern.group > 0,
           "It shows the second work-group, since the first lies at the array's edge.");
    remark(!pattern.remark.empty(), pattern.remark);
    remark(cut, "Long loops are cut short.");
    return picture;
}

} // namespace stridescope
