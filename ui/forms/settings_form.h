#pragma once

#include "core/model/value.h"

#include <QWidget>

namespace stridescope {

class ParameterRow;

/// The measuring settings.
class SettingsForm : public QWidget {
    Q_OBJECT
public:
    explicit SettingsForm(QWidget* parent = nullptr);

    const Params& values() const { return m_values; }
    /// Throws InputError. It does not emit changed().
    void setValues(const Params& values);

Q_SIGNALS:
    void changed();
    void mistyped(const QString& reason);

private:
    Params m_values;
    std::vector<ParameterRow*> m_rows;
};

} // namespace stridescope
