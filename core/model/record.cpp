#include "core/model/record.h"

#include "core/model/text.h"

#include <algorithm>

namespace stridescope {

void RunRecord::apply(const Event& event) {
    if (const auto* started = std::get_if<RunStarted>(&event)) {
        *this = RunRecord{.start = *started};
    } else if (const auto* point = std::get_if<Point>(&event)) {
        points.push_back(*point);
    } else if (const auto* note = std::get_if<Note>(&event)) {
        if (std::ranges::find(notes, note->text) == notes.end()) {
            notes.push_back(note->text);
        }
    } else {
        end = std::get<RunFinished>(event);
    }
}

std::int64_t RunRecord::count(Status status) const {
    return std::ranges::count(points, status, &Point::status);
}

std::string RunRecord::deviceNames() const {
    std::vector<std::string> names;
    names.reserve(start.devices.size());
    for (const DeviceInfo& device : start.devices) {
        names.push_back(device.name);
    }
    return names.empty() ? "unknown device" : joined(names, " + ");
}

std::vector<std::string> RunRecord::seriesKeys(std::string_view x) const {
    std::vector<std::string> keys;
    const auto add = [&](const std::string& key) {
        if (!key.empty() && key != x && std::ranges::find(keys, key) == keys.end()) {
            keys.push_back(key);
        }
    };
    add(start.request.series);
    for (const auto& [key, values] : start.request.values) {
        if (values.size() > 1) {
            add(key);
        }
    }
    if (start.xValues.size() > 1) {
        add(start.request.x);
    }
    return keys;
}

std::string_view programVersion() {
    return STRIDESCOPE_VERSION;
}

} // namespace stridescope
