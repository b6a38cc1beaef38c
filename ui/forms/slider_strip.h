#pragma once

#include <QWidget>

#include <vector>

namespace stridescope {

class ParameterRow;
class RequestModel;
class RunListModel;

/// The first few sliders of an experiment, without their fields, for where the form has no room.
class SliderStrip : public QWidget {
public:
    SliderStrip(RequestModel& request, const RunListModel& runs, int columns, int rows);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refresh();

    RequestModel& m_request;
    const RunListModel& m_runs;
    int m_columns;
    int m_most;
    std::vector<ParameterRow*> m_rows;
};

} // namespace stridescope
