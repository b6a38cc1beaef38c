#include "ui/window/actions.h"

#include <QActionGroup>
#include <QCheckBox>
#include <QMainWindow>
#include <QMenuBar>
#include <QPainter>
#include <QToolBar>
#include <QToolButton>

namespace stridescope {
namespace {

QAction* add(QMenu* menu, const char* name, const QString& text, const QKeySequence& keys,
             const QString& tip) {
    QAction* action = menu->addAction(text);
    action->setObjectName(name);
    action->setShortcut(keys);
    action->setToolTip(keys.isEmpty() ? tip : tip + " (" + keys.toString() + ")");
    return action;
}

QIcon shapeIcon(const QPolygon& shape, QRgb colour) {
    QPixmap picture(64, 64);
    picture.fill(Qt::transparent);
    QPainter painter(&picture);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(QColor(colour));
    painter.drawPolygon(shape);
    painter.end();
    return picture;
}

QToolBar* buildToolBar(QMainWindow& window, const Actions& actions, QMenu* exports) {
    QToolBar* bar = window.addToolBar("Tools");
    bar->setMovable(false);
    bar->toggleViewAction()->setVisible(false);
    bar->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    bar->setIconSize({16, 16});
    bar->addActions({actions.run, actions.stop});

    auto* live = new QCheckBox("Live");
    live->setToolTip(actions.live->toolTip());
    live->setChecked(true);
    QObject::connect(live, &QCheckBox::toggled, actions.live, &QAction::setChecked);
    QObject::connect(actions.live, &QAction::toggled, live, &QCheckBox::setChecked);
    bar->addWidget(live);
    bar->addSeparator();
    bar->addActions({actions.tune, actions.pin, actions.compare});
    bar->addSeparator();
    bar->addActions({actions.open, actions.save});

    auto* button = new QToolButton;
    button->setText("Export ");
    button->setMenu(exports);
    button->setPopupMode(QToolButton::InstantPopup);
    bar->addWidget(button);
    bar->addActions({actions.report, actions.copyCommand});
    bar->addSeparator();
    bar->addAction(actions.present);
    return bar;
}

} // namespace

Actions::Actions(QMainWindow& window) {
    QMenu* file = window.menuBar()->addMenu("&File");
    open = add(file, "open", "&Open…", QKeySequence::Open,
               "Open saved runs, CSV files, a figure, a lesson or a recorded device");
    save = add(file, "save", "&Save run…", QKeySequence::Save,
               "Save the selected run, with every sample");
    QMenu* exports = file->addMenu("&Export");
    editFigure =
        add(exports, "edit-figure", "Make a &figure for a report or a slide…", {"Ctrl+Shift+E"},
            "Choose the title, legend, axes, size and colours, with a preview");
    exports->addSeparator();
    exportPng = add(exports, "export-png", "Plot as &PNG, 300 dpi…", {"Ctrl+E"}, "Export the plot");
    exportSvg = add(exports, "export-svg", "Plot as &SVG…", {}, "Export the plot");
    exportPdf = add(exports, "export-pdf", "Plot as P&DF…", {}, "Export the plot");
    copyPlot =
        add(exports, "copy-plot", "Plot to the &clipboard", {"Ctrl+Shift+C"}, "Copy the plot");
    exports->addSeparator();
    exportPicture = add(exports, "export-picture", "Picture of the &addresses…", {},
                        "Export the Why tab's picture");
    exportAccesses =
        add(exports, "export-accesses", "Picture of the addresses, &one access per page…", {},
            "Export the Why tab's picture for slides that build up");
    exportCsv = add(exports, "export-csv", "Points as CS&V…", {}, "Export the table");
    screenshot = add(exports, "screenshot", "Whole &window as PNG…", {}, "Save a screenshot");
    report = add(file, "report", "Lab &report…", {"Ctrl+R"},
                 "Write a PDF of chosen runs, with plots, tables and methods");
    copyCommand = add(file, "copy-command", "&Copy command", {"Ctrl+T"},
                      "Copy the command that repeats the selected run in a terminal");
    file->addSeparator();
    saveStep = add(file, "save-step", "Save run as a lesson s&tep…", {},
                   "Make a step of the run on the chart");
    saveLesson = add(file, "save-lesson", "Save &lesson…", {},
                     "Write the open lesson to a file, to edit or hand out");
    file->addSeparator();
    QObject::connect(add(file, "quit", "&Quit", {"Ctrl+Q"}, "Quit"), &QAction::triggered, &window,
                     &QMainWindow::close);

    QMenu* running = window.menuBar()->addMenu("&Run");
    run = add(running, "run", "&Run", {"F5"}, "Run the sweep");
    stop = add(running, "stop", "&Stop", {"Esc"}, "Stop, and keep the finished points");
    live = add(running, "live", "&Live", {"Ctrl+L"}, "Run again whenever a value changes");
    tune = add(running, "tune", "&Find the peak", {"F6"},
               "Search for the fastest launch shape and leave the sliders on it");
    pin = add(running, "pin", "&Pin", {"Ctrl+P"},
              "Keep this run on the chart, to compare with later ones");
    compare = add(running, "compare", "&Compare…", {"Ctrl+D"}, "Compare two runs, point by point");
    running->addSeparator();
    addRemote = add(running, "add-remote", "&Add remote machine…", {},
                    "Use the devices of a machine that ssh or srun reaches");
    disconnect = add(running, "disconnect", "&Disconnect remote machines", {},
                     "End every connection, and give back any place in a queue");
    run->setIcon(shapeIcon(QPolygon({{12, 6}, {58, 32}, {12, 58}}), 0x009E73));
    stop->setIcon(shapeIcon(QPolygon(QRect(10, 10, 44, 44)), 0xD55E00));

    QMenu* view = window.menuBar()->addMenu("&View");
    table = add(view, "table", "&Table of points", {"F9"}, "Show the table");
    present = add(view, "present", "&Present", {"F11"}, "Full screen, with large type");
    present->setCheckable(true);
    leave = new QAction("Stop presenting", &window);
    leave->setShortcut({"Esc"});
    // While presenting there is no menu to carry their keys.
    window.addActions({run, stop, pin, present, leave});
    for (QAction* toggle : {live, table}) {
        toggle->setCheckable(true);
        toggle->setChecked(true);
    }
    view->addSeparator();
    themes = new QActionGroup(&window);
    for (const auto& [name, text] : {std::pair("desktop", "Des&ktop's colours"),
                                     std::pair("light", "&Light"), std::pair("dark", "&Dark")}) {
        QAction* theme = themes->addAction(add(view, name, text, {}, "Colours"));

        theme->setCheckable(true);
    }
    themes->actions().front()->setChecked(true);

    about = add(window.menuBar()->addMenu("&Help"), "about", "&About", {}, "About Stridescope");
    toolBar = buildToolBar(window, *this, exports);
}

} // namespace stridescope
