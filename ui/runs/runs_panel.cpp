#include "ui/runs/runs_panel.h"

#include "core/formats/run_file.h"
#include "core/model/errors.h"
#include "ui/catalogue.h"
#include "ui/run_shelf.h"
#include "ui/state/strings.h"
#include "ui/widgets/controls.h"

#include <QBoxLayout>
#include <QLabel>
#include <QListView>
#include <QPushButton>

namespace stridescope {

namespace {

QListView* makeList(const QString& name, const QString& spoken, QAbstractItemModel& model) {
    auto* list = new QListView;
    list->setObjectName(name);
    list->setAccessibleName(spoken);
    list->setModel(&model);
    list->setAlternatingRowColors(true);
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    return list;
}

QLabel* headingFor(QWidget* list, const QString& text) {
    auto* heading = new QLabel(text);
    heading->setBuddy(list);
    return heading;
}

} // namespace

RunsPanel::RunsPanel(RunShelf& shelf, QWidget* parent)
    : QWidget(parent), m_shelf(shelf), m_runs(makeList("runs", "Runs on the chart", shelf)),
      m_saved(makeList("history", "History", m_history)) {
    m_saved->setSelectionMode(QAbstractItemView::ExtendedSelection);
    m_saved->setEditTriggers(QAbstractItemView::EditKeyPressed);
    QPushButton* remove =
        pushButton("remove", "Remove", this, [this] { m_shelf.remove(m_shelf.leadRow()); });
    remove->setToolTip("Takes the selected run off the chart. It stays in the history.");
    auto* head = new QHBoxLayout;
    head->addWidget(headingFor(m_runs, "On the chart"), 1);
    head->addWidget(remove);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(6, 6, 6, 6);
    layout->addLayout(head);
    layout->addWidget(m_runs, 2);
    layout->addWidget(headingFor(m_saved, "Histor&y. A run that you name is kept for good."));
    layout->addWidget(m_saved, 4);
    layout->addLayout(makeHistoryButtons());

    const auto followLead = [this, remove] {
        m_runs->setCurrentIndex(m_shelf.index(m_shelf.leadRow()));
        remove->setEnabled(m_shelf.lead() != nullptr);
    };
    followLead();
    connect(&shelf, &RunShelf::modelReset, this, followLead);
    connect(&shelf, &RunShelf::dataChanged, this, followLead);
    connect(m_runs->selectionModel(), &QItemSelectionModel::currentChanged, this,
            [this](const QModelIndex& index) { m_shelf.setLead(index.row()); });
    connect(m_saved, &QListView::doubleClicked, this, [this] { overlay(true); });
    connect(&m_history, &HistoryModel::failed, this, &RunsPanel::failed);
    connect(&m_history, &HistoryModel::dataChanged, this, [this](const QModelIndex& index) {
        const RunRecord& named = m_history.headAt(index.row());
        m_shelf.rename(m_shelf.rowOf(named.start), named.name);
    });
}

QLayout* RunsPanel::makeHistoryButtons() {
    const std::array buttons{
        pushButton("overlay", "Overlay", this, [this] { overlay(true); }),
        pushButton("repeat", "Repeat", this,
                   [this] {
                       if (overlay(false)) {
                           Q_EMIT repeatWanted();
                       }
                   }),
        pushButton("rename", "Rename", this,
                   [this] { m_saved->edit(m_saved->selectionModel()->selectedRows().value(0)); }),
        pushButton("delete", "Delete", this,
                   [this] { m_history.remove(m_saved->selectionModel()->selectedRows()); })};
    auto* row = new QHBoxLayout;
    for (QPushButton* button : buttons) {
        row->addWidget(button);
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
    return row;
}

bool RunsPanel::overlay(bool beside) {
    try {
        for (const QModelIndex& index : m_saved->selectionModel()->selectedRows()) {
            RunRecord record = loadRun(m_history.pathAt(index.row()), *windowCatalogue());
            const QString name = record.name.empty() ? "From the history" : qt(record.name);
            if (const int row = m_shelf.rowOf(record.start); row >= 0) {
                // It keeps its place, and so its colour.
                m_shelf.setData(m_shelf.index(row), Qt::Checked, Qt::CheckStateRole);
                m_shelf.setLead(row);
                continue;
            }
            m_shelf.open(std::move(record), name, beside);
        }
        return true;
    } catch (const InputError& error) {
        Q_EMIT failed(qt(error.what()));
        return false;
    }
}

void RunsPanel::reload() {
    if (isVisible()) {
        m_history.reload();
    }
}

void RunsPanel::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    m_history.reload();
}

std::vector<RunChoice> RunsPanel::choices() {
    std::vector<RunChoice> all;
    const std::vector<PlotSource> plotted = m_shelf.sources().first;
    for (int row = 0; row < m_shelf.rowCount(); ++row) {
        const auto record = m_shelf.recordAt(row);
        if (!record->points.empty()) {
            all.push_back({runLabel(*record, m_shelf.nameAt(row)), record->start.request.experiment,
                           std::ranges::count(plotted, record, &PlotSource::record) > 0,
                           record == m_shelf.lead(), [record] { return *record; }});
        }
    }
    m_history.reload();
    for (int row = 0; row < m_history.rowCount(); ++row) {
        const RunRecord& head = m_history.headAt(row);
        if (m_shelf.rowOf(head.start) < 0) {
            all.push_back(
                {runLabel(head), head.start.request.experiment, false, false,
                 [path = m_history.pathAt(row)] { return loadRun(path, *windowCatalogue()); }});
        }
    }
    return all;
}

} // namespace stridescope
