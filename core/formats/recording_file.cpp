#include "core/formats/recording_file.h"

#include "core/formats/file_kind.h"
#include "core/formats/json.h"
#include "core/model/limits.h"
#include "core/model/settings.h"
#include "core/model/statistics.h"
#include "core/model/strings.h"
#include "core/model/units.h"
#include "core/system/encoding.h"

#include <boost/crc.hpp>
#include <cmath>
#include <fmt/format.h>
#include <map>
#include <set>

namespace stridescope {
namespace {

constexpr int recordingVersion = 1;

/// Over the values and not their text, so that an editor may change line ends or indents.
std::uint32_t checksumOf(const Json& json) {
    boost::crc_32_type crc;
    for (const char* key : {"device", "experiments"}) {
        const std::vector<std::uint8_t> bytes = Json::to_cbor(json.at(key));
        crc.process_bytes(bytes.data(), bytes.size());
    }
    return crc.checksum();
}

/// What thousands of points have in common: all but their values, samples and control.
Json kindOf(Point point) {
    point.params = {};
    point.control.reset();
    point.cv.reset();
    point.samplesSeconds = {point.medianSeconds = 1};
    if (point.metrics.size() == 1) {
        point.metrics.erase(figures::bandwidth);
    }
    Json json = toJson(point);
    json.erase("samples_s");
    return json;
}

/// All of a recorded experiment but its rows.
void sectionFields(const Field& field, RecordedExperiment& recorded,
                   std::vector<std::string>& keys) {
    field("experiment", recorded.id, Required);
    field("date", recorded.date);
    field("program_version", recorded.programVersion);
    field("settings", recorded.settings);
    field("parameters", keys, Required);
}

Json experimentJson(RecordedExperiment experiment) {
    std::vector<std::string> keys = experiment.points.at(0).params.keys();
    Json json;
    sectionFields(Field::into(json), experiment, keys);
    json.update({{"kinds", Json::array()}, {"points", Json::array()}});
    std::map<std::string, std::size_t> known;
    for (const Point& point : experiment.points) {
        Json kind = kindOf(point);
        const auto [place, isNew] = known.emplace(jsonText(kind, false), known.size());
        if (isNew) {
            json["kinds"].push_back(std::move(kind));
        }
        Json row{place->second, toJson(point.params.values()), Json::array(), Json::array()};
        for (const double seconds : point.samplesSeconds) {
            row[2].push_back(std::max(std::llround(seconds * 1e9), 1LL));
        }
        if (point.control) {
            for (const double gbPerS : {point.control->beforeGbPerS, point.control->afterGbPerS}) {
                row[3].push_back(std::max(std::llround(gbPerS * 1e3), 1LL));
            }
        }
        json["points"].push_back(std::move(row));
    }
    return json;
}

/// Reads rows without Field, whose paths would take most of the time of a large recording.
class RowReader {
public:
    RowReader(const Field& section, const Experiment* experiment, std::vector<std::string> keys)
        : m_experiment(experiment), m_keys(std::move(keys)) {
        // Copying the keys is quicker than adding them to each point.
        Params blank;
        for (const std::string& key : m_keys) {
            blank.set(key, {});
        }
        if (experiment) {
            const bool repeats = blank.size() != m_keys.size();
            for (const Parameter& parameter : experiment->parameters) {
                if (parameter.unspoken && !blank.contains(parameter.key)) {
                    blank.set(parameter.key, *parameter.unspoken);
                }
            }
            const auto isHeld = [&](const Parameter& each) { return blank.contains(each.key); };
            if (repeats || blank.size() != experiment->parameters.size() ||
                !std::ranges::all_of(experiment->parameters, isHeld)) {
                section["parameters"].refuse("are not those of " + experiment->id);
            }
        }
        section("kinds", m_kinds, Required);
        for (Point& kind : m_kinds) {
            kind.params = blank;
            if (!kind.ok() || kind.bytes <= 0) {
                section["kinds"]
                    .item(&kind - m_kinds.data())
                    .refuse("is not a verified measurement");
            }
        }
    }

    /// Throws InputError, or one of the JSON library's errors.
    Point read(const Json& row) const {
        Point point = m_kinds.at(row.at(0).get<std::size_t>());
        for (std::size_t i = 0; i < m_keys.size(); ++i) {
            const auto value = readFrom<Value>(Field(row.at(1).at(i), nullptr, m_keys[i]));
            const Parameter* parameter =
                m_experiment ? findParameter(m_experiment->parameters, m_keys[i]) : nullptr;
            point.params.set(m_keys[i], parameter ? checkedValue(*parameter, value) : value);
        }
        if (row.at(2).empty() || row.at(2).size() > mostSamples) {
            throw InputError(fmt::format("it must have from 1 to {} samples", mostSamples));
        }
        for (const Json& nanoseconds : row.at(2)) {
            point.samplesSeconds.push_back(positive(nanoseconds) / 1e9);
        }
        if (!row.at(3).empty()) {
            point.control = {positive(row.at(3).at(0)) / 1e3, positive(row.at(3).at(1)) / 1e3};
        }
        point.medianSeconds = median(point.samplesSeconds);
        point.cv = variationCoefficient(point.samplesSeconds);
        // Figures are worked out from the samples, whatever the file says of them.
        if (point.metrics.empty() || point.metrics.contains(figures::bandwidth)) {
            point.metrics.set(figures::bandwidth,
                              static_cast<double>(point.bytes) / point.medianSeconds / 1e9);
        }
        if (m_experiment && m_experiment->derive) {
            m_experiment->derive(point);
        }
        return point;
    }

private:
    static constexpr std::size_t mostSamples = limits::samplesPerRun / limits::pointsPerRun;

