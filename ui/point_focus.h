#pragma once

#include "core/model/experiment.h"

#include <QObject>

namespace stridescope {

/// One point, planned or measured.
struct Focus {
    const Experiment* experiment = nullptr;
    DeviceInfo device;
    Params params;
    std::string place;                       ///< "gap 8"
    std::shared_ptr<const RunRecord> record; ///< Null while the sliders are ahead of the chart.
    std::optional<std::size_t> point;        ///< In the record, once it is measured.
};

/// The point that the Why and Kernel panels speak of. It keeps its place on the x axis while the
/// sliders and the runs change.
class PointFocus : public QObject {
    Q_OBJECT

public:
    void followPlan(const Experiment& experiment, const Devices& devices, const Request& request);
    /// Call it again when the record has grown.
    void followRun(const std::shared_ptr<const RunRecord>& record);
    void select(const std::shared_ptr<const RunRecord>& record, std::size_t point);
    /// Lasts until it is called with no record.
    void hover(const std::shared_ptr<const RunRecord>& record, std::size_t point);
    void step(int points);

    Focus selected() const;
    /// The hovered point, or else the selected one.
    Focus current() const { return m_hovered ? *m_hovered : selected(); }

Q_SIGNALS:
    void changed();

private:
    void adopt(const Experiment* experiment, const RunStarted& start, std::vector<Params> points);

    const Experiment* m_experiment = nullptr;
    RunRecord m_head; ///< Without points: it names the axes and the device.
    std::vector<Params> m_points;
    std::size_t m_index = 0;
    std::shared_ptr<const RunRecord> m_record;
    std::optional<Focus> m_hovered;
};

} // namespace stridescope
