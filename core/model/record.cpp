#include "core/model/record.h"

#include "core/model/strings.h"

#include <algorithm>
#include <map>

namespace stridescope {

void RunRecord::apply(const Event& event) {
    if (const auto* started = std::get_if<RunStarted>(&event)) {
        *this = RunRecord{.start = *started};
    } else if (const auto* point = std::get_if<Point>(&event)) {
        points.push_back(*point);
    } else if (const auto* note = std::get_if<Note>(&event)) {
        constexpr std::size_t mostNotes = 100;
        if (notes.size() < mostNotes) {
            addIfNew(notes, *note);
        }
    } else if (const auto* device = std::get_if<DeviceInfo>(&event)) {
        std::ranges::replace_if(
            start.devices, [&](const DeviceInfo& known) { return known.number == device->number; },
            *device);
    } else if (const auto* finished = std::get_if<RunFinished>(&event)) {
        end = *finished;
    }
}

std::int64_t RunRecord::count(Status status) const {
    return std::ranges::count(points, status, &Point::status);
}

bool RunRecord::isEdited() const {
    // A CSV file holds the flag alone.
    return !start.request.source.original().empty() ||
           (!points.empty() && points.front().has(flags::edited));
}

const OfflineBinary* RunRecord::binary() const {
    const auto found = std::ranges::find_if(
        notes, [](const Note& note) { return std::holds_alternative<OfflineBinary>(note); });
    return found == notes.end() ? nullptr : &std::get<OfflineBinary>(*found);
}

std::string RunRecord::deviceNames() const {
    return start.devices.empty() ? "unknown device"
                                 : joined(listOf(start.devices, &DeviceInfo::name), " + ");
}

std::vector<std::string> RunRecord::seriesKeys() const {
    const std::string& x = start.request.x;
    std::vector<std::string> keys;
    const auto add = [&](const std::string& key) {
        if (!key.empty() && key != x) {
            addIfNew(keys, key);
        }
    };
    add(start.request.series);
    for (const auto& [key, values] : start.request.values) {
        if (values.size() > 1) {
            add(key);
        }
    }
    return keys;
}

std::vector<std::string> RunRecord::axisKeys() const {
    std::vector<std::string> keys = seriesKeys();
    keys.push_back(start.request.x);
    return keys;
}

std::vector<Series> RunRecord::series() const {
    const std::vector<std::string> keys = seriesKeys();
    std::vector<Series> all;
    std::map<Values, std::size_t> places;
    for (std::size_t i = 0; i < points.size(); ++i) {
        const Params shared = points[i].params.only(keys);
        const auto [place, isNew] = places.emplace(shared.values(), all.size());
        if (isNew) {
            all.push_back({shared});
        }
        all[place->second].points.push_back(i);
    }
    return all;
}

std::optional<ControlReadings> controlAround(const RunRecord& record, const Point& point) {
    if (point.control) {
        return point.control;
    }
    for (const Point& other : record.points) {
        if (other.control) {
            return ControlReadings{other.control->beforeGbPerS, other.control->beforeGbPerS};
        }
    }
    return std::nullopt;
}

double peakGbPerS(const RunRecord& record) {
    const RunStarted& start = record.start;
    return start.labels.comparesWithPeak && start.devices.size() == 1
               ? start.devices.front().peakGbPerS
               : 0;
}

std::string_view programVersion() {
    return STRIDESCOPE_VERSION;
}

} // namespace stridescope
