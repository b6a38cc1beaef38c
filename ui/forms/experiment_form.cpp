#include "ui/forms/experiment_form.h"

#include "core/model/scope.h"
#include "ui/forms/parameter_row.h"
#include "ui/state/strings.h"
#include "ui/widgets/controls.h"

#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <QStandardItemModel>

namespace stridescope {
namespace {

QComboBox* makeCombo(const QString& name, const QString& spoken) {
    auto* combo = named(new QComboBox, name, spoken);
    combo->setMaxVisibleItems(30);
    combo->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    return combo;
}

std::string keyIn(const QComboBox& combo) {
    return combo.currentData().toString().toStdString();
}

} // namespace

ExperimentForm::ExperimentForm(RequestModel& request, QWidget* parent)
    : QWidget(parent), m_request(request), m_experiments(makeCombo("experiment", "Experiment")),
      m_x(makeCombo("x-axis", "X axis")), m_series(makeCombo("series", "One curve for each")),
      m_summary(plainLabel("summary-of-experiment")), m_body(new QWidget),
      m_rowLayout(new QVBoxLayout) {
    m_x->setToolTip("The parameter that changes along the x axis.");
    m_series->setToolTip("A second parameter, which gets one curve for each of its values.");
    auto* reset = named(new QPushButton("Reset to the device's defaults"), "reset");

    auto* axes = new QGridLayout;
    axes->addWidget(labelFor(m_x, "&X axis"), 0, 0);
    axes->addWidget(m_x, 0, 1);
    axes->addWidget(labelFor(m_series, "One &curve per"), 1, 0);
    axes->addWidget(m_series, 1, 1);
    axes->setColumnStretch(1, 1);
    axes->setVerticalSpacing(3);
    m_rowLayout->setSpacing(7);
    QBoxLayout* body = withoutMargins(inColumn({axes, m_rowLayout, reset}));
    body->insertSpacing(1, 2);
    m_body->setLayout(body);
    QBoxLayout* head = inRow({labelFor(m_experiments, "&Experiment"), {m_experiments, 1}});
    setLayout(withoutMargins(inColumn({head, m_summary, m_body, spring})));

    refresh();

    connect(&request, &RequestModel::changed, this, &ExperimentForm::refresh);
    whenTermsChange(this, [this] {
        const QSignalBlocker quiet(m_experiments);
        m_experiments->clear();
        m_shown = nullptr;
        refresh();
    });
    connect(m_experiments, &QComboBox::currentIndexChanged, this,
            [this] { m_request.setExperiment(*m_request.find(keyIn(*m_experiments))); });
    for (const QComboBox* axis : {m_x, m_series}) {
        connect(axis, &QComboBox::currentIndexChanged, this,
                [this] { m_request.setAxes(keyIn(*m_x), keyIn(*m_series)); });
    }
    connect(reset, &QPushButton::clicked, &request, &RequestModel::reset);
}

void ExperimentForm::fillExperiments() {
    auto* model = new QStandardItemModel(m_experiments);
    std::string topic;
    for (const Experiment* listed : m_request.experiments()) {
        const Experiment& each = *listed;
        if (each.topic != topic) {
            topic = each.topic;
            auto* heading = new QStandardItem(qt(topic));
            QFont bold = font();
            bold.setBold(true);
            heading->setFont(bold);
            heading->setFlags(Qt::NoItemFlags);
            model->appendRow(heading);
        }
        auto* item = new QStandardItem(qt(each.title));
        item->setData(QString::fromStdString(each.id), Qt::UserRole);
        item->setToolTip(escaped(each.summary));
        model->appendRow(item);
    }
    m_experiments->setModel(model);
}

void ExperimentForm::buildRows() {
    const Experiment& experiment = m_request.experiment();
    m_shown = &experiment;
    const QSignalBlocker quietExperiments(m_experiments);
    // The catalogue may have grown, and a kernel file may have a new title.
    if (m_experiments->findText(qt(experiment.title)) < 0 ||
        m_experiments->findData(QString::fromStdString(experiment.id)) < 0) {
        fillExperiments();
    }
    m_experiments->setCurrentIndex(m_experiments->findData(QString::fromStdString(experiment.id)));

    m_summary->setText(qt(experiment.summary + " " + experiment.caution).trimmed());

    m_moved.clear();
    m_values = {};
    qDeleteAll(std::exchange(m_rows, {}));
    m_x->clear();
    m_series->clear();
    m_series->addItem("(one curve only)", "");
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
}

void ExperimentForm::addRow(const Parameter& parameter) {
    auto* row = new ParameterRow(parameter, m_body);
    m_rows.push_back(row);
    m_rowLayout->addWidget(row);
    connect(row, &ParameterRow::mistyped, &m_request, &RequestModel::refuse);
    connect(row, &ParameterRow::chosen, this, [this, &parameter](const Value& value, bool typed) {
        choose(parameter, value, typed);
    });
    connect(row, &ParameterRow::sweepTyped, this, [this, &parameter](const std::string& text) {
        m_moved.clear();
        m_request.setSweep(parameter.key, text);
    });
}

void ExperimentForm::choose(const Parameter& parameter, const Value& value, bool typed) {
    const Params before = m_values;
    m_moved.clear();
    m_request.setValue(parameter.key, value, typed);
    m_cause = parameter.label + " changed this to";
    for (ParameterRow* row : m_rows) {
        const std::string& key = row->parameter().key;
        if (key != parameter.key && !m_request.choices().isSwept(key) && before.contains(key) &&
            before.at(key) != m_values.at(key)) {
            m_moved.insert(key);
            row->showMove(m_cause);
        }
    }
}

void ExperimentForm::noteMoves(const Params& shown) {
    const Params before = std::exchange(m_values, shown);
    const std::string& device = m_request.devices().front().name;
    const bool isOtherDevice = std::exchange(m_device, device) != device;
    if (before != shown || isOtherDevice) {
        m_moved.clear();
    }
    // Each device has its own limits, and its own defaults for what the user has not set.
    for (const auto& [key, value] : isOtherDevice ? before : Params{}) {
        if (value != shown.at(key)) {
            m_moved.insert(key);
            m_cause = m_request.choices().wanted.empty() ? "This device's default is"
                                                         : "On this device it is";
        }
    }
}

void ExperimentForm::refresh() {
    const QSignalBlocker quietX(m_x);
    const QSignalBlocker quietSeries(m_series);
    if (m_shown != &m_request.experiment()) {
        buildRows();
    }
    // The sliders wait for the devices that limit them.
    const Devices& devices = m_request.devices();
    m_body->setVisible(!devices.empty());
    if (devices.empty()) {
        return;
    }
    const ParameterChoices& choices = m_request.choices();
    m_x->setCurrentIndex(m_x->findData(qt(choices.x)));
    m_series->setCurrentIndex(m_series->findData(qt(choices.series)));

    const Params shown = choices.shown(devices);
    noteMoves(shown);
    const Scope scope(m_shown->parameters, devices, shown);
    for (ParameterRow* row : m_rows) {
        const Parameter& parameter = row->parameter();
        const bool isAxis = parameter.key == choices.x || parameter.key == choices.series;
        row->setVisible(isAxis || !choices.isSwept(parameter.key));
        if (isAxis) {
            const std::string* typed = choices.sweeps.find(parameter.key);
            row->showSweep(parameter.kind == Kind::Magnitude ? "These are powers of two: 3 means 8."
                           : parameter.key == choices.x      ? "These values go along the x axis."
                                                             : "Each value gets its own curve.",
                           typed ? *typed : "", m_request.defaultSweep(parameter));
        } else {
            row->showValue(m_request, scope);
            if (m_moved.contains(parameter.key)) {
                row->showMove(m_cause);
            }
        }
        const bool isStuck = parameter.key == choices.x && choices.series.empty() &&
                             parameter.ceiling &&
                             scope.lowest(parameter) == scope.highest(parameter);
        row->showRemark(
            isStuck ? qt("The curve has only one point: " + parameter.ceiling(scope).reason + ".")
                    : "");
    }
}

} // namespace stridescope
