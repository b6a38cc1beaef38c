#include "ui/forms/slider_strip.h"

#include "core/model/scope.h"
#include "ui/forms/parameter_row.h"
#include "ui/state/request_model.h"
#include "ui/state/run_list_model.h"
#include "ui/state/terms_choice.h"

#include <QGridLayout>

#include <algorithm>
#include <utility>

namespace stridescope {

SliderStrip::SliderStrip(RequestModel& request, const RunListModel& runs, int columns, int rows)
    : m_request(request), m_runs(runs), m_columns(columns), m_most(columns * rows) {
    setObjectName("slider-strip");
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(8, 0, 8, 0);
    grid->setHorizontalSpacing(20);
    grid->setVerticalSpacing(2);
    connect(&request, &RequestModel::changed, this, &SliderStrip::refresh);
    connect(&runs, &RunListModel::changed, this, &SliderStrip::refresh);
    whenTermsChange(this, [this] {
        qDeleteAll(std::exchange(m_rows, {}));
        refresh();
    });
}

void SliderStrip::showEvent(QShowEvent* /*event*/) {
    refresh();
}

void SliderStrip::refresh() {
    if (!isVisible()) {
        return;
    }
    const ParameterChoices& choices = m_request.choices();
    const Parameters& parameters = choices.experiment->parameters;
    const Devices& devices = m_request.devices();
    std::vector<const Parameter*> wanted;
    for (const Parameter& parameter : parameters) {
        if (!devices.empty() && !choices.isSwept(parameter.key) && std::ssize(wanted) < m_most) {
            wanted.push_back(&parameter);
        }
    }
    if (!std::ranges::equal(wanted, m_rows, {}, {},
                            [](const ParameterRow* row) { return &row->parameter(); })) {
        qDeleteAll(std::exchange(m_rows, {}));
        for (const Parameter* parameter : wanted) {
            const auto place = static_cast<int>(m_rows.size());
            ParameterRow* row = m_rows.emplace_back(new ParameterRow(*parameter, this));
            static_cast<QGridLayout*>(layout())->addWidget(row, place / m_columns,
                                                           place % m_columns);
            connect(row, &ParameterRow::chosen, this, [this, parameter](const Value& value) {
                m_request.setValue(parameter->key, value, false);
            });
            row->show();
        }
    }
    if (m_rows.empty()) {
        return;
    }
    // A lesson may replay another device's recording, which has that device's values.
    const Run* run = m_runs.selected();
    const RunRecord* replay =
        run && run->role == Run::Role::Recording ? run->record.get() : nullptr;
    if (replay &&
        (replay->points.empty() || replay->start.request.experiment != choices.experiment->id ||
         (m_request.isRecorded() && replay->deviceNames() == devices.front().name))) {
        replay = nullptr;
    }
    const Scope scope(parameters, replay ? replay->start.devices : devices,
                      replay ? replay->points.front().params : choices.shown(devices));
    for (ParameterRow* row : m_rows) {
        const Parameter& parameter = row->parameter();
        if (replay) {
            row->showValue(scope.value(parameter.key), scope.lowest(parameter),
                           scope.highest(parameter));
            row->showSpan(distinctValues(replay->points, parameter.key));
        } else {
            row->showValue(m_request, scope);
        }
        row->showSliderAlone();
    }
}

} // namespace stridescope
