#include "ui/lessons/exercise_pane.h"

#include "core/text/device_names.h"
#include "ui/state/strings.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/markdown_view.h"

#include <QBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

namespace stridescope {
namespace {

QString taskText(const Exercise& exercise, const DeviceInfo* timingDevice) {
    std::string text = "### " + exercise.title + "\n\n" + exercise.task + "\n\n**Goals**\n\n";
    for (const Goal& goal : exercise.goals) {
        text +=
            "- **" + pointsText(goal.points) + ".** " + goal.text + " " + needsText(goal) + "\n";
    }
    text += "\n" + targetText(exercise);
    text += exercise.program ? "\nRun shows the problems on their lines. Check runs the program "
                               "with several arguments, and a wrong result gets no points."
                             : "\nYou may change the kernels and the `run` line that launches "
                               "them. Check tries several sizes in a simulator, up to the full "
                               "one, and a wrong result gets no points.";
    if (exercise.hasTimedGoal()) {
        text += timingDevice ? " It also runs your kernel and the exercise's own on " +
                                   readableName(*timingDevice) + ", to time them."
                             : " A goal needs a time, so choose a real GPU before you check.";
    }
    return qt(withPlaceholders(text));
}

} // namespace

ExercisePane::ExercisePane(ExerciseModel& exercises, CourseModel& course)
    : m_exercises(exercises), m_course(course), m_view(new MarkdownView("Task")),
      m_check(pushButton("check-exercise", "Checking…", this, [this] { m_exercises.check(); })),
      m_hints(pushButton("hints", "Show hints", this, [this] { refresh(); })),
      m_watch(pushButton("watch-failure", "Show me where it goes wrong", this,
                         [this] { m_exercises.watchFailure(); })),
      m_name(named(new QLineEdit, "student", "Your name")) {
    setObjectName("exercise");
    QFont bold = font();
    bold.setBold(true);
    m_check->setFont(bold);
    m_check->setToolTip("Tests your solution and scores its goals (F4)");
    m_hints->setCheckable(true);
    QPushButton* again =
        pushButton("restart-exercise", "Start again", this, [this] { m_exercises.startAgain(); });
    again->setToolTip("Goes back to the starter. A copy of your solution is kept.");
    connect(m_name, &QLineEdit::textEdited, this,
            [this](const QString& name) { m_course.setStudent(name.toStdString()); });
    QPushButton* handIn =
        pushButton("hand-in", "Save a copy to hand in…", this, [this] { Q_EMIT handInWanted(); });
    setLayout(inColumn({inRow({m_check, m_hints, spring, again}),
                        {m_view, 1},
                        inRow({m_watch, spring}),
                        inRow({labelFor(m_name, "Your name"), {m_name, 1}, handIn})}));
    layout()->setContentsMargins(4, 6, 4, 4);
    connect(&exercises, &ExerciseModel::changed, this, &ExercisePane::refresh);
    connect(&course, &CourseModel::changed, this, &ExercisePane::refresh);
    whenTermsChange(this, &ExercisePane::refresh);
    refresh();
}

QString ExercisePane::resultHtml(const ExerciseWork& work) const {
    const bool isCurrent = work.source == m_exercises.solution().text();
    QString text = "<p><big><b>" + html(work.grade.scoreText()) + "</b></big>" +
                   (isCurrent ? "" : " &nbsp; The code has changed since this check.") +
                   "</p><table width='100%' cellspacing='3' cellpadding='5'>";
    for (const GradedTest& test : work.grade.tests) {
        // Colours that let the page through suit both themes.
        text += QString("<tr><td bgcolor='%1'><b>%2 %3</b>")
                    .arg(!isCurrent    ? "#20808890"
                         : test.passed ? "#30009e73"
                                       : "#40e69f00",
                         test.passed                 ? "Passed:"
                         : work.grade.review.empty() ? "Failed:"
                                                     : "Not checked:",
                         html(withPlaceholders(test.name))) +
                (test.maxScore > 0 ? qt(" (" + pointsText(test.maxScore) + ")") : "") + "<br>" +
                html(withPlaceholders(test.output));
        if (m_hints->isChecked() && !test.hint.empty()) {
            text += "<br><i>Hint: " + html(withPlaceholders(test.hint)) + "</i>";
        }
        text += "</td></tr>";
        // The goals would only say that they do not count yet.
        if (!work.grade.tests.front().passed) {
            break;
        }
    }
    return text + "</table>";
}

void ExercisePane::refresh() {
    if (m_exercises.currentId().empty()) {
        m_hints->setChecked(false);
        return;
    }
    const Exercise* exercise = m_exercises.current();
    const ExerciseWork work = exercise ? m_course.workOn(*exercise) : ExerciseWork{};
    for (QPushButton* button : findChildren<QPushButton*>()) {
        button->setEnabled(exercise != nullptr);
    }
    m_watch->setVisible(m_exercises.canWatchFailure());
    m_check->setText(m_exercises.busy() ? "Checking…" : "Check");
    m_hints->setEnabled(std::ranges::any_of(
        work.grade.tests, [](const GradedTest& test) { return !test.hint.empty(); }));
    if (const QString name = QString::fromStdString(m_course.work().report.student);
        name != m_name->text()) {
        m_name->setText(name);
    }
    const QString task =
        exercise ? taskText(*exercise, m_exercises.timingDevice())
                 : "This file belongs to an exercise that is not built in. To check it, first open "
                   "the file that your lecturer gave you:" +
                       codeBlock(qt(m_exercises.currentId()));
    const QString result = work.isChecked() ? resultHtml(work) : "";
    if (std::exchange(m_shown, result + task) != result + task) {
        m_view->showText(task, result);
    }
}

} // namespace stridescope
