#pragma once

class QAction;
class QActionGroup;
class QMainWindow;

namespace stridescope {

/// Builds the menus and the toolbar. The window owns the actions and gives them their effects.
struct Actions {
    explicit Actions(QMainWindow& window);

    QAction* run;
    QAction* stop;
    QAction* live;
    QAction* tune;
    QAction* pin;
    QAction* open;
    QAction* save;
    QAction* exportPng;
    QAction* exportSvg;
    QAction* exportPdf;
    QAction* exportCsv;
    QAction* screenshot;
    QAction* copyPlot;
    QAction* copyCommand;
    QAction* table;
    QAction* about;
    QActionGroup* themes; ///< Each action's data is a name for applyTheme.
};

} // namespace stridescope
