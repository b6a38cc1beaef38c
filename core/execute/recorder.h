#pragma once

#include "core/execute/executor.h"
#include "core/model/catalogue.h"
#include "core/model/recording.h"

#include <filesystem>
#include <mutex>

namespace stridescope {

struct RecordingOrder {
    std::filesystem::path file;
    std::vector<const Experiment*> experiments;
    DeviceInfo device;
    Coverage coverage = Coverage::Full;
};

/// Measures a device into a recording. The file is saved whole every few seconds, and a recorder
/// for a file that exists measures only what that lacks.
class Recorder {
public:
    /// Called after each point, with the experiment's id.
    using Report = std::function<void(const std::string&)>;

    /// Throws InputError if the file is damaged, or is not a recording of this device.
    Recorder(const Catalogue& catalogue, RecordingOrder order);

    std::int64_t keptPoints() const { return m_kept; }
    std::int64_t plannedPoints() const { return m_planned; }

    /// Saves before it ends, however it ends. Throws Stopped, OutputError, or DeviceError for a
    /// failure or a wrong result.
    void run(Executor& executor, const Report& report, const std::stop_token& stop);
    /// Any thread may call it.
    void save();

private:
    void measureDevice(Executor& executor, const std::stop_token& stop);
    /// Gives each verified point to `take`.
    void measure(Executor& executor, const Request& request, const std::stop_token& stop,
                 const std::function<void(const RunStarted&, const Point&)>& take);
    void keep(const RunStarted& start, const Point& point);

    const Catalogue& m_catalogue;
    RecordingOrder m_order;
    std::vector<Request> m_requests;
    std::int64_t m_kept = 0;
    std::int64_t m_planned = 0;
    std::mutex m_guard; ///< Guards all that follows.
    Recording m_recording;
    bool m_unsaved = false;
};

} // namespace stridescope
