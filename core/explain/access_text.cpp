#include "core/explain/access_text.h"

#include "core/formats/json.h"
#include "core/model/strings.h"
#include "core/text/run_text.h"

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
        json["used_share"] = cost.usedShare;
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

} // namespace

std::string useText(const ArrayUse& use) {
    return fmt::format("{} {}{}", use.writes ? "writes" : "reads", use.array,
                       use.space == Space::Local ? " (local memory)" : "");
}

std::string costText(const AccessCost& cost, Space space) {
    if (space == Space::Local) {
        return cost.conflictDegree == 1 ? "no bank conflict (1-way)"
                                        : fmt::format("{}-way bank conflict", cost.conflictDegree);
    }
    return fmt::format("{} in {}, {:.3g}% used", counted(cost.sectors, "sector"),
                       counted(cost.lines, "line"), 100 * cost.usedShare);
}

std::string assumptionsText(const Assumptions& assumed, Space space) {
    return space == Space::Local
               ? fmt::format("A model, not a measurement: {} lanes, {} banks of 4 bytes.",
                             assumed.lanes, assumed.banks)
               : fmt::format(
                     "A model, not a measurement: {} lanes, {}-byte sectors, {}-byte lines.",
                     assumed.lanes, assumed.sectorBytes, assumed.lineBytes);
}

std::string modelCaveat(const Assumptions& assumed, Space space) {
    return assumptionsText(assumed, space) +
           (space == Space::Local ? " It ignores whatever else the kernel waits for."
                                  : " It ignores reuse in a cache, prefetching and page tables.");
}

std::string parametersText(const AccessPicture& picture) {
    std::vector<std::string> values;
    for (const auto& [key, value] : picture.params) {
        values.push_back(parameterText(picture.labels.parameter(key), value));
    }
    return joined(values, ", ");
}

std::string explanationText(const AccessPicture& picture) {
    std::string text =
        fmt::format("{}: {}\n\nEach request of the first {} work-items of kernel {}:\n",
                    picture.labels.title, parametersText(picture), picture.lanes, picture.kernel);
    std::vector<std::string> notes = picture.remarks;
    for (const ArrayUse& use : picture.uses()) {
        text += fmt::format("  {}: {}\n", useText(use), costText(picture.costOf(use), use.space));
        if (const std::string caveat = modelCaveat(picture.assumptions, use.space);
            std::ranges::count(notes, caveat) == 0) {
            notes.push_back(caveat);
        }
    }
    return text + "\n" + joined(notes, "\n") + "\n";
}

std::string explanationJson(const AccessPicture& picture) {
    const Assumptions& assumed = picture.assumptions;
    Json json{{"experiment", picture.experiment},
              {"params", toJson(picture.params)},
              {"assumptions",
               {{"lanes", assumed.lanes},
                {"sector_bytes", assumed.sectorBytes},
                {"line_bytes", assumed.lineBytes},
                {"banks", assumed.banks}}},
              {"kernel", picture.kernel},
              {"work_group", picture.group}};
    json.update(costJson(picture.overallCost(), true));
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
