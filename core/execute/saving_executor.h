#pragma once

#include "core/execute/executor.h"
#include "core/store/journal.h"

#include <mutex>

namespace stridescope {

/// Where a run was kept.
struct SaveResult {
    /// Its file in the history, or else its journal. Empty where it was not kept.
    std::filesystem::path path;
    std::string problem; ///< Why it is not in the history, although it should be.
};

/// Saves the runs of another executor. Events go to a journal as they arrive, and the journal is
/// deleted only once the run is in the history. A recording can be had again, so it is not saved.
class SavingExecutor : public Executor {
public:
    /// Once `replaced` is signalled, an unfinished run is not kept: dragging a slider starts so
    /// many that they would push everything else out of the history.
    explicit SavingExecutor(Executor& inner, std::stop_token replaced = {});

    DeviceList devices(std::stop_token stop = {}) override {
        return m_inner.devices(std::move(stop));
    }
    void run(const Request& request, const EventSink& sink, std::stop_token stop) override;

    /// Says where the latest run is. One that is still under way is first saved as it stands, which
    /// any thread may ask for when the driver hangs.
    SaveResult save();

private:
    Executor& m_inner;
    std::stop_token m_replaced;
    std::mutex m_guard; ///< Guards all that follows.
    RunRecord m_record;
    Journal m_journal;
    std::optional<SaveResult> m_result;
};

/// Says that a run is not in the history, why not, and where its points are.
std::string problemText(const SaveResult& result);

} // namespace stridescope
