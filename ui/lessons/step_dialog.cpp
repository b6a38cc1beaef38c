#include "ui/lessons/step_dialog.h"

#include "core/model/errors.h"
#include "core/teach/judge.h"
#include "core/teach/step_from_run.h"
#include "core/text/run_text.h"
#include "ui/state/strings.h"
#include "ui/widgets/controls.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>

namespace stridescope {

StepDialog::StepDialog(const Catalogue& catalogue, RunRecord record, QWidget* parent)
    : QDialog(parent), m_catalogue(catalogue), m_record(std::move(record)),
      m_title(new QLineEdit(qt(experimentTitle(m_record)))), m_a(new QComboBox), m_b(new QComboBox),
      m_question(new QPlainTextEdit), m_explanation(new QPlainTextEdit),
      m_preview(plainLabel("preview")) {
    setWindowTitle("Make a lesson step from this run");
    setObjectName("step-dialog");
    for (const Point& point : m_record.points) {
        m_a->addItem(qt(placeText(m_record, point)));
        m_b->addItem(qt(placeText(m_record, point)));
    }
    m_b->setCurrentIndex(m_b->count() - 1);
    m_explanation->setPlaceholderText("Students see this if their device gives the same answer. "
                                      "{a}, {b} and {ratio} are replaced with their own results.");

    auto* form = new QFormLayout(this);
    form->addRow("&Step", named(m_title, "step-title"));
    form->addRow("Compare point &a", named(m_a, "point-a"));
    form->addRow("with point &b", named(m_b, "point-b"));
    form->addRow("&Question", named(m_question, "step-question"));
    form->addRow("&Explanation", named(m_explanation, "step-explanation"));
    for (QPlainTextEdit* box : {m_question, m_explanation}) {
        box->setTabChangesFocus(true);
        box->setFixedHeight(5 * fontMetrics().height());
    }
    m_preview->setMinimumHeight(6 * fontMetrics().height());
    form->addRow(m_preview);
    form->addRow(dialogButtons(this, QDialogButtonBox::Ok | QDialogButtonBox::Cancel));
    resize(560, 0);

    connect(m_a, &QComboBox::currentIndexChanged, this, &StepDialog::preview);
    connect(m_b, &QComboBox::currentIndexChanged, this, &StepDialog::preview);
    preview();
}

LessonStep StepDialog::step() const {
    LessonStep made = stepFrom(m_record, m_a->currentIndex(), m_b->currentIndex(),
                               m_explanation->toPlainText().toStdString(), m_catalogue);
    if (const QString question = m_question->toPlainText().trimmed(); !question.isEmpty()) {
        made.question = question.toStdString();
    }
    made.title = m_title->text().toStdString();
    return made;
}

void StepDialog::preview() {
    try {
        const LessonStep made =
            stepFrom(m_record, m_a->currentIndex(), m_b->currentIndex(), {}, m_catalogue);
        const StepOutcome outcome = judge(made, m_record);
        m_question->setPlaceholderText(qt(made.question));
        m_preview->setText(
            qt(outcome.figures +
               "\nStudents choose among lower, the same and higher. The answer here is " +
               inQuotes(made.answers.at(outcome.answer.value()).text) +
               ". You can change the answers afterwards. This run is saved with the step, as its "
               "recording."));
    } catch (const InputError& error) {
        m_preview->setText(qt(error.what()));
    }
}

void StepDialog::accept() {
    try {
        step();
        QDialog::accept();
    } catch (const InputError& error) {
        m_preview->setText(qt(error.what()));
    }
}

} // namespace stridescope
