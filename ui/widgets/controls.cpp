#include "ui/widgets/controls.h"

#include <QLabel>
#include <QPushButton>
#include <QScrollArea>
#include <QTextBrowser>
#include <QToolButton>

namespace stridescope {

QLabel* plainLabel(const QString& name) {
    auto* label = new QLabel;
    label->setObjectName(name);
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
    return label;
}

QTextBrowser* textPage(const QString& name) {
    auto* page = new QTextBrowser;
    page->setObjectName(name.toLower());
    page->setAccessibleName(name);
    page->setFrameShape(QFrame::NoFrame);
    page->setOpenLinks(false);
    page->document()->setDocumentMargin(8);
    return page;
}

QScrollArea* scrolling(QWidget* content) {
    auto* area = new QScrollArea;
    area->setWidget(content);
    area->setWidgetResizable(true);
    area->setFrameShape(QFrame::NoFrame);
    area->setFocusPolicy(Qt::NoFocus);
    area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    return area;
}

QPushButton* pushButton(const QString& name, const QString& text, QObject* owner,
                        const std::function<void()>& act) {
    auto* button = new QPushButton(text);
    button->setObjectName(name);
    button->setAutoDefault(false);
    button->setMinimumWidth(button->fontMetrics().horizontalAdvance(text) + 14);
    QObject::connect(button, &QPushButton::clicked, owner, act);
    return button;
}

QToolButton* arrowButton(const QString& name, const QString& spoken, Qt::ArrowType arrow,
                         QObject* owner, const std::function<void()>& act) {
    auto* button = new QToolButton;
    button->setObjectName(name);
    button->setAccessibleName(spoken);
    button->setToolTip(spoken);
    button->setArrowType(arrow);
    QObject::connect(button, &QToolButton::clicked, owner, act);
    return button;
}

} // namespace stridescope
