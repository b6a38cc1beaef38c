#pragma once

class QAction;
class QActionGroup;
class QMainWindow;
class QToolBar;

namespace stridescope {

enum class WindowPage { Explore, Lessons, Code };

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
    QAction* openFolder;
    QAction* report;
    QAction* check;
    QAction* watch;
    QAction* newLesson;
    QAction* editLesson;
    QAction* saveStep;
    QAction* saveLesson;
    QAction* editFigure;
    QAction* exportPicture;
    QAction* exportAccesses;
    QAction* exportSlides;
    QAction* save;
    QAction* saveKernel;
    QAction* saveKernelAs;
    QAction* exportPng;
    QAction* exportSvg;
    QAction* exportPdf;
    QAction* exportCsv;
    QAction* screenshot;
    QAction* copyPlot;
    QAction* copyCommand;
    QAction* controls; ///< This and the next three are ticked while their part is shown.
    QAction* details;
    QAction* table;
    QAction* notes;
    QAction* cudaTerms;
    QAction* present;
    QAction* leave; ///< Ends presenting.
    QAction* manual;
    QAction* glossary;
    QAction* about;
    QToolBar* toolBar;
    QActionGroup* pages;  ///< One action for each WindowPage, in its order.
    QActionGroup* themes; ///< One action for each Theme, in its order.
};

} // namespace stridescope
