#pragma once

#include "core/explain/limit_model.h"
#include "ui/state/block_model.h"
#include "ui/state/code_model.h"
#include "ui/state/run_controller.h"
#include "ui/state/selection_model.h"

namespace stridescope {

/// The trace of one variant of the user's code or of a lab, at the selected point.
struct TracedVariant {
    std::string name; ///< Empty where the code has no run lines to choose from.
    TraceRequest request;
    Trace trace;
    std::optional<Prediction> prediction;
    /// What was predicted for the same point before the source last changed that.
    std::optional<double> earlierSeconds;
    bool isFinal = false;    ///< No more patience would show more.
    std::string whyNotWhole; ///< Where the rest of a sample could not be run.
};

/// Keeps the traces of the kernel file, the edit or the lab up to date. It rests while this
/// machine measures.
class TraceModel : public QObject {
    Q_OBJECT

public:
    enum class Activity { None, Tracing, WaitingForRun, Done, NoCompiler };

    TraceModel(const RequestModel& request, const CodeModel& code, const SelectionModel& selection,
               const MachineModel& machines, const RunController& controller,
               Simulations& simulations, BlockModel& block);
    ~TraceModel() override { m_stop.request_stop(); }

    /// Whether the picture of the chosen experiment comes from a trace.
    bool isTraced() const;
    Activity activity() const { return m_activity; }
    bool busy() const { return m_activity == Activity::Tracing || m_resting.isActive(); }
    /// Of a long trace. The marks of a sample are shown while the rest runs, and the model is not
    /// busy.
    const std::optional<TraceProgress>& progress() const { return m_progress; }
    /// The GPU that the predictions are for.
    const DeviceInfo& device() const { return m_device; }
    /// The shown one comes first. While the activity is not Done, some may be of an earlier text.
    const std::vector<TracedVariant>& variants() const { return m_variants; }
    /// Of the shown variant: the one that the user chose, or else the most wasteful. It may be
    /// null.
    const TracedAccess* shownAccess() const;
    void show(const std::string& variant, const TracedAccess& access);

    /// Whether the code is a kernel file or a lab that has been traced.
    bool canWatch() const;
    /// Opens the block view on the shown variant, unless only another has a fault.
    void watch();
    void watchProblem(const std::string& variant, const Diagnostic& problem);
    void watchWrongElement(const std::string& variant, std::int64_t index);

Q_SIGNALS:
    void changed();
    /// The user has chosen an access.
    void accessChosen();

private:
    std::vector<TracedVariant> wanted();
    const DeviceInfo& predictedDevice() const;
    void refresh();
    void start(const TracedVariant& variant, const TraceRequest& request);
    void take(TracedVariant variant);
    void putShownFirst();
    /// Gives whether it has.
    bool openBlock(std::optional<std::string> variant);

    const RequestModel& m_request;
    const CodeModel& m_code;
    const SelectionModel& m_selection;
    const MachineModel& m_machines;
    const RunController& m_controller;
    Simulations& m_simulations;
    BlockModel& m_block;
    QTimer m_resting;
    Activity m_activity = Activity::None;
    DeviceInfo m_device;
    std::vector<TracedVariant> m_variants;
    std::optional<TraceRequest> m_underWay;
    std::optional<TraceProgress> m_progress;
    std::stop_source m_stop;
    std::string m_selectedVariant; ///< That of the selected point.
    std::string m_shownVariant;
    std::optional<TracedAccess> m_chosen;
};

} // namespace stridescope
