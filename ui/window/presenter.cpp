#include "ui/window/presenter.h"

#include "ui/block/block_view.h"
#include "ui/forms/slider_strip.h"
#include "ui/lessons/lesson_card.h"
#include "ui/lessons/reading_view.h"
#include "ui/results/results_pane.h"
#include "ui/state/strings.h"
#include "ui/status/banner.h"
#include "ui/why/why_panel.h"
#include "ui/widgets/controls.h"
#include "ui/window/spotlight.h"
#include "ui/window/workspace_view.h"

#include <QAction>
#include <QBoxLayout>
#include <QLabel>
#include <QMenu>
#include <QShortcut>
#include <QToolButton>

namespace stridescope {

namespace {

constexpr int mostSliders = 5;

void addChoice(QMenu& menu, const QString& text, bool isChosen,
               const std::function<void()>& choose) {
    QAction* action = menu.addAction(withoutMnemonic(text), &menu, choose);
    action->setCheckable(true);
    action->setChecked(isChosen);
}

} // namespace

Presenter::Presenter(AppState& state, WorkspaceView& view)
    : m_state(state), m_lesson(state.lesson), m_machines(state.machines), m_view(view),
      m_card(new LessonCard(state.lesson, true)), m_reading(makeReadingView(state.lesson)),
      m_hint(plainLabel("keys")) {
    setObjectName("presenter");
    setFocusPolicy(Qt::StrongFocus);
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);

    m_hint->setAlignment(Qt::AlignCenter);
    m_sliders = {new SliderStrip(state.own.request, state.own.runs, mostSliders, 1),
                 new SliderStrip(state.ofLesson.request, state.ofLesson.runs, mostSliders, 1)};

    m_reading->setFocusPolicy(Qt::NoFocus);
    m_blocks = {new BlockView(state.own.block, BlockView::Use::Projector),
                new BlockView(state.ofLesson.block, BlockView::Use::Projector)};
    QBoxLayout* middle = inRow({{m_blocks[0], 100},
                                {m_blocks[1], 100},
                                {m_reading, 63},
                                {&view.resultsPlace(), 63},
                                {&view.whyPlace(), 37}});
    setLayout(inColumn({&view.banner(), m_card, {middle, 1}, m_sliders[0], m_sliders[1], m_hint}));
    layout()->setContentsMargins(12, 8, 12, 4);

    connect(&state.own.block, &BlockModel::toggled, this, &Presenter::showLesson);
    connect(&m_lesson, &LessonModel::changed, this, &Presenter::showLesson);
    connect(&view, &WorkspaceView::pictureChanged, this, [this] {
        // Enlarging a traced picture announces it again.
        if (m_view.why().picture().has_value() != m_hasPicture) {
            arrange();
        }
    });
    addKeys();
    showLesson();
}

void Presenter::takeFocus() {
    (m_state.active().block.isOpen() ? m_blocks.at(m_lesson.isOpen() ? 1 : 0) : this)->setFocus();
}

void Presenter::addKeys() {
    const auto on = [this](std::initializer_list<int> keys, const std::function<void()>& act) {
        for (const int key : keys) {
            connect(new QShortcut(QKeySequence(key), this), &QShortcut::activated, this, act);
        }
    };
    // The card is hidden while the chart or the picture is alone.
    addAnswerKeys(*this, m_lesson);
    const auto stepOwn = [this](int direction) {
        if (BlockModel& block = m_state.own.block; !block.block()) {
            m_state.own.selection.step(direction);
        } else if (direction > 0) {
            block.forward();
        } else {
            block.back();
        }
    };
    // A lecturer's remote control sends Page Down and Page Up.
    on({Qt::Key_Right, Qt::Key_PageDown, Qt::Key_Space},
       [=, this] { m_lesson.isOpen() ? m_lesson.forward() : stepOwn(1); });
    on({Qt::Key_Left, Qt::Key_PageUp},
       [=, this] { m_lesson.isOpen() ? m_lesson.back() : stepOwn(-1); });
    on({Qt::Key_Period}, [this] { m_state.active().selection.step(1); });
    on({Qt::Key_Comma}, [this] { m_state.active().selection.step(-1); });
    on({Qt::Key_Down}, [this] { m_view.why().step(1); });
    on({Qt::Key_Up}, [this] { m_view.why().step(-1); });
    on({Qt::Key_P}, [this] { m_view.why().togglePlaying(); });
    on({Qt::Key_R}, [this] {
        if (m_lesson.isOpen() && !m_lesson.progress().waiting) {
            m_lesson.showRecording();
        }
    });
    on({Qt::Key_C}, [this] { focusOn(Focus::Chart); });
    on({Qt::Key_A}, [this] { focusOn(Focus::Picture); });
    on({Qt::Key_S}, [light = new Spotlight(this)] { light->setVisible(light->isHidden()); });
    on({Qt::Key_L}, [this] { chooseLesson(); });
    on({Qt::Key_D}, [this] { chooseDevice(); });
    on({Qt::Key_E}, [this] { chooseExperiment(); });
    on({Qt::Key_X}, [this] { chooseAxis(); });
}

