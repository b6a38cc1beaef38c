#include "ui/results/results_pane.h"

#include "core/text/run_text.h"
#include "ui/chart/chart_view.h"
#include "ui/plot/captions.h"
#include "ui/point_focus.h"
#include "ui/run_shelf.h"
#include "ui/state/strings.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QSplitter>
#include <QTableView>

namespace stridescope {
namespace {

constexpr std::array viewNames{"Curves or bars", "Heat map", "Roofline", "Stacked time"};

using Choices = QList<std::pair<QString, QVariant>>;

/// Leaves an unchanged list alone, because a run refreshes it while the user may have it open.
void offer(QComboBox& combo, const Choices& choices, const QVariant& current) {
    Choices standing;
    for (int i = 0; i < combo.count(); ++i) {
        standing.emplace_back(combo.itemText(i), combo.itemData(i));
    }
    if (standing != choices) {
        combo.clear();
        for (const auto& [text, value] : choices) {
            combo.addItem(text, value);
        }
    }
    combo.setCurrentIndex(combo.findData(current));
    combo.setEnabled(choices.size() > 1);
}

} // namespace

ResultsPane::ResultsPane(const RunShelf& shelf, PointFocus& focus, QWidget* parent)
    : QWidget(parent), m_shelf(shelf), m_focus(focus), m_bar(new QWidget), m_chart(new ChartView),
      m_table(new QTableView), m_metric(new QComboBox), m_view(new QComboBox),
      m_logarithmic(new QCheckBox("L&ogarithmic")) {
    auto* options = new QHBoxLayout(m_bar);
    options->setContentsMargins(0, 0, 0, 0);
    for (const auto& [combo, name] : {std::pair(m_metric, "Metric"), std::pair(m_view, "View")}) {
        combo->setObjectName(QString(name).toLower());
        combo->setAccessibleName(name);
        combo->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        combo->setMinimumWidth(70);
        combo->setToolTip(name);
        options->addWidget(combo);
        options->addSpacing(6);
    }
    options->addWidget(m_logarithmic);
    options->addStretch();

    m_table->setObjectName("points");
    m_table->setAccessibleName("Points");
    m_table->setModel(&m_points);
    m_table->setSelectionBehavior(QAbstractItemView::SelectRows);
    m_table->setSelectionMode(QAbstractItemView::SingleSelection);
    m_table->setAlternatingRowColors(true);
    m_table->setShowGrid(false);
    m_table->setWordWrap(false);
    m_table->setTabKeyNavigation(false);
    m_table->verticalHeader()->hide();
    m_table->verticalHeader()->setMinimumSectionSize(1);
    m_table->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 4);
    m_table->horizontalHeader()->setStretchLastSection(true);
    m_table->horizontalHeader()->setHighlightSections(false);
    m_table->horizontalHeader()->setResizeContentsPrecision(20);

    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->addWidget(m_chart);
    splitter->addWidget(m_table);
    splitter->setCollapsible(0, false);
    splitter->setStretchFactor(0, 1);
    splitter->setSizes({500, 108});
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->addWidget(m_bar);
    layout->addWidget(splitter, 1);

    connect(m_metric, &QComboBox::activated, this, [this] {
        m_options.metric = m_metric->currentData().toString().toStdString();
        refresh();
    });
    connect(m_view, &QComboBox::activated, this, [this] {
        m_options.view = static_cast<View>(m_view->currentData().toInt());
        refresh();
    });
    connect(m_logarithmic, &QCheckBox::clicked, this, [this](bool on) {
        m_options.logarithmic = on;
        refresh();
    });
    connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex& index) {
                if (index.isValid()) {
                    m_focus.select(m_shelf.lead(), index.row());
                }
            });
    connect(m_chart, &ChartView::clicked, this, [this](PointRef ref) {
        m_focus.select(m_plotted.at(ref.source).record, ref.point);
        if (m_plotted[ref.source].record == m_shelf.lead()) {
            m_table->selectRow(static_cast<int>(ref.point));
        }
    });
    connect(m_chart, &ChartView::hovered, this, [this](std::optional<PointRef> ref) {
        m_focus.hover(ref ? m_plotted.at(ref->source).record : nullptr, ref ? ref->point : 0);
    });
    connect(&m_focus, &PointFocus::changed, this, &ResultsPane::showFocus);
}

