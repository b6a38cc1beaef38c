#include "core/execute/recorded_device.h"

#include "core/experiments/calibration.h"
#include "core/formats/recording_file.h"
#include "core/model/strings.h"
#include "core/system/files.h"
#include "resources/recordings/embedded.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace stridescope {
namespace {

std::optional<Recording> builtInPart(const std::string& device, const std::string& experiment,
                                     const Catalogue& catalogue) {
    const std::string_view text = embeddedRecording(device + "/" + experiment);
    return text.empty() ? std::nullopt : std::optional(parseUncheckedRecording(text, catalogue));
}

DeviceInfo listedAs(DeviceInfo device, const std::string& name) {
    device.number = 1;
    device.recordedAs = name;
    return device;
}

} // namespace

RecordedDevice::RecordedDevice(SharedCatalogue catalogue, const std::string& id)
    : m_catalogue(std::move(catalogue)),
      // The calibration is a small part, so it is the one that describes the device.
      m_info(listedAs(builtInPart(id, calibrationId, *m_catalogue).value().device, id)) {}

RecordedDevice::RecordedDevice(SharedCatalogue catalogue, const std::filesystem::path& file)
    : m_catalogue(std::move(catalogue)), m_file(file) {
    Recording recording = parsedFile(
        file, [this](std::string_view bytes) { return parseRecording(bytes, *m_catalogue); });
    const std::string name = file.filename().string();
    m_info = listedAs(recording.device, isBuiltInRecording(name) ? "./" + name : name);
    keep(std::move(recording.experiments));
}

RecordedDevice::RecordedDevice(RunRecord run)
    : m_info(run.start.devices.empty() ? DeviceInfo{} : run.start.devices.front()),
      m_onlyRun(std::move(run)) {
    m_onlyRun->start.recording = true;
}

void RecordedDevice::keep(std::vector<RecordedExperiment>&& experiments) const {
    for (RecordedExperiment& recorded : experiments) {
        if (const Experiment* experiment = m_catalogue->find(recorded.id)) {
            m_experiments.try_emplace(experiment->id, *experiment, std::move(recorded));
        }
    }
}

const RecordedPoints* RecordedDevice::find(const Experiment& experiment) const {
    const std::scoped_lock lock(m_guard);
    if (!m_onlyRun && m_file.empty() && !m_experiments.contains(experiment.id)) {
        keep(builtInPart(m_info.recordedAs, experiment.id, *m_catalogue)
                 .value_or(Recording{})
                 .experiments);
    }
    const auto found = m_experiments.find(experiment.id);
    return found == m_experiments.end() ? nullptr : &found->second;
}

const RecordedPoints& RecordedDevice::pointsOf(const Experiment& experiment) const {
    if (const RecordedPoints* points = find(experiment)) {
        return *points;
    }
    std::vector<std::string> ids;
    for (const Experiment& other : m_catalogue->all()) {
        if (find(other)) {
            ids.push_back(other.id);
        }
    }
    throw InputError(fmt::format("The recording {} does not hold the experiment {}. It holds {}.",
                                 inQuotes(m_info.recordedAs), experiment.id,
                                 ids.empty() ? "none that this program knows" : joined(ids, ", ")));
}

bool isBuiltInRecording(const std::string& name) {
    return std::ranges::count(builtInRecordingIds, lowerCase(name)) > 0;
}

std::vector<SharedRecordedDevice> builtInRecordedDevices(const SharedCatalogue& catalogue) {
    std::vector<SharedRecordedDevice> devices(builtInRecordingIds.size());
    std::ranges::transform(builtInRecordingIds, devices.begin(),
                           [&](const char* id) { return recordedDeviceNamed(catalogue, id); });
    return devices;
}

SharedRecordedDevice recordedDeviceNamed(const SharedCatalogue& catalogue,
                                         const std::string& name) {
    if (isBuiltInRecording(name)) {
        return std::make_shared<RecordedDevice>(catalogue, lowerCase(name));
    }
    if (std::error_code ignored; !std::filesystem::exists(name, ignored)) {
        throw InputError(
            fmt::format("There is no device {}. Give a number from `stridescope-cli devices`, a "
                        "recorded device ({}), or the path of a recording.",
                        inQuotes(name), fmt::join(builtInRecordingIds, ", ")));
    }
    return std::make_shared<RecordedDevice>(catalogue, std::filesystem::path(name));
}

} // namespace stridescope
