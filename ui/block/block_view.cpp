#include "ui/block/block_view.h"

#include "core/trace/step_text.h"
#include "ui/block/block_canvas.h"
#include "ui/block/block_controls.h"
#include "ui/state/strings.h"
#include "ui/widgets/controls.h"

#include <QAbstractSpinBox>
#include <QCheckBox>
#include <QKeyEvent>
#include <QLabel>
#include <QPushButton>

namespace stridescope {

BlockView::BlockView(BlockModel& model, Use use)
    : m_model(model), m_use(use),
      m_code(new BlockCanvas(model,
                             [this](Sketch& sketch, const QRectF& area) {
                                 if (m_model.block()) {
                                     m_picture.code.paint(sketch, area);
                                 }
                             })),
      m_state(new BlockCanvas(model,
                              [this](Sketch& sketch, QRectF area) {
                                  if (m_model.block()) {
                                      m_picture.paintState(sketch, area);
                                  } else {
                                      sketch.paragraph(area, m_model.notice(), 14);
                                  }
                              })),
      m_title(plainLabel("block-title")), m_keys(plainLabel("block-keys")),
      m_showsAll(
          checkBox("whole-arrays", "Zoom out",
                   "Shows all that the block uses, without the numbers if they do not fit (Z)")) {
    setObjectName(
        std::array{"block", "lesson-block", "presented-block"}.at(static_cast<std::size_t>(use)));
    named(m_code, "block-code", "The code, and the chosen thread");
    named(m_state, "block-state", "The warps and the arrays");
    m_state->setFocusPolicy(Qt::StrongFocus);
    setFocusProxy(m_state);
    QFont bold = font();
    bold.setBold(true);
    m_title->setFont(bold);
    m_title->setWordWrap(false);
    m_title->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_keys->setForegroundRole(QPalette::PlaceholderText);
    m_keys->setAlignment(Qt::AlignCenter);
    QPushButton* close =
        pushButton("close-block", "Back to the code", this, [&model] { model.close(); });
    QWidget* top = widgetOf(withoutMargins(inRow({close, {m_title, 1}, makeBlockChooser(model)})));
    QPushButton* slides =
        pushButton("export-slides", "Slides…", this, [this] { Q_EMIT slidesWanted(); });
    QBoxLayout* steps = inRow({{makeStepBar(model), 1}, m_showsAll, slides});
    QWidget* touches = makeTouchList(model);
    QBoxLayout* right = inColumn({{m_state, 1}});
    if (use != Use::Projector) {
        right->addWidget(makeFaultList(model));
    }
    setLayout(inColumn(
        {top, steps, {inRow({{inColumn({{m_code, 1}, touches}), 43}, {right, 57}}), 1}, m_keys}));
    layout()->setContentsMargins(4, 4, 4, 2);
    layout()->setSpacing(4);
    close->setVisible(use == Use::Own);
    for (QWidget* part : std::initializer_list<QWidget*>{top, slides, touches}) {
        part->setVisible(use != Use::Projector);
    }
    for (QWidget* child : findChildren<QWidget*>()) {
        child->installEventFilter(this);
    }
    connect(m_showsAll, &QCheckBox::toggled, this, [this](bool on) {
        m_picture.arrays.showsAll = on;
        m_picture.arrays.forget();
        m_state->update();
    });
    connect(&model, &BlockModel::loaded, this, [this] {
        m_picture.arrays.forget();
        m_picture.code = {};
    });
    connect(&model, &BlockModel::changed, this, &BlockView::refresh);
    refresh();
}

void BlockView::refresh() {
    const SteppedBlock* block = m_model.block();
    const std::string values = m_model.isOpen() ? m_model.subject().values : "";
    m_title->setText(block ? qt("Kernel " + ptx::sourceName(block->launch().kernel) +
                                (values.empty() ? "" : ", with " + values))
                           : "");
    m_keys->setText(
        qt("← →: step    Space: play    ↑ ↓: ⟦work-item⟧    N: next problem    ") +
        qt(m_use == Use::Projector
               ? "O: other order    Z: zoom    Home, End    Esc: leave"
               : "L W B T: step by    A, Shift+arrows: choose a cell    Enter: go to its writer"));
    m_state->setAccessibleDescription(
        qt(block ? momentText(*block, m_model.moment()) + " " +
                       (m_model.cursor() ? cellText(m_model, *m_model.cursor()) : "") +
                       m_model.notice()
                 : m_model.notice()));
}

void BlockView::chooseNextArray() {
    const std::vector<watch::ArrayShape>& arrays = m_model.block()->arrays();
    if (arrays.empty()) {
        return;
    }
    const watch::ArrayShape* own =
        m_model.cursor() ? watch::shapeOf(arrays, *m_model.cursor()) : nullptr;
    const watch::ArrayShape& next = own && own != &arrays.back() ? own[1] : arrays.front();
    m_model.setCursor(
        next.cellOf(next.numberAt(byteOfInterest(m_model, next).value_or(next.usedBytes.front()))));
}

void BlockView::moveCursor(QPoint by) {
    if (const std::optional<Cell> cursor = m_model.cursor();
        cursor && watch::shapeOf(m_model.block()->arrays(), *cursor)) {
        m_model.setCursor(m_picture.arrays.moved(*m_model.block(), *cursor, by));
    } else {
        chooseNextArray();
    }
}

void BlockView::showNextFault() {
    // Each access of a race is a stop of its own.
    std::vector<std::pair<const PlacedProblem*, std::size_t>> stops;
    std::size_t next = 0;
    for (const PlacedProblem& placed : m_model.block()->problems()) {
        for (const std::size_t deed : placed.deedsInOrder()) {
            stops.emplace_back(&placed, deed);
            if (&placed == m_model.problem() && deed == m_model.shownDeed()) {
                next = stops.size();
            }
        }
    }
    if (!stops.empty()) {
        const auto [placed, deed] = stops[next % stops.size()];
        m_model.showProblem(Diagnostic(placed->problem), deed);
    } else if (const Evidence* evidence = m_model.subject().evidence.get()) {
        m_model.showWrongElement(evidence->wrong.front());
    }
}

std::function<void()> BlockView::actionFor(const QKeyEvent& event, const QObject* focused) {
    const int key = event.key();
    if (key == Qt::Key_Escape && m_use == Use::Own) {
        return [this] { m_model.close(); };
    }
    const bool isPicture = focused == m_code || focused == m_state;
    const bool isArrow = key >= Qt::Key_Left && key <= Qt::Key_Down;
    if (!m_model.block() || qobject_cast<const QAbstractSpinBox*>(focused) ||
        event.modifiers().testAnyFlags(Qt::ControlModifier | Qt::AltModifier | Qt::MetaModifier)) {
        return {};
    }
    if (isArrow && event.modifiers().testFlag(Qt::ShiftModifier)) {
        constexpr std::array<QPoint, 4> directions{{{-1, 0}, {0, -1}, {1, 0}, {0, 1}}};
        return [this, by = directions.at(key - Qt::Key_Left)] { moveCursor(by); };
    }
    const auto pace = [this](Pace chosen) { return [this, chosen] { m_model.setPace(chosen); }; };
    const SteppedBlock& block = *m_model.block();
    const auto follow = [this] {
        if (const std::optional<Cell> cursor = m_model.cursor()) {
            m_model.followCell(*cursor);
        }
    };
    // Lists and buttons have their own use for some.
    const std::vector<std::tuple<Qt::Key, bool, std::function<void()>>> keys{
        {Qt::Key_Right, true, [this] { m_model.forward(); }},
        {Qt::Key_Left, true, [this] { m_model.back(); }},
        {Qt::Key_Home, isPicture, [this] { m_model.goTo(0); }},
        {Qt::Key_End, isPicture, [this] { m_model.goTo(INT64_MAX); }},
        {Qt::Key_Space, isPicture, [this] { m_model.setPlaying(!m_model.isPlaying()); }},
        {Qt::Key_Down, isPicture, [this] { m_model.setThread(m_model.thread() + 1); }},
        {Qt::Key_Up, isPicture, [this] { m_model.setThread(m_model.thread() - 1); }},
        {Qt::Key_Return, isPicture, follow},
        {Qt::Key_Enter, isPicture, follow},
        {Qt::Key_Backspace, true, [this] { m_model.retrace(); }},
        {Qt::Key_L, true, pace(Pace::Line)},
        {Qt::Key_W, true, pace(Pace::Warp)},
        {Qt::Key_B, true, pace(Pace::Barrier)},
        {Qt::Key_T, true, pace(Pace::Thread)},
        {Qt::Key_A, true, [this] { chooseNextArray(); }},
        {Qt::Key_N, true, [this] { showNextFault(); }},
        {Qt::Key_Z, true, [this] { m_showsAll->toggle(); }},
        {Qt::Key_O, true, [this, &block] {
             m_model.setOrder(block.order() == WarpOrder::SideBySide ? WarpOrder::OneAfterAnother
                                                                     : WarpOrder::SideBySide);
         }}};
    const auto found = std::ranges::find_if(
        keys, [&](const auto& each) { return std::get<0>(each) == key && std::get<1>(each); });
    return found == keys.end() ? nullptr : std::get<2>(*found);
}

bool BlockView::eventFilter(QObject* watched, QEvent* event) {
    const bool isPress = event->type() == QEvent::KeyPress;
    const std::function<void()> act =
        isPress || event->type() == QEvent::ShortcutOverride
            ? actionFor(*static_cast<QKeyEvent*>(event), focusWidget() ? focusWidget() : watched)
            : nullptr;
    if (!act) {
        return false;
    }
    event->accept();
    if (isPress) {
        act();
    }
    return true;
}

void BlockView::resizeEvent(QResizeEvent* /*event*/) {
    // The picture grows with a projector, and with the system's larger fonts.
    const double scale =
        m_use == Use::Projector
            ? std::max(1.0, std::min(1.0 * window()->width() / slideSize.width(),
                                     1.0 * window()->height() / slideSize.height()))
            : std::max(1.0, QFontInfo(font()).pixelSize() / 13.0);
    m_code->setScale(scale);
    m_state->setScale(scale);
    m_keys->setFont(ChartStyle::font(qRound(10.5 * scale)));
}

void BlockView::wheelEvent(QWheelEvent* event) {
    if (m_code->underMouse()) {
        m_picture.code.scroll(-event->angleDelta().y() / 40);
        m_code->update();
    }
}

} // namespace stridescope
