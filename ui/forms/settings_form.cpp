#include "ui/forms/settings_form.h"

#include "core/model/settings.h"
#include "ui/forms/parameter_row.h"

#include <QBoxLayout>

namespace stridescope {

SettingsForm::SettingsForm(RequestModel& request, QWidget* parent) : QWidget(parent) {
    auto* layout = new QVBoxLayout(this);
    for (const Parameter& parameter : settingParameters()) {
        auto* row = new ParameterRow(parameter, this);
        layout->addWidget(row);
        const auto refresh = [row, &request, &parameter] {
            // The field takes larger values; a slider that reached them would make long runs too
            // easy.
            constexpr std::int64_t sliderEnd = 1024;
            row->showValue(request.measuring().at(parameter.key), parameter.min, sliderEnd);
            row->setEnabled(!request.isRecorded());
        };
        refresh();
        connect(&request, &RequestModel::changed, row, refresh);
        connect(row, &ParameterRow::mistyped, &request, &RequestModel::refuse);
        connect(row, &ParameterRow::chosen, this, [&request, &parameter](const Value& value) {
            request.setMeasuring(parameter.key, value);
        });
    }
    layout->addStretch();
}

} // namespace stridescope
