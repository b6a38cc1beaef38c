#include "ui/lessons/lesson_panel.h"

#include "ui/lessons/choice_button.h"
#include "ui/lessons/lesson_card.h"
#include "ui/state/lesson_model.h"
#include "ui/state/library.h"
#include "ui/state/strings.h"
#include "ui/widgets/controls.h"

#include <QBoxLayout>
#include <QPushButton>
#include <QScrollArea>

namespace stridescope {

namespace {

QScrollArea* scrolling(QWidget* content) {
    auto* area = new QScrollArea;
    area->setWidget(content);
    area->setWidgetResizable(true);
    area->setFrameShape(QFrame::NoFrame);
    area->setFocusPolicy(Qt::NoFocus);
    area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    return area;
}

} // namespace

LessonPanel::LessonPanel(LessonModel& walk, QWidget* parent)
    : QStackedWidget(parent), m_lesson(walk), m_list(new QWidget) {
    setObjectName("lessons");
    auto* open = new QWidget;
    auto* column = new QVBoxLayout(open);
    column->setContentsMargins(2, 0, 2, 4);
    column->addWidget(scrolling(new LessonCard(walk, false)), 1);
    column->addWidget(
        pushButton("all-lessons", "Leave this lesson", this, [this] { m_lesson.close(); }));
    addWidget(scrolling(m_list));
    addWidget(open);
    connect(&walk, &LessonModel::changed, this, &LessonPanel::followWalk);
}

void LessonPanel::showEvent(QShowEvent* event) {
    QStackedWidget::showEvent(event);
    listBuiltIn();
}

void LessonPanel::listBuiltIn() {
    // Not before they are wanted, since their recordings would slow the start.
    if (!m_list->layout()) {
        auto* column = new QVBoxLayout(m_list);
        column->setContentsMargins(4, 6, 4, 4);
        column->setSpacing(3);
        column->addStretch();
        std::ranges::for_each(builtInLessons(), [this](const Lesson& lesson) { list(lesson); });
    }
}

void LessonPanel::list(const Lesson& lesson) {
    const std::size_t place = m_listed.size();
    auto* button =
        new ChoiceButton(QString::number(place + 1) + "  " + qt(lesson.title), qt(lesson.summary));
    button->setObjectName(QString("lesson-%1").arg(place + 1));
    m_listed.emplace_back(lesson, button);
    connect(button, &ChoiceButton::clicked, this,
            [this, place] { m_lesson.open(m_listed[place].first); });
    static_cast<QVBoxLayout*>(m_list->layout())->insertWidget(static_cast<int>(place), button);
}

void LessonPanel::followWalk() {
    setCurrentIndex(m_lesson.isOpen() ? 1 : 0);
    if (!m_lesson.isOpen()) {
        return;
    }
    listBuiltIn();
    const auto isOpenOne = [this](const auto& entry) {
        return entry.first.title == m_lesson.lesson().title &&
               entry.first.steps.size() == m_lesson.lesson().steps.size();
    };
    if (std::ranges::none_of(m_listed, isOpenOne)) {
        list(m_lesson.lesson());
    }
    ChoiceButton* button = std::ranges::find_if(m_listed, isOpenOne)->second;
    if (const QString score = m_lesson.score(); !score.isEmpty()) {
        button->setDetail(score);
        button->setMarked(true);
    }
}

} // namespace stridescope
