#include "ui/runs/compare_dialog.h"

#include "core/explain/comparison_text.h"
#include "core/model/errors.h"
#include "ui/state/strings.h"
#include "ui/widgets/controls.h"

#include <QClipboard>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QGuiApplication>
#include <QHeaderView>
#include <QLabel>
#include <QPushButton>
#include <QTableWidget>

namespace stridescope {

CompareDialog::CompareDialog(std::vector<RunChoice> choices, QWidget* parent)
    : QDialog(parent), m_choices(std::move(choices)), m_first(new QComboBox),
      m_second(new QComboBox), m_summary(plainLabel("summary")), m_table(new QTableWidget),
      m_notes(plainLabel("notes")) {
    setWindowTitle("Compare runs");
    setObjectName("compare-dialog");
    auto* form = new QFormLayout;
    for (const auto& [combo, letter] : {std::pair(m_first, "A"), std::pair(m_second, "B")}) {
        combo->setObjectName(QString("run-") + letter);
        combo->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        combo->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        for (const RunChoice& choice : m_choices) {
            combo->addItem(QString(choice.label).replace('\n', ": "));
        }
        form->addRow(QString("Run &") + letter, combo);
    }
    // B is the selected run, and A the last of its kind on the chart, or else in the history.
    const auto lead = std::ranges::max_element(m_choices, {}, &RunChoice::leads);
    int other = -1;
    for (auto choice = m_choices.begin(); choice != m_choices.end(); ++choice) {
        if (choice != lead && choice->experiment == lead->experiment &&
            (choice->onChart || other < 0)) {
            other = static_cast<int>(choice - m_choices.begin());
        }
    }
    m_first->setCurrentIndex(other);
    m_second->setCurrentIndex(static_cast<int>(lead - m_choices.begin()));

    QFont bold = font();
    bold.setBold(true);
    m_summary->setFont(bold);
    m_notes->setForegroundRole(QPalette::PlaceholderText);
    m_table->setObjectName("comparison");
    m_table->setAccessibleName("Comparison");
    m_table->setEditTriggers(QAbstractItemView::NoEditTriggers);
    m_table->setSelectionBehavior(QAbstractItemView::SelectRows);
    m_table->setAlternatingRowColors(true);
    m_table->setShowGrid(false);
    m_table->setTabKeyNavigation(false);
    m_table->verticalHeader()->hide();
    m_table->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
    m_table->horizontalHeader()->setStretchLastSection(true);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    buttons->addButton(pushButton("copy-comparison", "Copy as text", this,
                                  [this] { QGuiApplication::clipboard()->setText(m_text); }),
                       QDialogButtonBox::ActionRole);

    auto* layout = new QVBoxLayout(this);
    layout->addLayout(form);
    layout->addWidget(m_summary);
    layout->addWidget(m_table, 1);
    layout->addWidget(m_notes);
    layout->addWidget(buttons);
    resize(800, 560);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(m_first, &QComboBox::currentIndexChanged, this, &CompareDialog::compare);
    connect(m_second, &QComboBox::currentIndexChanged, this, &CompareDialog::compare);
    compare();
}

void CompareDialog::compare() {
    ComparisonTable table{.rows = {{}},
                          .summary = "A comparison needs two runs of one experiment. Move a "
                                     "slider, or overlay a recording, and compare again."};
    m_text.clear();
    try {
        if (m_first->currentIndex() >= 0 && m_second->currentIndex() >= 0) {
            const RunRecord first = m_choices.at(m_first->currentIndex()).load();
            const RunRecord second = m_choices.at(m_second->currentIndex()).load();
            table = comparisonTable(first, second);
            m_text = qt(comparisonText(first, second));
        }
    } catch (const InputError& error) {
        table.summary = error.what();
    }
    m_summary->setText(qt(table.summary));
    m_notes->setText(qt(joined(table.notes, "\n")));
    m_table->setRowCount(static_cast<int>(table.rows.size()) - 1);
    m_table->setColumnCount(static_cast<int>(table.rows.front().size()));
    for (int row = 0; row <= m_table->rowCount(); ++row) {
        for (int column = 0; column < m_table->columnCount(); ++column) {
            auto* cell = new QTableWidgetItem("  " + qt(table.rows[row][column]) + "  ");
            cell->setTextAlignment(
                (column + 2 < m_table->columnCount() ? Qt::AlignRight : Qt::AlignLeft) |
                Qt::AlignVCenter);
            if (row == 0) {
                m_table->setHorizontalHeaderItem(column, cell);
            } else {
                m_table->setItem(row - 1, column, cell);
            }
        }
    }
    m_table->resizeColumnsToContents();
}

} // namespace stridescope
