#include "ui/lessons/lesson_panel.h"

#include "ui/lessons/choice_button.h"
#include "ui/lessons/lesson_card.h"
#include "ui/state/exercise_model.h"
#include "ui/state/lesson_model.h"
#include "ui/state/strings.h"
#include "ui/widgets/controls.h"

#include <QAction>
#include <QComboBox>
#include <QFormLayout>
#include <QPushButton>
#include <QScrollArea>
#include <QTabWidget>

namespace stridescope {
namespace {

/// Adds a page to the tabs, and gives the layout of its buttons.
QVBoxLayout* addList(QTabWidget& tabs, const QString& title, QLayout* head) {
    auto* page = new QWidget;
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins(4, 6, 4, 4);
    if (head) {
        column->addLayout(head);
    }
    auto* list = new QVBoxLayout;
    list->setSpacing(3);
    column->addLayout(list);
    column->addStretch();
    tabs.addTab(scrolling(page), title);
    return list;
}

/// The list's button at this place, which is made if it is the next.
ChoiceButton* buttonAt(QVBoxLayout& list, std::size_t place, const QString& kind,
                       const std::function<void()>& open) {
    if (std::cmp_equal(place, list.count())) {
        auto* button = named(new ChoiceButton({}, {}), kind + "-" + QString::number(place + 1));
        QObject::connect(button, &ChoiceButton::clicked, button, open);
        list.addWidget(button);
    }
    return static_cast<ChoiceButton*>(list.itemAt(static_cast<int>(place))->widget());
}

QString numbered(std::size_t place, const std::string& title) {
    return QString::number(place + 1) + "  " + qt(withPlaceholders(title));
}

} // namespace

LessonPanel::LessonPanel(LessonModel& lesson, ExerciseModel& exercises, CourseModel& course,
                         QAction& report)
    : m_lesson(lesson), m_exercises(exercises), m_course(course) {
    setObjectName("lessons");
    for (QWidget* page : {makeLists(report), makeStep()}) {
        page->layout()->setContentsMargins(2, 0, 2, 4);
        addWidget(page);
    }
    connect(&lesson, &LessonModel::moved, this, [this] {
        setCurrentIndex(m_lesson.isOpen() ? 1 : 0);
        refreshLists();
    });
    connect(&lesson, &LessonModel::listChanged, this, &LessonPanel::refreshLists);
    connect(&exercises, &ExerciseModel::listChanged, this, &LessonPanel::refreshLists);
    connect(&course, &CourseModel::changed, this, &LessonPanel::refreshLists);
    whenTermsChange(this, &LessonPanel::refreshLists);
}

QWidget* LessonPanel::makeLists(QAction& report) {
    m_language = named(new QComboBox, "exercise-language", "Language of the exercises");
    m_language->addItems({languageName(Language::Cuda), languageName(Language::OpenCl)});
    connect(m_language, &QComboBox::activated, this,
            [this](int place) { m_exercises.setLanguage(static_cast<Language>(place)); });
    auto* head = new QFormLayout;
    head->addRow("Solve them in", m_language);

    auto* tabs = named(new QTabWidget, "course", "Lessons or exercises");
    tabs->setDocumentMode(true);
    m_lessonList = addList(*tabs, "Lessons", nullptr);
    m_exerciseList = addList(*tabs, "Exercises", head);
    return widgetOf(inColumn(
        {{tabs, 1},
         pushButton("make-report", "Make my report…", this, [&report] { report.trigger(); })}));
}

QWidget* LessonPanel::makeStep() {
    QPushButton* explore =
        pushButton("explore-step", "Try the sliders", this, [this] { m_lesson.exploreStep(); });
    explore->setToolTip(
        "Opens this step's experiment, so that you can change it. The lesson waits here.");
    connect(&m_lesson, &LessonModel::moved, explore, [this, explore] {
        explore->setEnabled(m_lesson.isOpen() && m_lesson.step().measures());
    });
    QPushButton* restart =
        pushButton("restart-lesson", "Start again", this, [this] { m_lesson.restart(); });
    restart->setToolTip("Forgets this lesson's predictions, and keeps what you wrote. Your report "
                        "says how often you started again.");
    QPushButton* leave = pushButton("all-lessons", "Leave", this, [this] { m_lesson.close(); });
    return widgetOf(inColumn(
        {{scrolling(new LessonCard(m_lesson, false)), 1}, inRow({explore, restart, leave})}));
}

void LessonPanel::showEvent(QShowEvent* event) {
    QStackedWidget::showEvent(event);
    refreshLists();
}

void LessonPanel::refreshLists() {
    // Nothing is read until the lists are first shown.
    if (m_lessonList->count() == 0 && !isVisible()) {
        return;
    }
    for (std::size_t place = 0; place < m_lesson.listed().size(); ++place) {
        const Lesson& lesson = m_lesson.listed()[place].lesson;
        const LessonWork work = m_course.workOn(lesson);
        ChoiceButton* button = buttonAt(*m_lessonList, place, "lesson", [this, place] {
            m_lesson.open(m_lesson.listed()[place].lesson);
        });
        button->setWords(numbered(place, lesson.title),
                         qt(work.isEmpty() ? withPlaceholders(lesson.summary) : work.summary()));
        button->setMarked(!work.isEmpty() && work.isDone());
    }
    for (std::size_t place = 0; place < m_exercises.listed().size(); ++place) {
        const Exercise& exercise = m_exercises.listed()[place];
        const ExerciseWork work = m_course.workOn(exercise);
        ChoiceButton* button = buttonAt(*m_exerciseList, place, "exercise", [this, place] {
            m_exercises.begin(m_exercises.listed()[place]);
        });
        button->setWords(numbered(place, exercise.title),
                         qt(work.isChecked()
                                ? "Your last check gave " + work.grade.scoreText() + "."
                                : pointsText(exercise.maxScore())));
        button->setMarked(work.isChecked() && work.grade.score() == work.grade.maxScore());
    }
    m_language->setCurrentIndex(static_cast<int>(m_exercises.language()));
}

} // namespace stridescope
