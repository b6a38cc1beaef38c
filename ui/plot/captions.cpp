#include "ui/plot/captions.h"

#include "core/model/settings.h"
#include "core/model/strings.h"
#include "core/model/units.h"
#include "core/text/notes.h"
#include "core/text/run_text.h"
#include "core/text/tables.h"

#include <fmt/format.h>

#include <set>

namespace stridescope {
namespace {

void addOnce(std::vector<std::string>& texts, const std::string& text) {
    if (!text.empty() && std::ranges::find(texts, text) == texts.end()) {
        texts.push_back(text);
    }
}

/// Everything that could tell one run from another.
Keyed<std::string> traitsOf(const RunRecord& record, bool besideAnEdit) {
    std::vector<std::string> numbers;
    numbers.reserve(record.start.request.devices.size());
    for (const int number : record.start.request.devices) {
        numbers.push_back(std::to_string(number));
    }
    Keyed<std::string> traits{{"/name", record.name},
                              {"/device", record.deviceNames()},
                              {"/origin", joined(originWords(record), ", ")}};
    if (besideAnEdit && traits.at("/origin").empty()) {
        traits.set("/origin", "original");
    }
    traits.set("/host", record.start.devices.empty() ? "" : record.start.devices.front().host);
    for (const auto& [key, text] : fixedParameters(record)) {
        traits.set(key, text);
    }
    for (const auto& [key, value] : record.start.request.settings) {
        const Parameter* setting = findParameter(settingParameters(), key);
        traits.set("/" + key,
                   key + " " + (setting ? displayText(*setting, value) : plainText(value)));
    }
    traits.set("/number", numbers.empty() ? "" : "device " + joined(numbers, " + "));
    return traits;
}

} // namespace

Captions captionsFor(const std::vector<PlotSource>& sources, std::size_t selected) {
    std::vector<Keyed<std::string>> traits;
    traits.reserve(sources.size());
    const bool anyEdited = std::ranges::any_of(
        sources, [](const PlotSource& source) { return source.record->isEdited(); });
    for (const PlotSource& source : sources) {
        traits.push_back(traitsOf(*source.record, anyEdited));
    }
    const auto isShared = [&](const std::string& key, const std::string& text) {
        return std::ranges::all_of(traits, [&](const Keyed<std::string>& other) {
            return other.contains(key) && other.at(key) == text;
        });
    };

    const RunRecord& record = *sources[selected].record;
    const bool oneDevice = isShared("/device", record.deviceNames());
    const bool oneTitle = oneDevice && isShared("/origin", traits[selected].at("/origin"));
    Captions captions{.title = oneTitle
                                   ? runTitle(record)
                                   : experimentTitle(record) + " on " +
                                         (oneDevice ? record.deviceNames() : "several devices")};
    std::vector<std::string> common;
    for (const auto& [key, text] : traits[selected]) {
        if (!key.starts_with('/') && isShared(key, text)) {
            common.push_back(text);
        }
    }
    captions.subtitle = joined(common, ", ");

    for (std::size_t i = 0; i < sources.size(); ++i) {
        std::vector<std::string> own;
        for (const auto& [key, text] : traits[i]) {
            const bool tells = key == "/origin" ? !oneTitle : !isShared(key, text);
            if (tells && !text.empty() && (key != "/number" || oneDevice)) {
                own.push_back(text);
            }
        }
        std::string name = joined(own, ", ");
        const bool hasTwin = std::ranges::count(traits, traits[i]) > 1;
        if (sources[i].previous) {
            name.insert(0, name.empty() ? "previous run" : "previous: ");
        } else if (hasTwin) {
            const auto shown = std::ranges::count(sources, false, &PlotSource::previous);
            const std::string& label = sources[i].label;
            const bool labelTells =
                !label.empty() && std::ranges::count(sources, label, &PlotSource::label) == 1;
            name += (name.empty() ? "" : ", ") + (shown == 1   ? "this run"
                                                  : labelTells ? label
                                                               : fmt::format("run {}", i + 1));
        }
        captions.names.push_back(name);
    }
    return captions;
}

FlagKey flagKey(const std::vector<PlotSource>& sources, bool hollow) {
    FlagKey key;
    std::vector<std::string> sentences;
    for (const Flag& flag : flags::all) {
        std::int64_t measured = 0;
        std::int64_t flagged = 0;
        for (const PlotSource& source : sources) {
            for (const Point& point : source.record->points) {
                measured += point.ok() ? 1 : 0;
                flagged += point.ok() && point.has(flag) ? 1 : 0;
            }
        }
        if (flag.mark == 0) {
            continue;
        }
        if (flagged > 0 && flagged == measured) {
            sentences.push_back(
                fmt::format("Every point is flagged {}: {}.", flag.word, flag.meaning));
        } else if (flagged > 0) {
            key.lettered.push_back(flag);
            sentences.push_back(fmt::format("{} = {}: {}.", flag.mark, flag.word, flag.meaning));
        }
    }
    if (hollow && sentences.size() == 1 && key.lettered.size() == 1) {
        return {{},
                fmt::format("Hollow points are flagged {}: {}.", key.lettered[0].word,
                            key.lettered[0].meaning)};
    }
    key.note = joined(sentences, " ");
    return key;
}

std::string methodFor(const std::vector<PlotSource>& sources, const std::string& spread) {
    std::vector<std::string> methods;
    for (const PlotSource& source : sources) {
        if (!source.previous) {
            addOnce(methods, methodText(*source.record));
        }
    }
    return methods.empty() ? "" : "Method: " + joined(methods, "; ") + ". " + spread;
}

std::vector<std::string> notesFor(const std::vector<PlotSource>& sources, const FlagKey& key) {
    std::vector<std::string> remarks;
    addOnce(remarks, key.note);
    for (const PlotSource& source : sources) {
        const RunRecord& record = *source.record;
        std::set<Status> explained;
        for (const Point& point : record.points) {

            if (!point.ok() && !source.previous && explained.insert(point.status).second) {
                addOnce(remarks, fmt::format("× {} ({} of {} points), first because: {}",
                                             statusWord(point.status), record.count(point.status),
                                             record.points.size(), reasonLine(point)));
            }
        }
        if (!source.previous) {

            for (const std::string& remark :
                 source.running ? noteTexts(record.notes) : runRemarks(record, false)) {
                addOnce(remarks, remark);
            }
        }
    }

    return remarks;
}

std::string pointText(const RunRecord& record, const Point& point) {
    const PointTable table(record);
    const std::vector<std::string> cells = table.row(point);
    std::vector<std::string> lines{runTitle(record)};
    for (std::size_t i = 0; i < cells.size(); ++i) {
        if (!cells[i].empty()) {
            lines.push_back(table.headers()[i] + ": " + cells[i]);
        }
    }
    return joined(lines, "\n");
}

} // namespace stridescope
