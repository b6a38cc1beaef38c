#pragma once

#include "core/model/value.h"

#include <QSettings>

namespace stridescope {

struct ParameterChoices;

/// What the window remembers between starts, in an INI file. Whatever is missing or not
/// understood takes its default, and keys from a later version are left alone.
class Preferences {
public:
    /// With an empty path nothing is read or kept.
    explicit Preferences(const QString& path);

    static QString usualPath();

    QVariant value(const char* key, const QVariant& usual = {}) const;
    void set(const char* key, const QVariant& value);

    void read(ParameterChoices& state) const;
    void write(const ParameterChoices& state);
    Params measuring() const;
    void setMeasuring(const Params& values);

private:
    std::unique_ptr<QSettings> m_file;
};

} // namespace stridescope
