#include "ui/lessons/lesson_panel.h"

#include "ui/controls.h"
#include "ui/lessons/choice_button.h"
#include "ui/lessons/lesson_card.h"
#include "ui/lessons/lesson_walk.h"
#include "ui/lessons/library.h"
#include "ui/strings.h"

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

LessonPanel::LessonPanel(LessonWalk& walk, QWidget* parent)
    : QStackedWidget(parent), m_walk(walk), m_list(new QWidget) {
    setObjectName("lessons");
    auto* open = new QWidget;
    auto* column = new QVBoxLayout(open);
    column->setContentsMargins(2, 0, 2, 4);
    column->addWidget(scrolling(new LessonCard(walk, false)), 1);
    column->addWidget(
        pushButton("all-lessons", "Leave this lesson", this, [this] { m_walk.close(); }));
    addWidget(scrolling(m_list));
    addWidget(open);
    connect(&walk, &LessonWalk::moved, this, [this] { setCurrentIndex(m_walk.isOpen() ? 1 : 0); });
}

void LessonPanel::showEvent(QShowEvent* event) {
    QStackedWidget::showEvent(event);
    // Not before they are wanted, since their recordings would slow the start.
    if (m_list->layout()) {
        return;
    }
    auto* column = new QVBoxLayout(m_list);
    column->setContentsMargins(4, 6, 4, 4);
    column->setSpacing(3);
    for (const Lesson& lesson : builtInLessons()) {
        auto* button = new ChoiceButton(
            QString::number(column->count() + 1) + "  " + qt(lesson.title), qt(lesson.summary));
        button->setObjectName(QString("lesson-%1").arg(column->count() + 1));
        connect(button, &ChoiceButton::clicked, this, [this, &lesson] { m_walk.open(lesson); });
        column->addWidget(button);
    }
    column->addStretch();
}

} // namespace stridescope
