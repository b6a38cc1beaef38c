#include "ui/lessons/lesson_editor.h"

#include "core/teach/judge.h"
#include "core/teach/lesson_file.h"
#include "ui/lessons/step_form.h"
#include "ui/state/strings.h"
#include "ui/widgets/controls.h"

#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QMessageBox>
#include <QPushButton>
#include <QRegularExpression>
#include <QScreen>
#include <QTimer>
#include <QToolButton>

namespace stridescope {
namespace {

QString rowText(std::size_t place, const LessonStep& step) {
    return QString::number(place + 1) + "  " + qt(step.title);
}

} // namespace

LessonEditor::LessonEditor(SharedCatalogue catalogue, Lesson lesson, QWidget* parent)
    : QDialog(parent), m_catalogue(std::move(catalogue)), m_lesson(std::move(lesson)),
      m_saved(m_lesson), m_backedUp(m_lesson), m_steps(named(new QListWidget, "steps", "Steps")),
      m_form(new StepForm), m_status(plainLabel("editor-status")) {
    setWindowTitle("Write a lesson");
    setObjectName("lesson-editor");
    auto* head = new QFormLayout;
    for (const auto& [name, label, text] :
         {std::tuple("lesson-title", "&Title of the lesson", &m_lesson.title),
          std::tuple("lesson-summary", "S&ummary", &m_lesson.summary)}) {
        auto* field = named(new QLineEdit(QString::fromStdString(*text)), name);
        connect(field, &QLineEdit::textChanged, this,
                [into = text](const QString& typed) { *into = typed.toStdString(); });
        head->addRow(label, field);
    }
    QBoxLayout* bottom = inRow({{m_status, 1}});
    for (const auto& [name, label, wanted] :
         {std::tuple("try-lesson", "Try it as a student", &LessonEditor::tryWanted),
          std::tuple("save-edited-lesson", "&Save…", &LessonEditor::saveWanted)}) {
        bottom->addWidget(pushButton(name, label, this, [this, signal = wanted] {
            if (isSound()) {
                (this->*signal)();
            }
        }));
    }
    bottom->addWidget(pushButton("close-editor", "Close", this, [this] { reject(); }));
    setLayout(inColumn({head, {inRow({{makeStepList(), 1}, {m_form, 3}}), 1}, bottom}));
    resize(QSize(980, 600).boundedTo(screen()->availableSize() - QSize(20, 60)));

    connect(m_steps, &QListWidget::currentRowChanged, this, [this](int row) {
        m_form->showStep(m_lesson.steps.at(row));
        showDoubts();
    });
    connect(m_form, &StepForm::edited, this, [this] {
        m_lesson.steps.at(currentStep()) = m_form->step();
        m_steps->currentItem()->setText(rowText(currentStep(), m_lesson.steps[currentStep()]));
        showDoubts();
    });
    auto* backingUp = new QTimer(this);
    connect(backingUp, &QTimer::timeout, this, &LessonEditor::backUp);
    backingUp->start(500);
    connect(this, &QDialog::finished, this, [this] { markSaved(m_lesson); });
    showSteps(0);
}

void LessonEditor::backUp() {
    if (m_lesson == m_backedUp) {
        return;
    }
    m_backedUp = m_lesson;
    try {
        m_backup.write("lesson.json", {}, lessonFileText(m_lesson, *m_catalogue));
    } catch (const OutputError& error) {
        showStatus("Save the lesson soon, because no backup of it can be kept. " + qt(error.what()),
                   true);
    }
}

void LessonEditor::markSaved(const Lesson& saved) {
    m_saved = m_backedUp = saved;
    m_backup.discard();
}

void LessonEditor::takeOver(Backup backup) {
    m_saved = {};
    m_backup = std::move(backup);
}

QLayout* LessonEditor::makeStepList() {
    m_undelete = pushButton("undelete-step", "Undo", this, [this] {
        const LessonStep step = m_deleted.back();
        m_deleted.pop_back();
        addStep(step);
    });
    m_undelete->setToolTip("Brings back the step that you deleted last.");
    return inColumn(
        {{m_steps, 1},
         inRow({arrowButton("step-up", "Move the step up", Qt::UpArrow, this,
                            [this] { moveStep(-1); }),
                arrowButton("step-down", "Move the step down", Qt::DownArrow, this,
                            [this] { moveStep(1); }),
                pushButton("delete-step", "Delete", this, [this] { deleteStep(); }), m_undelete}),
         pushButton("add-text-step", "Add a text or a listing", this,
                    [this] { addStep({.title = "Read this first"}); }),
         pushButton("add-run-step", "Add the run on the chart…", this,
                    [this] { Q_EMIT runStepWanted(); }),
         pushButton("add-written-step", "Add a written question", this, [this] {
             addStep({.title = "In your own words"});
             m_form->showWrittenQuestion();
         })});
}

std::size_t LessonEditor::currentStep() const {
    return std::max(m_steps->currentRow(), 0);
}

void LessonEditor::showSteps(std::size_t current) {
    {
        const QSignalBlocker noChoice(m_steps);
        m_steps->clear();
        for (std::size_t i = 0; i < m_lesson.steps.size(); ++i) {
            m_steps->addItem(rowText(i, m_lesson.steps[i]));
        }
        m_steps->setCurrentRow(std::min(static_cast<int>(current), m_steps->count() - 1));
    }
    const bool isEmpty = m_lesson.steps.empty();
    m_form->showStep(isEmpty ? LessonStep{} : m_lesson.steps[currentStep()]);
    m_form->setEnabled(!isEmpty);
    m_undelete->setEnabled(!m_deleted.empty());
    if (isEmpty) {
        showStatus("Add the first step. For a measured question, first run an experiment or a "
                   "kernel file in the main window.");
    } else {
        showDoubts();
    }
}

void LessonEditor::showDoubts() {
    const std::vector<std::string> doubts =
        doubtsAbout(m_lesson.steps.at(currentStep()), m_catalogue);
    showStatus(doubts.empty() ? "" : qt("Check this step. " + joined(doubts, " ")),
               !doubts.empty());
}

void LessonEditor::addStep(const LessonStep& step) {
    const std::size_t place = m_lesson.steps.empty() ? 0 : currentStep() + 1;
    m_lesson.steps.insert(m_lesson.steps.begin() + static_cast<std::ptrdiff_t>(place), step);
    showSteps(place);
}

void LessonEditor::moveStep(int by) {
    if (const std::size_t other = currentStep() + by; other < m_lesson.steps.size()) {
        std::swap(m_lesson.steps[currentStep()], m_lesson.steps[other]);
        showSteps(other);
    }
}

void LessonEditor::deleteStep() {
    if (!m_lesson.steps.empty()) {
        m_deleted.push_back(m_lesson.steps[currentStep()]);
        m_lesson.steps.erase(m_lesson.steps.begin() + m_steps->currentRow());
        showSteps(currentStep());
    }
}

void LessonEditor::showStatus(const QString& text, bool isProblem) {
    m_status->setText(text);
    m_status->setStyleSheet(isProblem ? attentionStyle : "");
}

bool LessonEditor::isSound() {
    const auto faultIn = [this](const Lesson& lesson) {
        try {
            parseLesson(lessonFileText(lesson, *m_catalogue), *m_catalogue);
            return QString();
        } catch (const InputError& error) {
            return qt(error.what()) + ".";
        }
    };
    for (std::size_t i = 0; i < m_lesson.steps.size(); ++i) {
        if (QString fault = faultIn({"One step", {}, {m_lesson.steps[i]}}); !fault.isEmpty()) {
            showSteps(i);
            // The place in the file would mean nothing here.
            fault
                .replace(QRegularExpression(R"(^steps\[0\]\.answers\[\d+\]\.below)"),
                         "Each limit of the ratio")
                .replace(QRegularExpression(R"(^steps\[0\]\.answers\[\d+\]\.\w+)"),
                         "An answer or its explanation")
                .replace(QRegularExpression(R"(^steps\[0\]\.)"), "Its ")
                .replace(QRegularExpression(R"(^steps\[0\])"), "It");
            showStatus(QString("Step %1 is not ready. ").arg(i + 1) + fault, true);
            return false;
        }
    }
    const QString fault = faultIn(m_lesson);
    showStatus(fault.isEmpty() ? "" : "The lesson's " + fault, !fault.isEmpty());
    return fault.isEmpty();
}

void LessonEditor::reject() {
    if (m_lesson == m_saved) {
        QDialog::reject();
        return;
    }
    auto* question = new QMessageBox(QMessageBox::Question, windowTitle(),
                                     "This lesson has changes that you have not saved.",
                                     QMessageBox::Discard | QMessageBox::Cancel, this);
    question->setAttribute(Qt::WA_DeleteOnClose);
    question->setDefaultButton(QMessageBox::Cancel);
    connect(question->button(QMessageBox::Discard), &QAbstractButton::clicked, this,
            [this] { QDialog::reject(); });
    question->open();
}

} // namespace stridescope
