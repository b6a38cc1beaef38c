#include "ui/program/timeline_panel.h"

#include "core/explain/program_text.h"
#include "core/explain/trace_text.h"
#include "core/text/cost_text.h"
#include "ui/chart/chart_style.h"
#include "ui/state/strings.h"
#include "ui/why/picture_painter.h"
#include "ui/widgets/controls.h"

#include <QHeaderView>
#include <QLabel>
#include <QPainter>
#include <QPushButton>
#include <QScrollArea>
#include <QStyledItemDelegate>
#include <QTreeWidget>

namespace stridescope {
namespace {

std::string launchText(const ProgramLaunch& launch) {
    std::string text = launch.cause;
    for (const auto& [label, words] :
         launch.summary ? summaryRows(*launch.summary) : Keyed<std::string>()) {
        text.append("\n").append(label).append(": ").append(words);
    }
    return text;
}

enum StepColumn { StepTitle, StepTime };

/// Draws a step's share of the longest one's time below its text.
class TimeBar : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        QStyledItemDelegate::paint(painter, option, index);
        QRectF bar = option.rect.adjusted(0, option.rect.height() - 3, 0, 0);
        bar.setWidth(std::max(bar.width() * index.data(Qt::UserRole).toDouble(), 1.0));
        painter->fillRect(bar, QColor(0xE6, 0x9F, 0x00));
    }
};

QString whyText(const ProgramReport& report, const ProgramLaunch* launch,
                const TracedAccess* access) {
    if (!launch) {
        return "Choose a launch to see what its lines cost. The time of a copy depends on its "
               "size.";
    }
    if (!access) {
        return launch->definedAt.line > 0 ? "This launch has made no access to memory."
                                          : "This kernel belongs to a library, so it has no marks.";
    }
    return QString("<b>%1</b> %2<p>%3")
        .arg(html((access == mostWasteful(report).second
                       ? "Of all lines in your kernels, this one wastes most time.\n"
                       : "") +
                  accessTitle(*access, " ") + ": " + costText(*access) + "."),
             html(causeText(*access, {}, termsOf(report)) +
                  (launch->isSample ? " This comes from a sample of the launch." : "")),
             html(launchText(*launch)));
}

} // namespace

class TimelinePanel::Picture : public QWidget {
public:
    Picture() {
        named(this, "program-picture", "Picture of the addresses");
        setMinimumSize(270, 280);
    }

    void show(const TracedAccess* access) {
        m_picture = access ? pictureOf({}, {}, *access, {}) : AccessPicture();
        m_example = 0;
        setVisible(!m_picture.requests.empty());
        update();
    }

    void showNext() {
        m_example = (m_example + 1) % m_picture.requests.size();
        update();
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        paintPicture(painter, size(), m_picture, m_example, isDark(palette()), Detail::Panel);
    }

private:
    AccessPicture m_picture;
    std::size_t m_example = 0;
};

TimelinePanel::TimelinePanel(ProgramModel& program, ProgramNotes& notes)
    : QSplitter(Qt::Vertical), m_program(program), m_notes(notes),
      m_list(named(new QTreeWidget, "timeline", "Copies and launches")),
      m_why(plainLabel("program-why")),
      m_experiment(pushButton("make-experiment", "Make an experiment of this launch", this,
                              [this] { m_program.makeExperiment(*m_notes.launch()); })),
      m_watch(pushButton("watch-launch", "Step through it", this,
                         [this] { m_program.watch(m_notes.launch()->number); })),
      m_next(pushButton("next-example", "Next example", this, [this] { m_picture->showNext(); })),
      m_picture(new Picture) {
    m_experiment->setToolTip("Writes a new kernel file beside yours, with sliders, which you can "
                             "measure on a real device.");
    m_why->setTextFormat(Qt::RichText);
    m_list->setColumnCount(2);
    m_list->setRootIsDecorated(false);
    m_list->setUniformRowHeights(true);
    m_list->setItemDelegateForColumn(StepTime, new TimeBar(this));
    m_list->header()->setStretchLastSection(false);
    m_list->header()->setSectionResizeMode(StepTitle, QHeaderView::Stretch);
    m_list->header()->setSectionResizeMode(StepTime, QHeaderView::ResizeToContents);
    addWidget(m_list);
    addWidget(scrolling(widgetOf(inColumn(
        {m_why, inRow({m_experiment, m_watch, spring, m_next}), {m_picture, 1}, spring}))));
    setSizes({170, 400});
    const auto choose = [this](const QModelIndex& index) { chooseStep(index.row()); };
    connect(m_list->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this, choose](const QModelIndex& index) {
                m_list->signalsBlocked() ? void() : choose(index);
            });
    connect(m_list, &QTreeWidget::clicked, this, choose);
    connect(&program, &ProgramModel::reported, this, &TimelinePanel::listSteps);
    connect(&program, &ProgramModel::opened, this, &TimelinePanel::listSteps);
    connect(&notes, &LineNotes::refreshed, this, &TimelinePanel::explain);
    listSteps();
}

void TimelinePanel::listSteps() {
    const ProgramReport& report = m_program.report();
    std::map<std::int64_t, std::pair<ProgramStep, std::string>> steps;
    double longest = 0;
    const auto add = [&](const ProgramStep& step, const std::string& title) {
        steps.try_emplace(step.order, step, title);
        longest = std::max(longest, totalSecondsOf(step));
    };
    for (const ProgramCopy& copy : report.copies) {
        add(copy, copyTitle(copy));
    }
    for (const ProgramLaunch& launch : report.launches) {
        add(launch, "Launch " + launchTitle(launch));
    }
    const QSignalBlocker noChoice(m_list);
    m_list->setHeaderLabels(
        {"What the GPU did, in order",
         qt("Predicted time" + (report.device.empty() ? "" : " on the " + report.device))});
    m_list->clear();
    m_steps.clear();
    for (const auto& [order, each] : steps) {
        const auto& [step, title] = each;
        auto* item = new QTreeWidgetItem(m_list, {qt(title), qt(stepTimeText(step))});
        item->setToolTip(StepTitle, escaped(title + "\n" + step.at.file + ", line " +
                                            std::to_string(step.at.line)));
        item->setData(StepTime, Qt::UserRole, longest > 0 ? totalSecondsOf(step) / longest : 0);
        m_steps.push_back(step);
    }
    explain();
}

void TimelinePanel::chooseStep(int row) {
    if (row >= 0 && row < std::ssize(m_steps)) {
        m_notes.chooseLaunch(m_steps[row].order);
        Q_EMIT placeChosen(m_notes.access() ? m_notes.access()->at : m_steps[row].at);
    }
}

void TimelinePanel::explain() {
    const ProgramLaunch* launch = m_notes.launch();
    const TracedAccess* access = m_notes.access();
    if (launch) {
        const QSignalBlocker noChoice(m_list);
        m_list->setCurrentItem(m_list->topLevelItem(static_cast<int>(
            std::ranges::find(m_steps, launch->order, &ProgramStep::order) - m_steps.begin())));
    }
    m_why->setText(whyText(m_program.report(), launch, access));
    m_experiment->setVisible(launch && launch->definedAt.line > 0);
    m_watch->setHidden(m_experiment->isHidden());
    m_next->setVisible(access && access->examples.size() > 1);
    m_picture->show(access);
}

} // namespace stridescope
