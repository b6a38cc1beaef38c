#pragma once

#include "ui/state/lesson_model.h"
#include "ui/state/selection_model.h"

#include <QWidget>

class QLabel;

namespace stridescope {

class ParameterRow;
class ResultsPane;
class WhyPanel;

/// What a lecture hall sees: the lesson's step, the chart, the picture and the main sliders, all
/// sized to the screen. It borrows the banner, the chart and the picture from the window, which
/// must take them back before this goes.
class Presenter : public QWidget {
public:
    Presenter(RequestModel& request, LessonModel& lesson, SelectionModel& selection,
              QWidget& banner, ResultsPane& results, WhyPanel& why);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void addKeys(SelectionModel& selection);
    void showSliders();
    void showLesson();

    RequestModel& m_request;
    LessonModel& m_lesson;
    ResultsPane& m_results;
    WhyPanel& m_why;
    QWidget* m_card;
    QWidget* m_sliders;
    QLabel* m_hint;
    std::vector<ParameterRow*> m_rows;
};

} // namespace stridescope
