#include "ui/runs/runs_panel.h"

#include "ui/widgets/controls.h"

#include <QBoxLayout>
#include <QGridLayout>
#include <QLabel>
#include <QListView>
#include <QPushButton>
#include <QStyledItemDelegate>

namespace stridescope {

namespace {

/// Greys out the runs that cannot share the selected run's plot.
class RunDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

protected:
    void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override {
        QStyledItemDelegate::initStyleOption(option, index);
        if (!index.data(RunListModel::overlaysRole).toBool()) {
            option->palette.setBrush(QPalette::Text,
                                     option->palette.brush(QPalette::Disabled, QPalette::Text));
        }
    }
};

QListView* makeList(const QString& name, const QString& spoken, QAbstractItemModel& model) {
    auto* list = named(new QListView, name, spoken);
    list->setModel(&model);
    list->setAlternatingRowColors(true);
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    return list;
}

} // namespace

RunsPanel::RunsPanel(RunListModel& runs, HistoryModel& history, FileOpener& opener, QWidget* parent)
    : QWidget(parent), m_runs(runs), m_history(history), m_opener(opener),
      m_listed(makeList("runs", "Runs on the chart", runs)),
      m_saved(makeList("history", "History", history)) {
    m_listed->setItemDelegate(new RunDelegate(this));
    m_saved->setSelectionMode(QAbstractItemView::ExtendedSelection);
    m_saved->setEditTriggers(QAbstractItemView::EditKeyPressed);
    QPushButton* remove =
        pushButton("remove", "Remove", this, [this] { m_runs.remove(m_runs.selected()->id); });
    remove->setToolTip("Removes the selected run from the chart. It stays in the history.");
    setLayout(inColumn({inRow({{labelFor(m_listed, "On the chart"), 1}, remove}),
                        {m_listed, 2},
                        labelFor(m_saved, "Histor&y (name a run to keep it)"),
                        {m_saved, 4},
                        makeHistoryButtons()}));
    layout()->setContentsMargins(6, 6, 6, 6);

    const auto showSelected = [this, remove] {
        m_listed->setCurrentIndex(m_runs.index(m_runs.selectedRow()));
        remove->setEnabled(m_runs.selected() != nullptr);
    };
    showSelected();
    connect(&runs, &RunListModel::changed, this, showSelected);
    connect(m_listed->selectionModel(), &QItemSelectionModel::currentChanged, this,
            [this](const QModelIndex& index) {
                if (index.isValid()) {
                    m_runs.select(m_runs.runs().at(index.row()).id);
                }
            });
    connect(m_saved, &QListView::doubleClicked, this, [this] { overlay(); });
    connect(&opener, &FileOpener::runsOpened, this, &RunsPanel::reloadHistory);
}

QLayout* RunsPanel::makeHistoryButtons() {
    const std::array buttons{
        pushButton("overlay", "Add to chart", this, [this] { overlay(); }),
        pushButton("repeat", "Run again", this,
                   [this] {
                       overlay([this](RunId run) {
                           m_runs.select(run);
                           Q_EMIT repeatWanted();
                       });
                   }),
        pushButton("rename", "Rename", this,
                   [this] { m_saved->edit(m_saved->selectionModel()->selectedRows().value(0)); }),
        pushButton("delete", "Delete", this,
                   [this] { m_history.remove(m_saved->selectionModel()->selectedRows()); })};
    auto* grid = new QGridLayout;
    for (QPushButton* button : buttons) {
        grid->addWidget(button, grid->count() / 2, grid->count() % 2);
    }
    const auto enable = [this, buttons] {
        const qsizetype count = m_saved->selectionModel()->selectedRows().size();
        for (QPushButton* button : buttons) {
            button->setEnabled(button == buttons.front() || button == buttons.back() ? count > 0
                                                                                     : count == 1);
        }
    };
    enable();
    connect(m_saved->selectionModel(), &QItemSelectionModel::selectionChanged, this, enable);
    connect(&m_history, &HistoryModel::modelReset, this, enable);
    return grid;
}

void RunsPanel::overlay(const std::function<void(RunId)>& then) {
    std::vector<std::function<SharedRecord()>> loaders;
    for (const QModelIndex& index : m_saved->selectionModel()->selectedRows()) {
        loaders.push_back(m_history.loaderAt(index.row()));
    }
    m_opener.overlay(std::move(loaders), then);
}

void RunsPanel::reloadHistory() {
    if (isVisible()) {
        m_history.reload();
    }
}

void RunsPanel::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    m_history.reload();
}

} // namespace stridescope
