#include "ui/window/main_window.h"

#include "core/execute/child_executor.h"
#include "core/model/tuning.h"
#include "ui/block/block_view.h"
#include "ui/block/slides_dialog.h"
#include "ui/help/help_window.h"
#include "ui/lessons/exercise_pane.h"
#include "ui/machines/remote_dialog.h"
#include "ui/program/program_view.h"
#include "ui/results/results_pane.h"
#include "ui/runs/compare_dialog.h"
#include "ui/runs/runs_panel.h"
#include "ui/state/terms_choice.h"
#include "ui/status/banner.h"
#include "ui/status/status_line.h"
#include "ui/why/why_panel.h"
#include "ui/widgets/controls.h"
#include "ui/window/kernel_commands.h"
#include "ui/window/presenter.h"
#include "ui/window/theme.h"
#include "ui/window/workspace_view.h"

#include <QActionGroup>
#include <QApplication>
#include <QCloseEvent>
#include <QDialog>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QPushButton>
#include <QScreen>
#include <QStackedWidget>
#include <QToolBar>
#include <QToolButton>

namespace stridescope {
namespace {

Theme chosenTheme(const Actions& actions) {
    return static_cast<Theme>(actions.themes->actions().indexOf(actions.themes->checkedAction()));
}

} // namespace

MainWindow::MainWindow(const Options& options)
    : m_state(options.catalogue, options.preferencesPath,
              [catalogue = options.catalogue](const Route& route) {
                  return route.isRemote() ? makeRemoteExecutor(catalogue, route)
                                          : makeIsolatedExecutor(catalogue);
              }),
      m_actions(*this), m_dialogs(*this, m_state.preferences, m_state.tasks, m_state.messages),
      m_exports(m_actions, m_dialogs, m_state),
      m_figures(m_actions, *this, m_dialogs, m_state, options.catalogue),
      m_course(m_actions, *this, m_dialogs, m_state, options.catalogue),
      m_view(new WorkspaceView(m_state, m_actions)) {
    setWindowTitle("Stridescope");
    setWindowIcon(QIcon(":/stridescope.svg"));
    setAcceptDrops(true);
    layOut();
    connectActions();
    connectModels();
    restore();

    if (options.runAtOnce) {
        m_state.opener.offerJournals();
        m_state.unsaved.offer();
    }
    if (options.runAtOnce && options.files.empty()) {
        m_state.runAtStart();
    }
    m_state.opener.open(options.files);
    refresh();
}

MainWindow::~MainWindow() {
    // The panels refer to the models, which as members would go before them.
    qDeleteAll(findChildren<QDialog*>(Qt::FindDirectChildrenOnly));
    delete takeCentralWidget();
    delete statusBar();
}

void MainWindow::layOut() {
    m_screens = new QStackedWidget;
    m_screens->addWidget(m_view);
    setCentralWidget(m_screens);
    m_status =
        new StatusLine(m_state.controller, m_state.own.runs, m_state.messages, m_state.tasks);
    setStatusBar(m_status);
    for (QAction* action : {m_actions.cudaTerms, m_actions.notes, m_actions.table}) {
        auto* button = new QToolButton;
        button->setDefaultAction(action);
        statusBar()->addPermanentWidget(button);
    }
    resize(1280, 720);
}

void MainWindow::connectActions() {
    const auto on = [this](const QAction* action, const std::function<void()>& act) {
        connect(action, &QAction::triggered, this, act);
    };
    on(m_actions.run, [this] {
        m_state.own.block.close();
        showsProgram() ? m_state.program.run() : m_state.active().explore.run();
    });
    on(m_actions.tune, [this] { m_state.active().explore.tune(); });
    on(m_actions.stop, [this] {
        m_state.controller.stop();
        m_state.program.stop();
    });
    on(m_actions.watch, [this] {
        if (showsProgram()) {
            m_program->watchLaunch();
        } else {
            m_state.own.traces.watch();
        }
    });
    on(m_actions.exportSlides, [this] { exportSlides(); });
    on(m_actions.pin, [this] { m_state.pin(); });
    on(m_actions.compare, [this] {
        m_state.history.reload([this] {
            auto* dialog = new CompareDialog(runChoices(m_state.active().runs, m_state.history),
                                             m_state.tasks, this);
            dialog->setAttribute(Qt::WA_DeleteOnClose);
            dialog->show();
        });
    });
    on(m_actions.addRemote, [this] { askForRemoteMachine(m_state.machines, this); });
    on(m_actions.disconnect, [this] { m_state.machines.disconnectAll(); });
    on(m_actions.open, [this] {
        m_dialogs.askToOpen([this](const QStringList& paths) { m_state.opener.open(paths); });
    });
    on(m_actions.leave, [this] { m_actions.present->setChecked(false); });
    on(m_actions.manual, [this] { showHelp("window.md"); });
    on(m_actions.glossary, [this] { showHelp("glossary.md"); });
    on(m_actions.about, [this] { showAbout(this); });
    connect(m_actions.pages, &QActionGroup::triggered, this, [this](QAction* page) {
        goTo(static_cast<WindowPage>(m_actions.pages->actions().indexOf(page)));
    });
    connect(m_actions.live, &QAction::toggled, &m_state.own.request, &RequestModel::setLive);
    connect(m_actions.present, &QAction::toggled, this, &MainWindow::present);
    connect(m_actions.cudaTerms, &QAction::toggled, this,
            [](bool cuda) { TermsChoice::instance().set(cuda ? Terms::Cuda : Terms::OpenCl); });
    whenTermsChange(this, &MainWindow::refresh);
    connect(m_actions.themes, &QActionGroup::triggered, this,
            [this] { applyTheme(chosenTheme(m_actions)); });

    m_exports.connectPictures(m_actions, *this, *m_view);
    connectKernelCommands(m_actions, *m_view, m_dialogs, m_state);
    m_course.connectHandingIn(m_view->exercise());
}

void MainWindow::goTo(WindowPage page) {
    m_state.own.block.close();
    // The Code page shows the kernel of whichever of the other two was open last.
    if (page == WindowPage::Explore) {
        m_state.lesson.pause();
    } else if (page == WindowPage::Lessons) {
        m_state.lesson.resume();
    }
    m_view->showPage(page);
    m_state.hints.clear();
    // Queued, because a page may make its controls only when it is first shown.
    QMetaObject::invokeMethod(
        this, [this] { m_view->focusPage(); }, Qt::QueuedConnection);
}

bool MainWindow::showsProgram() const {
    return m_state.program.isInFront() && m_view->page() == WindowPage::Code &&
           !m_state.lesson.isOpen() && !m_presenter;
}

void MainWindow::followProgram() {
    if (const bool had = std::exchange(m_hadProgram, m_state.program.isInFront());
        !had && m_hadProgram) {
        m_view->showPage(WindowPage::Code);
    }
    refresh();
}

bool MainWindow::showsBlock() const {
    return m_state.own.block.isOpen() && !m_state.lesson.isOpen();
}

void MainWindow::followBlock() {
    if (showsBlock() && !m_block) {
        m_block = new BlockView(m_state.own.block, BlockView::Use::Own);
        static_cast<QBoxLayout*>(m_block->layout())->insertWidget(0, new Banner(m_state.messages));
        m_screens->addWidget(m_block);
        connect(m_block, &BlockView::slidesWanted, m_actions.exportSlides, &QAction::trigger);
    }
    refresh();
    if (showsBlock() && !m_presenter) {
        m_block->setFocus();
    }
}

void MainWindow::exportSlides() {
    BlockView* view = showsBlock() ? m_block : m_view->lessonsBlock();
    askForSlides(m_state.active().block, this, [this, view](std::int64_t first, int count) {
        m_dialogs.askToSave(
            "Export the slides", "steps", "pdf png svg",
            [pages = view->slides(first, count)](const QString& path, const Task& task) {
                exportPages(pages, path, task);
            },
            nullptr,
            [this](const QString& path) {
                m_state.messages.show("The slides are saved as " + path + ".");
            });
    });
}

void MainWindow::chooseScreen() {
    // Most windows never need it.
    if (showsProgram() && !m_program) {
        m_program = new ProgramView(
            m_state.program,
            widgetOf(withoutMargins(inColumn(
                {new Banner(m_state.messages), new Banner(m_state.unsaved, Banner::Tone::Hint)}))));
        m_program->chooseGpu(
            m_state.machines.isSimulated() ? m_state.machines.currentDevice()->simulatedAs : "");
        auto* exercise = new ExercisePane(m_state.exercises, m_state.course);
        m_course.connectHandingIn(*exercise);
        m_program->addExercise(exercise);
        connect(&m_state.exercises, &ExerciseModel::changed, m_program,
                [this] { m_program->showExercise(m_state.exercises.programFile() != nullptr); });
        m_program->showExercise(m_state.exercises.programFile() != nullptr);
        m_screens->addWidget(m_program);
        connect(m_program, &ProgramView::folderWanted, m_actions.openFolder, &QAction::trigger);
    }
    if (!m_presenter) {
        m_screens->setCurrentWidget(m_block && showsBlock() ? m_block
                                    : showsProgram()        ? static_cast<QWidget*>(m_program)
                                                            : m_view);
    }
    // It is about the chart's runs, which a student would take for a verdict on the program.
    statusBar()->setHidden(showsProgram() || showsBlock() || m_actions.present->isChecked());
}

void MainWindow::connectModels() {
    connect(&m_state.program, &ProgramModel::changed, this, &MainWindow::followProgram);
    connect(&m_state.opener, &FileOpener::programChosen, this,
            [this] { m_state.program.isInFront() ? m_view->showPage(WindowPage::Code) : void(); });
    connect(m_actions.pages->actions().at(static_cast<int>(WindowPage::Code)), &QAction::toggled,
            this, &MainWindow::refresh);
    for (const Workspace* work : {&m_state.own, &m_state.ofLesson}) {
        connect(&work->request, &RequestModel::experimentChanged, this, &MainWindow::refresh);
        connect(&work->runs, &RunListModel::changed, this, &MainWindow::refresh);
        connect(&work->traces, &TraceModel::changed, this, &MainWindow::refresh);
        connect(&work->block, &BlockModel::loaded, this, &MainWindow::refresh);
    }
    connect(&m_state.own.block, &BlockModel::toggled, this, &MainWindow::followBlock);
    connect(&m_state.own.request, &RequestModel::liveChanged, this, &MainWindow::refresh);
    connect(&m_state.machines, &MachineModel::changed, this, &MainWindow::refresh);
    connect(&m_state.controller, &RunController::changed, this, &MainWindow::refresh);
    connect(m_view, &WorkspaceView::pictureChanged, this, &MainWindow::refresh);
    connect(&m_state.tasks, &TaskModel::changed, this, &MainWindow::noticeIdle);
    connect(&m_state.exercises, &ExerciseModel::changed, this, [this] {
        m_actions.check->setEnabled(m_state.exercises.current() != nullptr);
        noticeIdle();
    });
    m_actions.check->setEnabled(false);
    connect(m_actions.check, &QAction::triggered, this, [this] {
        m_state.lesson.pause();
        m_view->showPage(WindowPage::Code);
        m_view->showExercise();
    });
    // The user must see that a file was not written.
    connect(&m_state.tasks, &TaskModel::failed, this, [this] { m_closing = false; });
    connect(&m_state.lesson, &LessonModel::moved, this, [this] {
        m_status->follow(m_state.active().runs);
        if (m_state.lesson.isOpen()) {
            m_view->showPage(WindowPage::Lessons);
            // The explanations refer to the picture.
            m_view->showWhy();
        }
        m_view->followLesson();
        refresh();
    });
    connect(&m_state.lesson, &LessonModel::explored, this, [this] {
        goTo(WindowPage::Explore);
        m_state.active().explore.runIfLive();
    });

    connect(&m_state.machines, &MachineModel::retryWanted, m_actions.addRemote, &QAction::trigger);
    connect(&m_state.machines, &MachineModel::chosenByUser, this, [this] {
        if (m_view->page() == WindowPage::Code || !m_state.lesson.isOpen()) {
            m_state.active().explore.runIfLive();
        } else if (m_state.lesson.progress().outcome && m_state.active().request.isLive()) {
            // Not before the student has answered, because the curve would give the answer away.
            m_state.lesson.run(std::nullopt);
        }
    });
    connect(&m_state.controller, &RunController::eventsApplied, this, [this] {
        // Paint now, while the worker waits, and not later beside its timed launches.
        QApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
        QApplication::sendPostedEvents(this, QEvent::UpdateRequest);
    });
    connect(&m_state.controller, &RunController::runsSaved, m_view, [this] {
        if (!m_state.controller.busy()) {
            m_view->runs().reloadHistory();
        }
    });
}

void MainWindow::restore() {
    const Preferences& preferences = m_state.preferences;
    const QRect room = screen()->availableGeometry();
    if (!restoreGeometry(preferences.get(preference::geometry)) && preferences.hasFile() &&
        room.height() < height() + 60) {
        // The title bar would push the status line off a small screen.
        setWindowState(Qt::WindowMaximized);
    }
    m_actions.table->setChecked(preferences.get(preference::showsTable));
    m_actions.notes->setChecked(preferences.get(preference::showsNotes));
    if (preferences.get(preference::cudaTerms)) {
        TermsChoice::instance().set(Terms::Cuda);
    }
    if (preferences.theme() != Theme::Desktop) {
        m_actions.themes->actions().at(static_cast<int>(preferences.theme()))->trigger();
    }
}

void MainWindow::remember() {
    m_state.remember();
    m_state.preferences.set(preference::geometry, saveGeometry());
    m_state.preferences.set(preference::showsTable, m_actions.table->isChecked());
    m_state.preferences.set(preference::showsNotes, m_actions.notes->isChecked());
    m_state.preferences.set(preference::cudaTerms, chosenTerms() == Terms::Cuda);
    m_state.preferences.setTheme(chosenTheme(m_actions));
}

void MainWindow::closeEvent(QCloseEvent* event) {
    if (!m_course.closeEditor()) {
        event->ignore();
        return;
    }
    if (const QString problem = m_state.keepWork(); !problem.isEmpty() && !m_mayLoseWork) {
        event->ignore();
        auto* question = new QMessageBox(QMessageBox::Warning, windowTitle(), problem,
                                         QMessageBox::Cancel, this);
        question->setAttribute(Qt::WA_DeleteOnClose);
        question->setTextFormat(Qt::PlainText);
        connect(
            question->addButton("Quit and lose it", QMessageBox::DestructiveRole),
            &QPushButton::clicked, this,
            [this] {
                m_mayLoseWork = true;
                close();
            },
            Qt::QueuedConnection);
        question->open();
        return;
    }
    m_state.controller.stop();
    m_state.program.stop();
    m_actions.present->setChecked(false);
    remember();
    // A file that is being written is finished first, unless the user cancels it.
    m_closing = !m_state.tasks.title().isEmpty();
    event->setAccepted(!m_closing);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (std::ranges::any_of(event->mimeData()->urls(), &QUrl::isLocalFile)) {
        event->acceptProposedAction();
    }
}

void MainWindow::dropEvent(QDropEvent* event) {
    QStringList paths;
    for (const QUrl& url : event->mimeData()->urls()) {
        if (url.isLocalFile()) {
            paths << url.toLocalFile();
        }
    }
    m_state.opener.open(paths);
    event->acceptProposedAction();
}

void MainWindow::showHelp(const QString& page) {
    auto* help = dynamic_cast<HelpWindow*>(findChild<QDialog*>("help"));
    help = help ? help : new HelpWindow(this);
    help->showPage(page);
    help->show();
    help->raise();
    help->activateWindow();
}

void MainWindow::present(bool presenting) {
    // Code with no curve has only its steps to show.
    if (presenting && m_view->page() == WindowPage::Code &&
        (showsProgram() || !m_state.own.runs.selectedRecord())) {
        m_actions.watch->trigger();
    }
    for (QWidget* bar :
         std::initializer_list<QWidget*>{menuBar(), m_actions.toolBar, statusBar()}) {
        bar->setVisible(!presenting);
    }
    setWindowState(windowState().setFlag(Qt::WindowFullScreen, presenting));
    // The hidden pages must not make the window wider than a small projector.
    const QSizePolicy::Policy policy = presenting ? QSizePolicy::Ignored : QSizePolicy::Expanding;
    for (int screen = 0; screen < m_screens->count(); ++screen) {
        m_screens->widget(screen)->setSizePolicy(policy, policy);
    }
    if (presenting) {
        m_view->lendPanels();
        m_presenter = new Presenter(m_state, *m_view);
        m_screens->setCurrentIndex(m_screens->addWidget(m_presenter));
        m_presenter->takeFocus();
    } else {
        m_view->takePanelsBack();
        delete std::exchange(m_presenter, nullptr);
    }
    refresh();
}

void MainWindow::refresh() {
    chooseScreen();
    const SharedRecord selected = m_state.active().runs.selectedRecord();
    const bool hasDevice = m_state.machines.currentDevice() != nullptr;
    m_actions.run->setEnabled(hasDevice || showsProgram());
    m_actions.tune->setEnabled(hasDevice && !showsProgram() &&
                               hasLaunchParameters(m_state.active().request.experiment()));
    m_actions.live->setChecked(m_state.own.request.isLive());
    m_actions.cudaTerms->setChecked(chosenTerms() == Terms::Cuda);
    m_actions.stop->setEnabled(m_state.controller.busy() || m_state.program.busy());
    // They share a key.
    m_actions.leave->setEnabled(m_presenter && !m_actions.stop->isEnabled());
    m_actions.disconnect->setEnabled(m_state.machines.hasRemote());
    m_actions.pin->setEnabled(m_state.active().runs.canPin());
    m_actions.copyCommand->setEnabled(selected != nullptr);
    m_actions.exportPicture->setEnabled(m_view->why().picture().has_value());
    m_actions.exportAccesses->setEnabled(m_view->why().picture().has_value());
    m_actions.exportSlides->setEnabled(m_state.active().block.block() != nullptr);
    const bool canWatch = showsProgram()
                              ? m_state.program.canWatch()
                              : !m_state.lesson.isOpen() && m_state.own.traces.canWatch();
    m_actions.watch->setEnabled(canWatch && !showsBlock());
    m_actions.editLesson->setEnabled(m_state.lesson.latest().has_value());
    m_actions.saveLesson->setEnabled(m_state.lesson.isOpen());
    m_actions.saveStep->setEnabled(selected && selected->end.complete &&
                                   selected->points.size() > 1);
    for (QAction* action :
         {m_actions.save, m_actions.editFigure, m_actions.exportPng, m_actions.exportSvg,
          m_actions.exportPdf, m_actions.exportCsv, m_actions.copyPlot}) {
        action->setEnabled(selected && !selected->points.empty());
    }
    m_view->why().withholdCause(m_state.lesson.isOpen() && !selected);
    m_view->why().allowPlaying(!m_state.controller.isMeasuring());
    m_view->results().setPlaceholder(!m_state.machines.hasLooked() ? "Looking for OpenCL devices…"
                                     : m_state.lesson.isOpen()
                                         ? "Make your prediction first. The plot appears here."
                                         : "Press Run, or move a slider.");
    noticeIdle();
}

void MainWindow::noticeIdle() {
    // Queued, because what has just ended may be about to start something else.
    QMetaObject::invokeMethod(
        this,
        [this] {
            if (m_closing && m_state.tasks.title().isEmpty()) {
                close();
            } else if (m_state.machines.hasLooked() && !m_state.busy()) {
                Q_EMIT idle();
            }
        },
        Qt::QueuedConnection);
}

} // namespace stridescope