    static double positive(const Json& json) {
        const auto number = readFrom<std::int64_t>(Field(json, nullptr, "a figure"));
        if (number <= 0) {
            throw InputError("a figure must be above 0");
        }
        return static_cast<double>(number);
    }

    const Experiment* m_experiment;
    std::vector<std::string> m_keys;
    std::vector<Point> m_kinds;
};

RecordedExperiment experimentFrom(const Field& section) {
    const Json& json = section.json();
    RecordedExperiment recorded;
    std::vector<std::string> keys;
    sectionFields(section, recorded, keys);
    recorded.settings = resolvedSettings(recorded.settings);
    const RowReader reader(section, section.catalogue().find(recorded.id), keys);
    if (!section.required("points").json().is_array() || json["points"].empty() ||
        json["points"].size() > limits::pointsPerRecording) {
        section["points"].refuse(fmt::format("must be a list of 1 to {} points",
                                             formatCount(limits::pointsPerRecording)));
    }
    recorded.points.reserve(json["points"].size());
    const auto refuse = [&](const std::string& cause) {
        section["points"].item(recorded.points.size()).refuse("is damaged: " + cause);
    };
    for (const Json& row : json["points"]) {
        try {
            recorded.points.push_back(reader.read(row));
        } catch (const InputError& error) {
            refuse(error.what());
        } catch (const Json::exception&) {
            refuse("it does not have the form of a point");
        } catch (const std::out_of_range&) {
            refuse("its kind does not exist");
        }
    }
    return recorded;
}

/// The planner divides by these, and shifts by their logarithms.
void checkDevice(const DeviceInfo& device, const Field& field) {
    const auto isWithin = [](std::int64_t number, std::int64_t least, std::int64_t most) {
        return number >= least && number <= most;
    };
    if (device.name.empty() || !isWithin(device.computeUnits, 1, pow2(20)) ||
        !isWithin(device.maxWorkgroup, 1, pow2(20)) ||
        !isWithin(device.maxBufferBytes, MiB, pow2(46)) ||
        !isWithin(device.usableBytes(), MiB, pow2(46)) || device.cacheBytes > pow2(46)) {
        field.refuse("lacks the name, size or limits of a real device");
    }
}

Recording recordingFrom(const Json& json, const Catalogue& catalogue) {
    const Field root(json, &catalogue);
    root.format(recordingFormat, recordingVersion);
    Recording recording{readFrom<DeviceInfo>(root.required("device"))};
    checkDevice(recording.device, root["device"]);
    std::set<std::string> ids;
    for (std::size_t i = 0; i < root.required("experiments").size(); ++i) {
        recording.experiments.push_back(experimentFrom(root["experiments"].item(i)));
        if (!ids.insert(recording.experiments.back().id).second) {
            throw InputError("it holds the experiment " +
                             inQuotes(recording.experiments.back().id) + " twice");
        }
    }
    return recording;
}

} // namespace

std::string recordingFileText(const Recording& recording) {
    Json json{{"device", toJson(recording.device)}, {"experiments", Json::array()}};
    std::vector<std::string> sections;
    for (const RecordedExperiment& experiment : recording.experiments) {
        json["experiments"].push_back(experimentJson(experiment));
        sections.emplace_back(trimmed(jsonRows(json["experiments"].back(), "points")));
    }
    return fmt::format("{{\n\"format\": \"{}\",\n\"version\": {},\n\"checksum\": {},\n\"device\": "
                       "{},\n\"experiments\": [{}]}}\n",
                       recordingFormat, recordingVersion, checksumOf(json),
                       jsonText(json["device"], false), joined(sections, ",\n"));
}

Recording parseRecording(std::string_view bytes, const Catalogue& catalogue) {
    const Json json = parseJson(system::decodedText(bytes));
    Recording recording = recordingFrom(json, catalogue);
    if (readFrom<std::int64_t>(Field(json, &catalogue).required("checksum")) != checksumOf(json)) {
        throw InputError("it has been damaged or changed since it was recorded, because its "
                         "checksum does not match. Get a new copy of it");
    }
    return recording;
}

Recording parseUncheckedRecording(std::string_view text, const Catalogue& catalogue) {
    return recordingFrom(parseJson(text), catalogue);
}

} // namespace stridescope
