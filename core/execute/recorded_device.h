#pragma once

#include "core/model/catalogue.h"
#include "core/model/recorded_points.h"

#include <filesystem>
#include <mutex>

namespace stridescope {

/// A device that exists only as a recording. Any thread may use it.
class RecordedDevice {
public:
    /// One that comes with the program. Each experiment is read when it is first needed.
    RecordedDevice(SharedCatalogue catalogue, const std::string& id);
    /// Throws InputError, which names the file.
    RecordedDevice(SharedCatalogue catalogue, const std::filesystem::path& file);

    /// Holds one run that came in a lesson, and can answer nothing else.
    explicit RecordedDevice(RunRecord run);

    const DeviceInfo& info() const { return m_info; }
    /// Empty for one that comes with the program.
    const std::filesystem::path& file() const { return m_file; }
    const std::optional<RunRecord>& onlyRun() const { return m_onlyRun; }
    /// Null for an experiment that was not recorded.
    const RecordedPoints* find(const Experiment& experiment) const;
    /// Throws InputError for such an experiment.
    const RecordedPoints& pointsOf(const Experiment& experiment) const;

private:
    void keep(std::vector<RecordedExperiment>&& experiments) const;

    SharedCatalogue m_catalogue;
    std::filesystem::path m_file;
    DeviceInfo m_info;
    std::optional<RunRecord> m_onlyRun;
    mutable std::mutex m_guard;
    mutable std::map<std::string, RecordedPoints> m_experiments;
};

using SharedRecordedDevice = std::shared_ptr<const RecordedDevice>;

/// The one that is offered to someone with no GPU comes first.
inline constexpr std::array builtInRecordingIds{"h100", "h200", "xeon"};

bool isBuiltInRecording(const std::string& name);
std::vector<SharedRecordedDevice> builtInRecordedDevices(const SharedCatalogue& catalogue);
/// Takes one of those ids, or the path of a file. Throws InputError.
SharedRecordedDevice recordedDeviceNamed(const SharedCatalogue& catalogue, const std::string& name);

} // namespace stridescope