void ResultsPane::refresh() {
    const std::shared_ptr<const RunRecord> record = m_shelf.lead();
    const int rows = m_points.rowCount();
    // Flags arrive with later points, and need the room.
    if (m_points.show(record) || m_points.rowCount() > rows) {
        m_table->resizeColumnsToContents();
        for (int column = 0; column + 1 < m_points.columnCount(); ++column) {
            m_table->setColumnWidth(column, m_table->columnWidth(column) + 10);
        }
    }
    if (!record) {
        offer(*m_metric, {}, {});
        offer(*m_view, {}, {});
        m_logarithmic->setEnabled(false);
        m_chart->setPlot({.title = m_placeholder}, {});
        m_plotted.clear();
        return;
    }
    showOptions(*record);
    const auto plotted = m_shelf.sources();
    m_plotted = plotted.first;
    PlotSpec spec = buildPlot(plotted.first, plotted.second, m_options);
    if (m_presenting) {
        // The bands still show the spread, and every caveat stays.
        spec.variation = {};
        spec.method.clear();
    }
    m_chart->setPlot(std::move(spec), [this](PointRef ref) {
        const RunRecord& owner = *m_plotted.at(ref.source).record;
        return pointText(owner, owner.points.at(ref.point));
    });
    showFocus();
}

void ResultsPane::showOptions(const RunRecord& record) {
    if (record.start.request.experiment != m_experiment) {
        m_experiment = record.start.request.experiment;
        m_options = {};
    }
    const auto plotted = m_shelf.sources();
    const PlotOptions settled = settledOptions(plotted.first, plotted.second, m_options);
    Choices metrics;
    for (const std::string& key : metricKeys(record)) {
        metrics.emplace_back(qt(metricTitle(describeMetric(record, key))), qt(key));
    }
    Choices views;
    for (const View view : viewsFor(record)) {
        views.emplace_back(viewNames.at(static_cast<std::size_t>(view)), static_cast<int>(view));
    }
    offer(*m_metric, metrics, qt(settled.metric));
    offer(*m_view, views, static_cast<int>(settled.view.value_or(View::Curves)));
    const bool showsMetric = settled.view == View::Curves || settled.view == View::HeatMap;
    const bool bars = settled.view == View::Curves &&
                      describeParameter(record, record.start.request.x).kind == Kind::Choice;
    m_metric->setEnabled(showsMetric && metrics.size() > 1);
    m_logarithmic->setEnabled(showsMetric && !bars);
    m_logarithmic->setChecked(m_logarithmic->isEnabled() ? settled.logarithmic == true
                                                         : settled.view == View::Roofline);
}

void ResultsPane::setPlaceholder(const std::string& text) {
    if (std::exchange(m_placeholder, text) != text && !m_shelf.lead()) {
        refresh();
    }
}

void ResultsPane::showTable(bool visible) {
    m_wantsTable = visible;
    m_table->setVisible(visible && !m_presenting);
}

void ResultsPane::setOptions(const std::string& experiment, const PlotOptions& options) {
    m_experiment = experiment;
    m_options = options;
}

void ResultsPane::present(double scale) {
    m_presenting = scale > 0;
    m_bar->setVisible(!m_presenting);
    showTable(m_wantsTable);
    m_chart->setScale(m_presenting ? scale : 1);
    refresh();
}

void ResultsPane::showFocus() {
    const Focus focus = m_focus.selected();
    const auto source = std::ranges::find(m_plotted, focus.record, &PlotSource::record);
    m_chart->highlight(
        focus.point && source != m_plotted.end()
            ? std::optional(
                  PointRef{static_cast<std::size_t>(source - m_plotted.begin()), *focus.point})
            : std::nullopt);
}

const PlotSpec& ResultsPane::plot() const {
    return m_chart->plot();
}

} // namespace stridescope