void Presenter::chooseLesson() {
    auto* menu = new QMenu(this);
    for (const LessonModel::Listed& listed : m_lesson.listed()) {
        menu->addAction(withoutMnemonic(qt(withPlaceholders(listed.lesson.title))), this,
                        [this, &listed] { m_lesson.open(listed.lesson); });
    }
    menu->addSeparator();
    menu->addAction("Start this lesson again", this, [this] { m_lesson.restart(); })
        ->setEnabled(m_lesson.isOpen());
    menu->addAction("No lesson", this, [this] { m_lesson.close(); })->setEnabled(m_lesson.isOpen());
    popUp(menu);
}

void Presenter::chooseDevice() {
    auto* menu = new QMenu(this);
    for (int row = 0; row < m_machines.rowCount(); ++row) {
        addChoice(*menu, m_machines.index(row).data().toString(), row == m_machines.currentRow(),
                  [this, row] { m_machines.setCurrentRow(row); });
    }
    popUp(menu);
}

void Presenter::chooseExperiment() {
    auto* menu = new QMenu(this);
    RequestModel& request = m_state.own.request;
    for (const Experiment* each : request.experiments()) {
        addChoice(*menu, qt(each->title), !m_lesson.isOpen() && each == &request.experiment(),
                  [this, &request, each] {
                      m_lesson.pause();
                      request.setExperiment(*each);
                  });
    }
    popUp(menu);
}

void Presenter::chooseAxis() {
    RequestModel& request = m_state.active().request;
    if (request.devices().empty() || !hasSliders()) {
        return;
    }
    auto* menu = new QMenu(this);
    for (const Parameter& each : request.experiment().parameters) {
        addChoice(*menu, qt(each.label), each.key == request.choices().x,
                  [&request, key = each.key] {
                      request.setAxes(key, std::string(request.choices().series));
                  });
    }
    popUp(menu);
}

bool Presenter::hasSliders() const {
    return !m_state.active().block.isOpen() &&
           (!m_lesson.isOpen() || (m_lesson.step().measures() && !m_lesson.step().holdsCode()));
}

void Presenter::popUp(QMenu* menu) {
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->setFont(font());
    const QSize size = menu->sizeHint();
    menu->popup(mapToGlobal(rect().center() - QPoint(size.width(), size.height()) / 2));
    menu->setActiveAction(menu->actions().value(0));
}

void Presenter::focusOn(Focus focus) {
    m_focus = m_focus == focus ? Focus::Both : focus;
    arrange();
}

void Presenter::showLesson() {
    m_hint->setText(
        QString(m_lesson.isOpen() ? "1–9: predict    →: run, then next    ←: back    "
                                    "R: recording    comma, full stop: points"
                                  : "← →: points") +
        "    ↑ ↓: accesses    P: play\nC: chart alone    A: addresses alone    "
        "S: spotlight    L: lesson    D: device    E: experiment    X: x axis    Esc: leave");
    if (m_state.active().block.isOpen()) {
        showOrHide(m_hint, m_lesson.isOpen()
                               ? "Page Down, Page Up: the lesson's next or previous step"
                               : "");
    } else {
        m_hint->setText(m_hint->text() + (!m_lesson.isOpen() && m_state.own.traces.canWatch()
                                              ? "    Ctrl+B: step through the kernel"
                                              : ""));
        m_hint->show();
    }
    arrange();
    takeFocus();
}

void Presenter::resizeEvent(QResizeEvent* /*event*/) {
    arrange();
}

void Presenter::arrange() {
    m_hasPicture = m_view.why().picture().has_value();
    const Focus focus = m_focus == Focus::Picture && !m_hasPicture ? Focus::Both : m_focus;
    const LessonStep* step = m_lesson.isOpen() ? &m_lesson.step() : nullptr;
    const bool watches = m_state.active().block.isOpen();
    const bool reads =
        step && (!step->measures() || (step->hasReading() && !m_lesson.progress().waiting &&
                                       !m_lesson.progress().outcome));
    const std::array<std::pair<QWidget*, bool>, 8> parts{{
        {m_blocks[0], watches && !step},
        {m_blocks[1], watches && step},
        {m_reading, !watches && reads && focus != Focus::Picture},
        {&m_view.resultsPlace(), !watches && !reads && focus != Focus::Picture},
        {&m_view.whyPlace(), focus != Focus::Chart && m_hasPicture && hasSliders()},
        {m_card, focus == Focus::Both && step},
        {m_sliders[0], focus == Focus::Both && hasSliders() && !step},
        {m_sliders[1], focus == Focus::Both && hasSliders() && step},
    }};
    // The old parts go first, because beside the new they would widen the window past the screen.
    for (const bool shown : {false, true}) {
        for (const auto& [part, isWanted] : parts) {
            if (isWanted == shown) {
                part->setVisible(shown);
            }
        }
    }

    // Everything is laid out for 960 by 540, and enlarged to fit.
    const double scale = std::max(1.0, std::min(width() / 960.0, height() / 540.0));
    QFont large = font();
    large.setPixelSize(qRound(14 * scale));
    setFont(large);
    // After the vote the card also holds the result, and the chart must keep its room.
    large.setPixelSize(qRound((step && m_lesson.progress().outcome ? 12 : 14) * scale));
    m_card->setFont(large);
    large.setPixelSize(qRound(10.5 * scale));
    m_hint->setFont(large);
    m_view.results().present(focus == Focus::Chart ? 1.25 * scale : scale);
    m_view.why().present(scale);
}

} // namespace stridescope
