#pragma once

#include "core/explain/limit_model.h"

#include <QWidget>

class QLabel;
class QPushButton;

namespace stridescope {

struct SelectedPoint;
class TraceModel;

/// What limits the selected point: one sentence, and a bar for each resource.
class LimitView : public QWidget {
    Q_OBJECT

public:
    explicit LimitView(QWidget* parent = nullptr);

    void showPoint(const SelectedPoint& selected);
    /// The same for the user's own code, from its trace.
    void showTrace(const TraceModel& traces, const SelectedPoint& selected);
    const std::optional<Prediction>& prediction() const { return m_prediction; }
    /// On a projector there is room for the sentence alone.
    void present(bool presenting) { m_presenting = presenting; }

Q_SIGNALS:
    void calibrationWanted();
    /// This run would test the cause of a CPU's dip.
    void testWanted(const Request& request);

private:
    class Bars;

    /// Offers the test of its cause, and gives the words for it.
    std::string diagnose(const SelectedPoint& selected);

    QLabel* m_cause;
    Bars* m_bars;
    QPushButton* m_calibrate;
    QPushButton* m_test;
    Request m_testRequest;
    std::optional<Prediction> m_prediction;
    std::optional<double> m_measuredSeconds;
    bool m_presenting = false;
};

} // namespace stridescope
