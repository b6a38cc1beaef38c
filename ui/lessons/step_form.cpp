#include "ui/lessons/step_form.h"

#include "core/teach/judge.h"
#include "ui/state/strings.h"
#include "ui/widgets/controls.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QFontDatabase>
#include <QFormLayout>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTabWidget>
#include <QTableWidget>

namespace stridescope {
namespace {

enum StepPage { TextPage, QuestionPage, WrittenPage };
enum Column { Text, Below, Effect, Explanation };
/// Holds the explanation for a CPU, which has no column.
constexpr int cpuRole = Qt::UserRole;
constexpr int fewestChoices = 3;

QString whole(const std::string& text) {
    return QString::fromStdString(text);
}

} // namespace

StepForm::StepForm()
    : m_title(named(new QLineEdit, "edit-title")), m_pages(named(new QTabWidget, "step-pages")) {
    connect(m_title, &QLineEdit::textChanged, this, &StepForm::noticeEdit);
    m_text =
        textBox("edit-text", "Text for students to read. It may use Markdown, such as **bold**, "
                             "`code` and lists.");
    m_listing = textBox("edit-listing", "Code for students to read. It never runs.");
    m_listing->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    m_written = textBox("edit-written",
                        "A question that students answer in their own words. The answer goes into "
                        "their report. It is shown after the measured question, if there is one.");
    m_pages->addTab(widgetOf(inColumn({m_text, m_listing})), "Text and listing");
    m_pages->addTab(makeQuestionPage(), "Measured question");
    m_pages->addTab(m_written, "Written question");
    auto* form = new QFormLayout(this);
    form->setContentsMargins(0, 0, 0, 0);
    form->addRow("Title of the ste&p", m_title);
    form->addRow(m_pages);
}

QPlainTextEdit* StepForm::textBox(const QString& name, const QString& placeholder) {
    auto* box = named(new QPlainTextEdit, name, placeholder);
    box->setPlaceholderText(placeholder);
    box->setTabChangesFocus(true);
    connect(box, &QPlainTextEdit::textChanged, this, &StepForm::noticeEdit);
    return box;
}

QWidget* StepForm::makeQuestionPage() {
    m_question = textBox("edit-question", "The question that students answer before the run.");
    m_question->setFixedHeight(4 * fontMetrics().height());
    m_needsGpu = checkBox("edit-gpu", "Run it on a GPU, or else on a recording of one");
    m_kind = named(new QComboBox, "edit-kind", "Kind of answer");
    m_kind->addItems({"Students choose an answer", "Students type the ratio"});
    m_unit = new QLineEdit;
    m_unit->setAccessibleName("Unit");
    m_unit->setPlaceholderText("Its unit, such as \"times\"");
    m_within = new QDoubleSpinBox;
    m_within->setAccessibleName("Allowed factor");
    m_within->setPrefix("right within a factor of ");
    m_within->setRange(1.01, 100);
    m_within->setSingleStep(0.05);

    m_answers = named(new QTableWidget(0, 4), "edit-answers", "Answers");
    m_answers->setHorizontalHeaderLabels(
        {"Answer", "If the ratio is below", "Intended", "Explanation"});
    m_answers->setToolTip("Double-click a cell to change it. An explanation may use {a}, {b}, "
                          "{ratio} and {device}.");
    m_answers->setTabKeyNavigation(false);
    m_answers->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_answers->horizontalHeader()->setSectionResizeMode(Text, QHeaderView::Stretch);
    m_answers->horizontalHeader()->setSectionResizeMode(Explanation, QHeaderView::Stretch);
    m_answers->verticalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_remove = pushButton("remove-answer", "Remove the answer", this, [this] { removeAnswer(); });
    QPushButton* add = pushButton("add-answer", "Add an answer", this, [this] { addAnswer(); });
    m_recorded = plainLabel("edit-recorded");

    connect(m_needsGpu, &QCheckBox::toggled, this, &StepForm::noticeEdit);
    connect(m_kind, &QComboBox::currentIndexChanged, this, &StepForm::noticeEdit);
    connect(m_unit, &QLineEdit::textChanged, this, &StepForm::noticeEdit);
    connect(m_within, &QDoubleSpinBox::valueChanged, this, &StepForm::noticeEdit);
    connect(m_answers, &QTableWidget::itemChanged, this, &StepForm::noticeEdit);
    QBoxLayout* kind = inRow({m_kind, m_unit, m_within, spring});
    QBoxLayout* buttons = inRow({add, m_remove, spring, m_needsGpu});
    return widgetOf(inColumn({m_question, kind, {m_answers, 1}, buttons, m_recorded}));
}

void StepForm::showStep(const LessonStep& step) {
    m_step = step;
    m_isFilling = true;
    m_title->setText(whole(step.title));
    m_text->setPlainText(whole(step.text));
    m_listing->setPlainText(whole(step.listing));
    m_question->setPlainText(whole(step.question));
    m_written->setPlainText(whole(step.writtenQuestion));
    m_needsGpu->setChecked(step.needsGpu);
    m_kind->setCurrentIndex(step.number ? 1 : 0);
    const NumberQuestion number = step.number.value_or(NumberQuestion{"times"});
    m_unit->setText(whole(number.unit));
    m_within->setValue(number.within);
    showAnswers(step.answers);
    m_isFilling = false;
    m_pages->setTabEnabled(QuestionPage, step.measures());
    m_pages->setTabToolTip(QuestionPage,
                           step.measures() ? "" : "Only a step that was made from a run has one.");
    m_pages->setCurrentIndex(step.measures()                                     ? QuestionPage
                             : step.hasReading() || step.writtenQuestion.empty() ? TextPage
                                                                                 : WrittenPage);
    showRecorded();
}

void StepForm::showWrittenQuestion() {
    m_pages->setCurrentIndex(WrittenPage);
    m_written->setFocus();
}

void StepForm::showAnswers(const std::vector<Answer>& answers) {
    const QSignalBlocker notTyping(m_answers);
    m_answers->setRowCount(static_cast<int>(answers.size()));
    for (int row = 0; row < m_answers->rowCount(); ++row) {
        const Answer& answer = answers[row];
        const bool isLast = row + 1 == m_answers->rowCount();
        auto* below =
            new QTableWidgetItem(isLast ? "any higher" : QString::number(answer.below.value_or(0)));
        below->setFlags(below->flags().setFlag(Qt::ItemIsEditable, !isLast));
        auto* effect = new QTableWidgetItem;
        effect->setFlags(effect->flags().setFlag(Qt::ItemIsEditable, false));
        effect->setCheckState(answer.effect ? Qt::Checked : Qt::Unchecked);
        auto* explanation = new QTableWidgetItem(whole(answer.explanation));
        explanation->setData(cpuRole, whole(answer.cpuExplanation));
        m_answers->setItem(row, Text, new QTableWidgetItem(whole(answer.text)));
        m_answers->setItem(row, Below, below);
        m_answers->setItem(row, Effect, effect);
        m_answers->setItem(row, Explanation, explanation);
    }
}

LessonStep StepForm::step() const {
    LessonStep step = m_step;
    step.title = m_title->text().toStdString();
    step.text = m_text->toPlainText().toStdString();
    step.listing = m_listing->toPlainText().toStdString();
    step.question = m_question->toPlainText().toStdString();
    step.writtenQuestion = m_written->toPlainText().toStdString();
    step.needsGpu = m_needsGpu->isChecked();
    step.number.reset();
    if (m_kind->currentIndex() == 1) {
        step.number = {m_unit->text().toStdString(), m_within->value()};
    }
    step.answers.clear();
    for (int row = 0; row < m_answers->rowCount(); ++row) {
        const auto cell = [&](Column column) { return m_answers->item(row, column); };
        const double below = cell(Below)->text().replace(',', '.').toDouble();
        step.answers.push_back(
            {cell(Text)->text().toStdString(),
             row + 1 < m_answers->rowCount() ? std::optional(below) : std::nullopt,
             cell(Effect)->checkState() == Qt::Checked, cell(Explanation)->text().toStdString(),
             cell(Explanation)->data(cpuRole).toString().toStdString()});
    }
    return step;
}

void StepForm::addAnswer() {
    std::vector<Answer> answers = step().answers;
    answers.back().below = answers.size() > 1 ? 2 * answers[answers.size() - 2].below.value() : 2;
    answers.push_back({"Another answer"});
    showAnswers(answers);
    noticeEdit();
}

void StepForm::removeAnswer() {
    std::vector<Answer> answers = step().answers;
    const int row = m_answers->currentRow();
    answers.erase(row < 0 ? answers.end() - 1 : answers.begin() + row);
    showAnswers(answers);
    noticeEdit();
}

void StepForm::noticeEdit() {
    if (!m_isFilling) {
        showRecorded();
        Q_EMIT edited();
    }
}

void StepForm::showRecorded() {
    const LessonStep now = step();
    m_unit->setVisible(now.number.has_value());
    m_within->setVisible(now.number.has_value());
    m_answers->setColumnHidden(Text, now.number.has_value());
    m_remove->setEnabled(m_answers->rowCount() > (now.number ? 1 : fewestChoices));
    if (now.recordings.empty()) {
        m_recorded->setText("This step has no recording.");
        return;
    }
    const StepOutcome outcome = judge(now, now.recordings.front());
    m_recorded->setText(
        qt(outcome.figures + " " +
           (outcome.answer ? "That is in row " + std::to_string(*outcome.answer + 1) + "."
                           : outcome.text)));
}

} // namespace stridescope
