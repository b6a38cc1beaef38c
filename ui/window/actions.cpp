#include "ui/window/actions.h"

#include "core/system/system.h"
#include "ui/widgets/icons.h"

#include <QActionGroup>
#include <QCheckBox>
#include <QLayout>
#include <QMainWindow>
#include <QMenuBar>
#include <QToolBar>
#include <QToolButton>

namespace stridescope {
namespace {

QAction* add(QMenu* menu, const char* name, const QString& text, const QKeySequence& keys,
             const QString& tip) {
    QAction* action = menu->addAction(text);
    action->setObjectName(name);
    action->setShortcut(keys);
    action->setToolTip(keys.isEmpty() ? tip
                                      : tip + " (" + keys.toString(QKeySequence::NativeText) + ")");
    return action;
}

/// A Mac's function keys set the volume and the like. Qt reads Ctrl as Command there.
QKeySequence keysOrOnMac(const char* usual, const char* onMac) {
    return {system::thisSystem == system::System::Mac ? onMac : usual};
}

/// One button runs and stops. It keeps its width, so that its neighbours stay where they are.
QToolButton* makeRunButton(const Actions& actions, QToolBar* bar) {
    auto* button = new QToolButton;
    button->setObjectName("run-or-stop");
    button->setAutoRaise(true);
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    button->setDefaultAction(actions.stop);
    button->setMinimumWidth(button->sizeHint().width());
    const auto follow = [button, run = actions.run, stop = actions.stop] {
        // With two actions the button would grow a menu.
        button->removeAction(button->defaultAction());
        button->setDefaultAction(stop->isEnabled() ? stop : run);
    };
    // For the bar, because a button cuts its connections to an action that it gives up.
    QObject::connect(actions.stop, &QAction::enabledChanged, bar, follow);
    return button;
}

QActionGroup* addPages(QMainWindow& window, QMenu* menu) {
    auto* pages = new QActionGroup(&window);
    const auto addPage = [&](const char* name, const QString& text, Symbol symbol,
                             const QString& letter, const QString& tip) {
        const QKeySequence keys(QString("Ctrl+%1").arg(pages->actions().size() + 1));
        QAction* page = pages->addAction(add(menu, name, text, keys, tip));
        page->setShortcuts({keys, QKeySequence("Alt+" + letter)});
        page->setIcon(iconOf(symbol));
        page->setCheckable(true);
    };
    addPage("page-explore", "&Explore", Symbol::Chart, "S", "Move the sliders and watch the curve");
    addPage("page-lessons", "Le&ssons", Symbol::Book, "L", "Follow a lesson, or solve an exercise");
    addPage("page-code", "&Code", Symbol::Code, "K",
            "See what each line of your own kernel costs, or edit the experiment's");
    return pages;
}

QToolBar* buildToolBar(QMainWindow& window, const Actions& actions, QMenu* exports) {
    QToolBar* bar = window.addToolBar("Tools");
    bar->setMovable(false);
    bar->toggleViewAction()->setVisible(false);
    bar->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    bar->setIconSize(QSize(1, 1) * (window.fontMetrics().height() + 2));
    bar->layout()->setSpacing(6);
    bar->layout()->setContentsMargins(2, 1, 2, 1);
    bar->addActions(actions.pages->actions());
    bar->addSeparator();
    bar->addWidget(makeRunButton(actions, bar));

    auto* live = new QCheckBox("Live");
    live->setToolTip(actions.live->toolTip());
    live->setChecked(true);
    QObject::connect(live, &QCheckBox::toggled, actions.live, &QAction::setChecked);
    QObject::connect(actions.live, &QAction::toggled, live, &QCheckBox::setChecked);
    bar->addWidget(live);
    bar->addAction(actions.pin);
    bar->addSeparator();

    auto* button = new QToolButton;
    button->setText("Export ");
    button->setIcon(iconOf(Symbol::Export));
    button->setAutoRaise(true);
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    button->setMenu(exports);
    button->setPopupMode(QToolButton::InstantPopup);
    bar->addWidget(button);
    bar->addAction(actions.present);
    return bar;
}

} // namespace

Actions::Actions(QMainWindow& window) {
    QMenu* file = window.menuBar()->addMenu("&File");
    open = add(file, "open", "&Open…", QKeySequence::Open,
               "Open saved runs, CSV files, a figure, a lesson, an exercise, a recorded device or "
               "a kernel file");
    openFolder = add(file, "open-folder", "Open a &folder…", {"Ctrl+Shift+O"},
                     "Open the folder of a whole program, to run it on the simulated GPU");
    save = add(file, "save", "&Save run…", QKeySequence::Save,
               "Save the selected run, with every sample");
    saveKernel =
        add(file, "save-kernel-file", "Save &kernel file", {}, "Save the text of the Code page");
    saveKernelAs = add(file, "save-kernel-as", "Save kernel file &as…", {},
                       "Save the text of the Code page under another name");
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
    exportSlides = add(exports, "export-steps", "S&teps of the block, as slides…", {},
                       "Export a slide for each step of the block");
    exportCsv = add(exports, "export-csv", "Points as CS&V…", {}, "Export the table");
    screenshot = add(exports, "screenshot", "Whole &window as PNG…", {}, "Save a screenshot");
    exports->addSeparator();
    report = add(exports, "report", "Lab &report…", {"Ctrl+R"},
                 "Write a PDF with your answers, scores, figures and runs");
    copyCommand = add(file, "copy-command", "&Copy command", {"Ctrl+T"},
                      "Copy the command that repeats the selected run in a terminal");
    file->addSeparator();
    newLesson = add(file, "new-lesson", "&New lesson…", {}, "Write a lesson of your own");
    editLesson = add(file, "edit-lesson", "E&dit lesson…", {},
                     "Add, change, reorder or delete the steps of the open lesson");
    saveStep = add(file, "save-step", "Save run as a lesson s&tep…", {},
                   "Make a lesson step from the run on the chart");
    saveLesson = add(file, "save-lesson", "Save &lesson…", {},
                     "Write the open lesson to a file, to edit or hand out");
    file->addSeparator();
    QObject::connect(add(file, "quit", "&Quit", {"Ctrl+Q"}, "Quit"), &QAction::triggered, &window,
                     &QMainWindow::close);

    QMenu* running = window.menuBar()->addMenu("&Run");
    run = add(running, "run", "&Run", keysOrOnMac("F5", "Ctrl+Return"), "Measure the curve now");
    stop = add(running, "stop", "&Stop", {"Esc"}, "Stop, and keep the finished points");
    live = add(running, "live", "&Live", {"Ctrl+L"}, "Measure again whenever you change a value");
    tune = add(running, "tune", "&Find the peak", keysOrOnMac("F6", "Ctrl+Shift+Return"),
               "Search for the fastest launch configuration, and move the sliders to it");
    pin = add(running, "pin", "&Pin", {"Ctrl+P"},
              "Keep this run on the chart, to compare with later ones");
    compare = add(running, "compare", "&Compare…", {"Ctrl+D"}, "Compare two runs, point by point");
    check = add(running, "check", "C&heck my solution", keysOrOnMac("F4", "Ctrl+K"),
                "Test your solution to the exercise, and score its goals");
    watch = add(running, "watch", "Step &through the kernel", {"Ctrl+B"},
                "Watch one block run, line by line, with its variables and arrays");
    running->addSeparator();
    addRemote = add(running, "add-remote", "&Add remote machine…", {},
                    "Use the devices of a machine that ssh or srun reaches");
    disconnect = add(running, "disconnect", "&Disconnect remote machines", {},
                     "End every connection, and cancel any job that waits in a queue");
    run->setIcon(iconOf(Symbol::Play));
    stop->setIcon(iconOf(Symbol::Stop));
    pin->setIcon(iconOf(Symbol::Pin));

    QMenu* view = window.menuBar()->addMenu("&View");
    pages = addPages(window, view);
    view->addSeparator();
    controls = add(view, "controls", "Device &and controls", keysOrOnMac("F7", "Ctrl+Alt+1"),
                   "Show or fold the left panel");
    details = add(view, "details-panel", "&Why, Guide and Runs", keysOrOnMac("F8", "Ctrl+Alt+2"),
                  "Show or fold the right panel");
    table = add(view, "table", "&Table of points", keysOrOnMac("F9", "Ctrl+Alt+3"),
                "Show the numbers of each point");
    table->setIconText("Table");
    notes = add(view, "notes", "&Method and notes", {"Ctrl+I"},
                "Show how it was measured, and every note in full");
    view->addSeparator();
    present = add(view, "present", "&Present", keysOrOnMac("F11", "Ctrl+Meta+F"),
                  "Show the chart full screen, with large text");
    present->setCheckable(true);
    present->setIcon(iconOf(Symbol::Screen));
    leave = new QAction("Stop presenting", &window);
    leave->setShortcut({"Esc"});
    // While presenting there is no menu to carry their keys.
    window.addActions({run, stop, pin, watch, present, leave});
    for (QAction* toggle : {live, controls, details, table, notes}) {
        toggle->setCheckable(true);
        toggle->setChecked(toggle != table && toggle != notes);
    }
    view->addSeparator();
    cudaTerms = add(view, "cuda-terms", "&Use CUDA terms", {},
                    "Say thread, block, warp and shared memory, instead of OpenCL's work-item, "
                    "work-group, SIMD group and local memory");
    cudaTerms->setCheckable(true);
    view->addSeparator();
    themes = new QActionGroup(&window);
    for (const auto& [name, text] : {std::pair("desktop", "Des&ktop's colours"),
                                     std::pair("light", "&Light"), std::pair("dark", "&Dark")}) {
        QAction* theme = themes->addAction(add(view, name, text, {}, "Colours"));
        theme->setCheckable(true);
    }
    themes->actions().front()->setChecked(true);

    QMenu* help = window.menuBar()->addMenu("&Help");
    manual = add(help, "open-manual", "&Manual", keysOrOnMac("F1", "Ctrl+?"), "Open the manual");
    glossary = add(help, "open-glossary", "&Glossary", {}, "Look up a word, or its name in CUDA");
    help->addSeparator();
    about = add(help, "about", "&About Stridescope", {}, "Show the version and the licence");
    toolBar = buildToolBar(window, *this, exports);
}

} // namespace stridescope
