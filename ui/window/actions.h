#pragma once

class QAction;
class QActionGroup;
class QMainWindow;
class QToolBar;

namespace stridescope {

/// Builds the menus and the toolbar. The window owns the actions and gives them their effects.
struct Actions {
    explicit Actions(QMainWindow& window);

    QAction* run;
    QAction* stop;
    QAction* live;
    QAction* tune;
    QAction* pin;
    QAction* compare;
    QAction* addRemote;
    QAction* disconnect;
    QAction* open;
    QAction* report;
    QAction* saveStep;
    QAction* saveLesson;
    QAction* editFigure;
    QAction* exportPicture;
    QAction* exportAccesses;
    QAction* save;
    QAction* exportPng;
    QAction* exportSvg;
    QAction* exportPdf;
    QAction* exportCsv;
    QAction* screenshot;
    QAction* copyPlot;
    QAction* copyCommand;
    QAction* table;
    QAction* present;
    QAction* leave; ///< Ends presenting.
    QAction* about;
    QToolBar* toolBar;
    QActionGroup* themes; ///< One action for each Theme, in its order.
};

} // namespace stridescope
