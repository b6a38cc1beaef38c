#include "ui/forms/settings_form.h"

#include "core/model/settings.h"
#include "ui/forms/parameter_row.h"

#include <QBoxLayout>

namespace stridescope {

SettingsForm::SettingsForm(QWidget* parent) : QWidget(parent) {
    auto* layout = new QVBoxLayout(this);
    for (const Parameter& parameter : settingParameters()) {
        auto* row = new ParameterRow(parameter, this);
        m_rows.push_back(row);
        layout->addWidget(row);
        connect(row, &ParameterRow::mistyped, this, [this](const QString& reason) {
            setValues(m_values);
            Q_EMIT mistyped(reason);
        });
        connect(row, &ParameterRow::chosen, this, [this, &parameter](const Value& value) {
            m_values.set(parameter.key, value);
            setValues(m_values);
            Q_EMIT changed();
        });
    }
    layout->addStretch();
    setValues({});
}

void SettingsForm::setValues(const Params& values) {
    // The field takes larger values; a slider that reached them would make long runs too easy.
    constexpr std::int64_t sliderEnd = 1024;
    m_values = resolvedSettings(values);
    for (ParameterRow* row : m_rows) {
        row->showValue(m_values.at(row->parameter().key), row->parameter().min, sliderEnd);
    }
}

} // namespace stridescope
