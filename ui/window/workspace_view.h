#pragma once

#include "ui/state/app_state.h"
#include "ui/window/actions.h"

#include <QSplitter>

class QScrollArea;
class QStackedWidget;
class QTabWidget;
class QBoxLayout;

namespace stridescope {

class Banner;
class BlockView;
class ExercisePane;
class ResultsPane;
class RunsPanel;
class WhyPanel;

/// The panels of the window, in four columns: the controls, the code, the chart and the details.
/// Each page shows some of them, and they show the active workspace.
class WorkspaceView : public QSplitter {
    Q_OBJECT

public:
    WorkspaceView(AppState& state, const Actions& actions);

    WindowPage page() const { return m_page; }
    void showPage(WindowPage page);
    void showWhy();
    void showChart();
    /// It does nothing unless the Code page holds a solution.
    void showExercise();
    /// Shows the active workspace, and a new step's text until it has a plot.
    void followLesson();
    /// Moves the keyboard to the first control of the page.
    void focusPage();

    /// The presenter borrows the banner, the chart and the Why panel in between these two calls.
    void lendPanels();
    void takePanelsBack();

    Banner& banner() const { return *m_banner; }
    /// These two hold the chart and the Why panel of every workspace.
    QWidget& resultsPlace() const { return *m_places[Results]; }
    QWidget& whyPlace() const { return *m_places[Why]; }
    ResultsPane& results() const;
    WhyPanel& why() const;
    RunsPanel& runs() const;
    BlockView* lessonsBlock() const { return m_block; }
    ExercisePane& exercise() const { return *m_exercise; }

Q_SIGNALS:
    void pictureChanged();
    void openKernelWanted();

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    /// Each workspace has its own.
    enum Panel { Form, Kernel, Results, Why, Guide, Runs, Settings, Sliders, PanelCount };
    using Panels = std::array<QWidget*, PanelCount>;

    /// What the user has made of a page.
    struct Arrangement {
        bool controls = true;
        bool details = true;
        std::array<int, 4> widths{}; ///< 0 until a column has been dragged.
    };

    Panels makePanels(Workspace& work);
    QWidget* panel(Panel which) const { return m_panels.at(m_shown).at(which); }
    QWidget* makeControls(AppState& state);
    QWidget* makeChart(AppState& state);
    QWidget* makeDetails(AppState& state);
    Arrangement& arrangement() { return m_arrangements.at(static_cast<std::size_t>(m_page)); }
    /// The Code page has room for only one column beside the code, which then holds the Why panel
    /// too.
    void placeWhy();
    /// Adds or removes the tabs that only a lesson or an exercise has.
    void placeCourseTabs();
    void arrange();

    const Actions& m_actions;
    AppState& m_state;
    const Workspace* m_shown;
    Banner* m_banner;
    Panels m_places{};
    std::map<const Workspace*, Panels> m_panels; ///< Those of a lesson are made for the first.
    ExercisePane* m_exercise;
    QWidget* m_reading;
    BlockView* m_block = nullptr; ///< It is made for the first step that watches one.
    QWidget* m_chart = nullptr;
    QWidget* m_controls = nullptr;
    QStackedWidget* m_modes = nullptr;
    QBoxLayout* m_middle = nullptr;
    QTabWidget* m_views = nullptr; ///< The chart, and whatever shares its column.
    QScrollArea* m_whyScroller = nullptr;
    QTabWidget* m_details = nullptr;
    WindowPage m_page = WindowPage::Explore;
    std::array<Arrangement, 3> m_arrangements{{{}, {}, {false, false}}};
    int m_detailsTab = 0; ///< The one that was in front when the Why panel left.
    bool m_narrow = false;
};

} // namespace stridescope
