#include "core/explain/access_text.h"

#include "core/explain/access_json.h"
#include "core/explain/cpu_text.h"
#include "core/explain/limit_text.h"
#include "core/model/strings.h"
#include "core/model/units.h"

#include <fmt/format.h>

namespace stridescope {

namespace {

std::string counted(double count, std::string_view noun) {
    return fmt::format("{:.3g} {}{}", count, noun, count == 1 ? "" : "s");
}

Json costJson(const AccessCost& cost, bool global) {
    Json json = Json::object();
    if (global) {
        json["sectors_per_request"] = cost.sectors;
        json["lines_per_request"] = cost.lines;
        json["pages_per_request"] = cost.pages;
        json["used_share"] = cost.usedShare;
        json["never_used_share"] = cost.neverUsedShare;
    }
    if (cost.conflictDegree > 0) {
        json["conflict_degree"] = cost.conflictDegree;
    }
    return json;
}

Json useJson(const ArrayUse& use, const AccessCost& cost) {
    Json json{{"array", use.array},
              {"memory", use.space == Space::Global ? "global" : "local"},
              {"access", use.writes ? "write" : "read"}};
    json.update(costJson(cost, use.space == Space::Global));
    return json;
}

Json cpuJson(const CpuDiagnosis& diagnosis, const CoreCounts& counts) {
    constexpr std::array standings{"unmeasured", "no-dip", "too-noisy", "dip"};
    constexpr std::array results{"untested", "confirmed", "refuted", "too-noisy"};
    const std::optional<CpuCause> cause = diagnosis.cause();
    Json json{{"cause", cause ? Json(cpuCauseKey(*cause)) : Json()},
              {"standing", standings.at(static_cast<std::size_t>(diagnosis.standing))},
              {"lines", counts.lines},
              {"pages", counts.pages},
              {"page_bytes", counts.pageBytes},
              {"tlb_entries", counts.tlbEntries}};
    if (cause == CpuCause::CacheSets || cause == CpuCause::CacheSize) {
        json["level"] = counts.level;
    }
    if (diagnosis.standing != Standing::Unmeasured) {
        json["share_of_best"] = diagnosis.shareOfBest;
    }
    for (const SetLoads& cache : counts.caches) {
        json["caches"].push_back({{"sets", cache.lines.size()},
                                  {"ways", cache.ways},
                                  {"used_sets", cache.usedSets()},
                                  {"fullest_set", cache.fullest()}});
    }
    if (diagnosis.test) {
        json["test"] = {{"before", toJson(diagnosis.test->before)},
                        {"change", toJson(Params{diagnosis.test->change})},
                        {"result", results.at(static_cast<std::size_t>(diagnosis.result))}};
        if (diagnosis.result != TestResult::Untested) {
            json["test"]["gain"] = diagnosis.gain;
        }
    }
    return json;
}

std::string cpuReportText(const CpuDiagnosis& diagnosis, bool canMeasure) {
    std::string text = diagnosisText(diagnosis) + "\n\n";
    if (diagnosis.test && canMeasure) {
        text += (diagnosis.result == TestResult::Untested ? "Add --measure to test this. " : "") +
                causeTestText(*diagnosis.test) + "\n\n";
    }
    if (const std::optional<CoreCounts>& counts = diagnosis.counts) {
        text += fmt::format("The visits of one ⟦work-item⟧:\n  {}\n  {}\n  {}\n\n",
                            setLoadsText(*counts, counts->caches[0]),
                            setLoadsText(*counts, counts->caches[1]), tlbText(*counts));
    }
    return text;
}

} // namespace

std::string limitsText(const LimitReport& report, Terms terms) {
    if (report.cpu) {
        return cpuReportText(*report.cpu, report.device.isReal());
    }
    if (!report.prediction) {
        return noPredictionText(report.device) + "\n\n";
    }
    std::string text = fmt::format("{}\n\nThe time that each resource of {} needs:\n",
                                   verdictText(*report.prediction, report.recordedSeconds),
                                   printable(report.device.name));
    for (const Resource resource : report.prediction->resources()) {
        text += fmt::format("  {:<22} {}\n", inTerms(resourceLabel(resource), terms),
                            needText(*report.prediction, resource));
    }
    return text + fmt::format("Predicted time, including the launch: {}.{}\n\n",
                              predictedText(*report.prediction),
                              report.recordedSeconds
                                  ? " Recorded: " + formatSeconds(*report.recordedSeconds) + "."
                                  : "");
}

Json limitsJson(const LimitReport& report) {
    Json json{{"device", report.device.name},
              {"predicted_s", nullptr},
              {"limited_by", nullptr},
              {"limits", Json::array()}};
    if (!report.prediction) {
        json["cause"] = report.cpu ? diagnosisText(*report.cpu) : noPredictionText(report.device);
        if (report.cpu && report.cpu->counts) {
            json["cpu"] = cpuJson(*report.cpu, *report.cpu->counts);
        }
        return json;
    }
    const Prediction& prediction = *report.prediction;
    json["predicted_s"] = prediction.seconds;
    json["predicted_range_s"] = prediction.rangeSeconds();
    json["limited_by"] = resourceKey(prediction.limit);
    for (const Resource resource : prediction.resources()) {
        json["limits"].push_back(
            {{"resource", resourceKey(resource)}, {"seconds", prediction.need(resource)}});
    }
    json["cause"] = verdictText(prediction, report.recordedSeconds);
    if (report.recordedSeconds) {
        json["recorded_s"] = *report.recordedSeconds;
    }
    json["explained"] = prediction.explains(report.recordedSeconds);
    return json;
}

std::string useText(const ArrayUse& use) {
    return fmt::format("{} {}{}", use.writes ? "writes" : "reads", use.array,
                       use.space == Space::Local ? " (⟦local memory⟧)" : "");
}

std::string costText(const AccessPicture& picture, const AccessCost& cost, Space space) {
    if (space == Space::Local) {
        return cost.conflictDegree == 1 ? "no bank conflict (1-way)"
                                        : fmt::format("{}-way bank conflict", cost.conflictDegree);
    }
    const std::string blocks =
        picture.onCpu ? counted(cost.lines, "line") + " in " + counted(cost.pages, "page")
                      : counted(cost.sectors, "sector") + " in " + counted(cost.lines, "line");
    std::string text = fmt::format("{}, {:.3g}% used", blocks, 100 * cost.usedShare);
    if (const double elsewhere = 1 - cost.usedShare - cost.neverUsedShare;
        elsewhere > 1e-9 && picture.line == 0) {
        text += fmt::format(", {:.3g}% used by other accesses", 100 * elsewhere);
    }
    if (cost.neverUsedShare > 0) {
        text += fmt::format(", {:.3g}% never used", 100 * cost.neverUsedShare);
    }
    return text;
}

std::string assumptionsText(const AccessPicture& picture, Space space) {
    const Assumptions& assumed = picture.assumptions;
    const std::string hardware =
        picture.onCpu
            ? fmt::format(
                  "one core that runs one ⟦work-item⟧ after another, {}-byte lines and {} pages",
                  assumed.lineBytes, formatBytes(pageBytes))
        : space == Space::Local
            ? fmt::format("⟦SIMD group⟧s of {} ⟦work-item⟧s, and {} banks of 4 bytes",
                          assumed.lanes, assumed.banks)
            : fmt::format("⟦SIMD group⟧s of {} ⟦work-item⟧s, {}-byte sectors and {}-byte lines",
                          assumed.lanes, assumed.sectorBytes, assumed.lineBytes);
    return fmt::format("This is a {}, not a measurement. It assumes {}.",
                       picture.line > 0 ? "simulation" : "model", hardware);
}

std::string parametersText(const AccessPicture& picture, Naming naming) {
    std::vector<std::string> values;
    for (const auto& [key, value] : picture.params) {
        if (const Parameter parameter = picture.labels.parameter(key);
            value != parameter.unspoken) {
            values.push_back(parameterText(parameter, value, naming));
        }
    }
    return joined(values, ", ");
}

std::string explanationText(const AccessPicture& picture,
                            const std::optional<LimitReport>& limits) {
    const std::string subject =
        picture.onCpu ? fmt::format("Every {} successive accesses of one core in", picture.lanes)
                      : fmt::format("Each request of the first {} ⟦work-item⟧s of", picture.lanes);
    std::string text = fmt::format("{}: {}\n\n{}{} kernel {}:\n", picture.labels.title,
                                   parametersText(picture, Naming::Terminal),
                                   limits ? limitsText(*limits) : "", subject, picture.kernel);
    std::vector<std::string> notes = picture.remarks;
    for (const ArrayUse& use : picture.uses()) {
        text += fmt::format("  {}: {}\n", useText(use),
                            costText(picture, picture.costOf(use), use.space));
        addIfNew(notes, assumptionsText(picture, use.space));
    }
    return text + "\n" + joined(notes, "\n") + "\n";
}

std::string explanationJson(const AccessPicture& picture,
                            const std::optional<LimitReport>& limits) {
    Json json{{"experiment", picture.experiment},
              {"params", toJson(picture.params)},
              {"assumptions", toJson(picture.assumptions)},
              {"view", picture.onCpu ? "core" : "lanes"},
              {"kernel", picture.kernel},
              {"work_group", picture.group}};
    json.update(costJson(picture.overallCost(), true));
    if (limits) {
        json.update(limitsJson(*limits));
    }
    json["remarks"] = picture.remarks;
    for (const ArrayUse& use : picture.uses()) {
        json["arrays"].push_back(useJson(use, picture.costOf(use)));
    }
    for (const MemoryRequest& request : picture.requests) {
        Json entry = useJson(request.use, request.cost);
        entry["bytes_per_lane"] = request.accesses.front().bytes;
        entry["addresses"] = Json::array_t(picture.lanes);
        for (const LaneAccess& access : request.accesses) {
            entry["addresses"][access.lane] = access.byte;
        }
        json["requests"].push_back(entry);
    }
    return jsonRows(json, "requests");
}

} // namespace stridescope
