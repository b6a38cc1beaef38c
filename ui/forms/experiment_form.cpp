#include "ui/forms/experiment_form.h"

#include "core/model/errors.h"
#include "core/model/planner.h"
#include "ui/catalogue.h"
#include "ui/forms/parameter_row.h"
#include "ui/state/strings.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <QStandardItemModel>

namespace stridescope {
namespace {

QComboBox* makeCombo(const QString& name, const QString& spoken) {
    auto* combo = new QComboBox;
    combo->setObjectName(name);
    combo->setAccessibleName(spoken);
    combo->setMaxVisibleItems(30);
    combo->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    return combo;
}

QLabel* labelFor(QWidget* control, const QString& text) {
    auto* label = new QLabel(text);
    label->setBuddy(control);
    return label;
}

/// What an axis sweeps when nothing is typed for it.
std::string usualSweep(ParameterChoices state, const Devices& devices, const Parameter& parameter) {
    state.sweeps = {};
    try {
        const Plan plan = planRun(*state.experiment, devices, state.request(devices));
        return valuesText(parameter, distinctValues(plan.points, parameter.key));
    } catch (const InputError&) {
        return {};
    }
}

} // namespace

ExperimentForm::ExperimentForm(QWidget* parent)
    : QWidget(parent), m_experiments(makeCombo("experiment", "Experiment")),
      m_x(makeCombo("x-axis", "X axis")), m_series(makeCombo("series", "Series")),
      m_body(new QWidget), m_rowLayout(new QVBoxLayout) {
    m_x->setToolTip("The parameter to sweep.");
    m_series->setToolTip("A second parameter, which gets one curve for each of its values.");
    auto* reset = new QPushButton("Reset to the device's defaults");
    reset->setObjectName("reset");

    auto* axes = new QHBoxLayout;
    axes->addWidget(labelFor(m_x, "&X axis"));
    axes->addWidget(m_x, 1);
    axes->addWidget(labelFor(m_series, "Ser&ies"));
    axes->addWidget(m_series, 1);
    m_rowLayout->setSpacing(5);
    auto* body = new QVBoxLayout(m_body);
    body->setContentsMargins(0, 0, 0, 0);
    body->addLayout(axes);
    body->addSpacing(2);
    body->addLayout(m_rowLayout);
    body->addWidget(reset);

    auto* head = new QHBoxLayout;
    head->addWidget(labelFor(m_experiments, "&Experiment"));
    head->addWidget(m_experiments, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->addLayout(head);
    layout->addWidget(m_body);
    layout->addStretch();

    fillExperiments();
    select(windowCatalogue()->all().front().get());
    connect(m_experiments, &QComboBox::currentIndexChanged, this, [this] {
        select(windowCatalogue()->named(m_experiments->currentData().toString().toStdString()));
        Q_EMIT changed();
    });
    connect(m_x, &QComboBox::currentIndexChanged, this, &ExperimentForm::readAxes);
    connect(m_series, &QComboBox::currentIndexChanged, this, &ExperimentForm::readAxes);
    connect(reset, &QPushButton::clicked, this, [this] {
        *m_state = ParameterChoices(experiment());
        refresh();
        Q_EMIT changed();
    });
}

void ExperimentForm::fillExperiments() {
    auto* model = new QStandardItemModel(this);
    std::string topic;
    for (const Experiment& each : windowCatalogue()->all()) {
        if (each.topic != topic) {
            topic = each.topic;
            auto* heading = new QStandardItem(qt(topic));
            QFont bold = font();
            bold.setBold(true);
            heading->setFont(bold);
            heading->setFlags(Qt::NoItemFlags);
            model->appendRow(heading);
        }
        auto* item = new QStandardItem("  " + qt(each.title));
        item->setData(qt(each.id), Qt::UserRole);
        item->setToolTip(escaped(each.summary));
        model->appendRow(item);
    }
    m_experiments->setModel(model);
}

ParameterChoices& ExperimentForm::stateOf(const Experiment& experiment) {
    return m_states.try_emplace(experiment.id, experiment).first->second;
}

void ExperimentForm::setDevices(const Devices& devices) {
    m_devices = devices;
    refresh();
}

void ExperimentForm::select(const Experiment& experiment) {
    m_state = &stateOf(experiment);
    const QSignalBlocker quietExperiments(m_experiments);
    const QSignalBlocker quietX(m_x);
    const QSignalBlocker quietSeries(m_series);
    m_experiments->setCurrentIndex(m_experiments->findData(qt(experiment.id)));
    qDeleteAll(std::exchange(m_rows, {}));
    m_x->clear();
    m_series->clear();
    m_series->addItem("None", "");
    QWidget* before = m_series;
    for (const Parameter& parameter : experiment.parameters) {
        m_x->addItem(qt(parameter.label), qt(parameter.key));
        m_series->addItem(qt(parameter.label), qt(parameter.key));
        addRow(parameter);
        // New widgets would otherwise come last in the tab order.
        for (QWidget* control : m_rows.back()->findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
            if (control->focusPolicy() != Qt::NoFocus) {
                setTabOrder(std::exchange(before, control), control);
            }
        }
    }
    Q_EMIT experimentChanged();
    refresh();
}

void ExperimentForm::addRow(const Parameter& parameter) {
    auto* row = new ParameterRow(parameter, m_body);
    m_rows.push_back(row);
    m_rowLayout->addWidget(row);
    connect(row, &ParameterRow::mistyped, this, [this](const QString& reason) {
        refresh();
        Q_EMIT mistyped(reason);
    });
    connect(row, &ParameterRow::chosen, this, [this, &parameter](const Value& value, bool typed) {
        choose(parameter.key, value, typed);
    });
    connect(row, &ParameterRow::sweepTyped, this, [this, &parameter](const std::string& text) {
        m_state->sweeps.set(parameter.key, text);
        Q_EMIT refreshed();
        Q_EMIT changed();
    });
}

void ExperimentForm::choose(const std::string& key, const Value& value, bool typed) {
    try {
        m_state->choose(m_devices, key, value, typed);
    } catch (const InputError& error) {
        refresh();
        Q_EMIT mistyped(qt(error.what()));
        return;
    }
    refresh();
    Q_EMIT changed();
}

void ExperimentForm::readAxes() {
    m_state->setAxes(m_devices, m_x->currentData().toString().toStdString(),
                     m_series->currentData().toString().toStdString());
    refresh();
    Q_EMIT changed();
}

void ExperimentForm::refresh() {
    m_body->setVisible(!m_devices.empty());
    if (m_devices.empty()) {
        return;
    }
    const QSignalBlocker quietX(m_x);
    const QSignalBlocker quietSeries(m_series);
    m_x->setCurrentIndex(m_x->findData(qt(m_state->x)));
    m_series->setCurrentIndex(m_series->findData(qt(m_state->series)));

    const Params shown = m_state->shown(m_devices);
    const Scope scope(experiment().parameters, m_devices, shown);
    for (ParameterRow* row : m_rows) {
        const Parameter& parameter = row->parameter();
        const bool isAxis = parameter.key == m_state->x || parameter.key == m_state->series;
        row->setVisible(isAxis || !m_state->isSwept(parameter.key));
        if (isAxis) {
            const std::string* typed = m_state->sweeps.find(parameter.key);
            row->showSweep(parameter.key == m_state->x ? "swept along the x axis"
                                                       : "one curve for each",
                           typed ? *typed : "", usualSweep(*m_state, m_devices, parameter));
        } else {
            row->showValue(shown.at(parameter.key), scope.lowest(parameter),
                           scope.highest(parameter));
        }
    }
    Q_EMIT refreshed();
}

} // namespace stridescope
