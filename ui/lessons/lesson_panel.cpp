#include "ui/lessons/lesson_panel.h"

#include "ui/lessons/choice_button.h"
#include "ui/lessons/lesson_card.h"
#include "ui/state/lesson_model.h"
#include "ui/state/strings.h"
#include "ui/state/terms_choice.h"
#include "ui/widgets/controls.h"

#include <QBoxLayout>
#include <QPushButton>
#include <QScrollArea>

namespace stridescope {

LessonPanel::LessonPanel(LessonModel& lesson, QWidget* parent)
    : QStackedWidget(parent), m_lesson(lesson), m_list(new QWidget) {
    setObjectName("lessons");
    auto* open = new QWidget;
    auto* column = new QVBoxLayout(open);
    column->setContentsMargins(2, 0, 2, 4);
    column->addWidget(scrolling(new LessonCard(lesson, false)), 1);
    QPushButton* explore =
        pushButton("explore-step", "Try the sliders", this, [this] { m_lesson.exploreStep(); });
    explore->setToolTip("Opens this step's experiment on the Explore page. The lesson waits here.");
    auto* row = new QHBoxLayout;
    row->addWidget(explore);
    row->addWidget(
        pushButton("all-lessons", "Leave the lesson", this, [this] { m_lesson.close(); }));
    column->addLayout(row);
    addWidget(scrolling(m_list));
    addWidget(open);
    auto* list = new QVBoxLayout(m_list);
    list->setContentsMargins(4, 6, 4, 4);
    list->setSpacing(3);
    list->addStretch();
    connect(&lesson, &LessonModel::changed, this, [this] {
        setCurrentIndex(m_lesson.isOpen() ? 1 : 0);
        refreshList();
    });
    whenTermsChange(this, [this] {
        if (!m_buttons.empty()) {
            qDeleteAll(std::exchange(m_buttons, {}));
            refreshList();
        }
    });
}

void LessonPanel::showEvent(QShowEvent* event) {
    QStackedWidget::showEvent(event);
    refreshList();
}

void LessonPanel::refreshList() {
    for (std::size_t place = 0; place < m_lesson.listed().size(); ++place) {
        const auto& [lesson, score] = m_lesson.listed()[place];
        if (place == m_buttons.size()) {
            ChoiceButton* button = m_buttons.emplace_back(
                new ChoiceButton(QString::number(place + 1) + "  " + qt(worded(lesson.title)),
                                 qt(worded(lesson.summary))));
            button->setObjectName(QString("lesson-%1").arg(place + 1));
            connect(button, &ChoiceButton::clicked, this,
                    [this, place] { m_lesson.open(m_lesson.listed()[place].lesson); });
            static_cast<QVBoxLayout*>(m_list->layout())
                ->insertWidget(static_cast<int>(place), button);
        }
        if (!score.isEmpty()) {
            m_buttons[place]->setDetail(score);
            m_buttons[place]->setMarked(true);
        }
    }
}

} // namespace stridescope
