#include "ui/widgets/controls.h"

#include <QCheckBox>
#include <QDialog>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QScrollArea>
#include <QTableView>
#include <QTextBrowser>
#include <QToolButton>

namespace stridescope {
namespace {

QBoxLayout* filled(QBoxLayout* box, std::initializer_list<BoxPart> parts) {
    for (const BoxPart& part : parts) {
        if (part.widget) {
            box->addWidget(part.widget, part.stretch);
        } else if (part.layout) {
            box->addLayout(part.layout, part.stretch);
        } else {
            box->addStretch();
        }
    }
    return box;
}

} // namespace

QLabel* plainLabel(const QString& name, const QString& text) {
    auto* label = named(new QLabel, name);
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
    label->setText(text);
    return label;
}

QLabel* labelFor(QWidget* control, const QString& text) {
    auto* label = new QLabel(text);
    label->setBuddy(control);
    return label;
}

void showOrHide(QLabel* label, const QString& text) {
    label->setText(text);
    label->setVisible(!text.isEmpty());
}

QCheckBox* checkBox(const QString& name, const QString& text, const QString& tip) {
    auto* box = named(new QCheckBox(text), name);
    box->setToolTip(tip);
    return box;
}

QLineEdit* promptField(const QString& name, const QString& prompt) {
    auto* field = named(new QLineEdit, name, prompt);
    field->setPlaceholderText(prompt);
    return field;
}

QTableView* rowTable(const QString& name, const QString& spoken, QAbstractItemModel* model) {
    auto* table = named(new QTableView, name, spoken);
    table->setModel(model);
    table->setSelectionBehavior(QAbstractItemView::SelectRows);
    table->setAlternatingRowColors(true);
    table->setShowGrid(false);
    table->setTabKeyNavigation(false);
    table->verticalHeader()->hide();
    table->horizontalHeader()->setStretchLastSection(true);
    return table;
}

QDialogButtonBox* dialogButtons(QDialog* dialog, QDialogButtonBox::StandardButtons which) {
    auto* buttons = new QDialogButtonBox(which);
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    return buttons;
}

QTextBrowser* textPage(const QString& name) {
    auto* page = named(new QTextBrowser, name.toLower(), name);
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
    auto* button = named(new QPushButton(text), name);
    button->setAutoDefault(false);
    button->setMinimumWidth(button->fontMetrics().horizontalAdvance(text) + 14);
    QObject::connect(button, &QPushButton::clicked, owner, act);
    return button;
}

QToolButton* arrowButton(const QString& name, const QString& spoken, Qt::ArrowType arrow,
                         QObject* owner, const std::function<void()>& act) {
    auto* button = named(new QToolButton, name, spoken);
    button->setToolTip(spoken);
    button->setArrowType(arrow);
    QObject::connect(button, &QToolButton::clicked, owner, act);
    return button;
}

QBoxLayout* inRow(std::initializer_list<BoxPart> parts) {
    return filled(new QHBoxLayout, parts);
}

QBoxLayout* inColumn(std::initializer_list<BoxPart> parts) {
    return filled(new QVBoxLayout, parts);
}

QBoxLayout* withoutMargins(QBoxLayout* layout) {
    layout->setContentsMargins(0, 0, 0, 0);
    return layout;
}

QWidget* widgetOf(QLayout* layout) {
    auto* widget = new QWidget;
    widget->setLayout(layout);
    return widget;
}

} // namespace stridescope
