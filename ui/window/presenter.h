#pragma once

#include "ui/state/app_state.h"

#include <QWidget>

class QLabel;
class QMenu;

namespace stridescope {

class WorkspaceView;

/// What a lecture hall sees: the lesson's step, the chart, the picture and the main sliders, all
/// sized to the screen. It borrows the banner, the chart and the picture from the window, which
/// must take them back before this goes.
class Presenter : public QWidget {
public:
    Presenter(AppState& state, WorkspaceView& view);

    void takeFocus();

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    enum class Focus { Both, Chart, Picture };

    void addKeys();
    void chooseLesson();
    void chooseDevice();
    void chooseExperiment();
    void chooseAxis();
    bool hasSliders() const;
    void popUp(QMenu* menu);
    /// Pressed again, the same key brings the other part back.
    void focusOn(Focus focus);
    void arrange();
    void showLesson();

    AppState& m_state;
    LessonModel& m_lesson;
    MachineModel& m_machines;
    WorkspaceView& m_view;
    QWidget* m_card;
    QWidget* m_reading;
    QLabel* m_hint;
    std::array<QWidget*, 2> m_blocks{};  ///< The user's own, and the lesson's.
    std::array<QWidget*, 2> m_sliders{}; ///< Likewise.
    bool m_hasPicture = false;
    Focus m_focus = Focus::Both;
};

} // namespace stridescope
