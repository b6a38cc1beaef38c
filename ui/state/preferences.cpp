#include "ui/state/preferences.h"

#include "core/model/errors.h"
#include "core/model/settings.h"
#include "ui/state/parameter_choices.h"
#include "ui/state/strings.h"

#include <QStandardPaths>

namespace stridescope {
namespace {

constexpr int formatVersion = 1;

std::optional<Value> parsed(const Parameter& parameter, const QVariant& text) {
    try {
        return parseValue(parameter, text.toString().toStdString());
    } catch (const InputError&) {
        return std::nullopt;
    }
}

} // namespace

std::optional<Theme> themeNamed(const QString& word) {
    const auto* found = std::ranges::find(themeWords, word);
    return found == themeWords.end()
               ? std::nullopt
               : std::optional(static_cast<Theme>(found - themeWords.begin()));
}

Preferences::Preferences(const QString& path)
    : m_file(path.isEmpty() ? nullptr : std::make_unique<QSettings>(path, QSettings::IniFormat)) {
    if (!value("version").isValid()) {
        setValue("version", formatVersion);
    }
}

QString Preferences::defaultPath() {
    return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) +
           "/stridescope/settings.ini";
}

QVariant Preferences::value(const char* key, const QVariant& fallback) const {
    return m_file ? m_file->value(key, fallback) : fallback;
}

void Preferences::setValue(const char* key, const QVariant& value) {
    if (m_file && value.isValid()) {
        m_file->setValue(key, value);
    } else if (m_file) {
        m_file->remove(key);
    }
}

Theme Preferences::theme() const {
    return themeNamed(value("theme").toString()).value_or(Theme::Desktop);
}

void Preferences::setTheme(Theme theme) {
    setValue("theme", themeWords.at(static_cast<std::size_t>(theme)));
}

void Preferences::read(ParameterChoices& state) const {
    const std::string group = "experiment-" + state.experiment->id + "/";
    const auto text = [&](const std::string& key) { return value((group + key).c_str()); };
    const Parameters& parameters = state.experiment->parameters;
    for (const Parameter& parameter : parameters) {
        if (const std::optional<Value> wanted = parsed(parameter, text("value-" + parameter.key))) {
            state.wanted.set(parameter.key, *wanted);
        }
        state.sweeps.set(parameter.key, text("sweep-" + parameter.key).toString().toStdString());
    }
    const std::string x = text("x").toString().toStdString();
    const std::string series = text("series").toString().toStdString();
    if (findParameter(parameters, x)) {
        state.x = x;
        state.series = series != x && findParameter(parameters, series) ? series : "";
    }
}

void Preferences::write(const ParameterChoices& state) {
    const std::string group = "experiment-" + state.experiment->id + "/";
    const auto put = [&](const std::string& key, const std::string& text) {
        setValue((group + key).c_str(), text.empty() ? QVariant() : qt(text));
    };
    for (const Parameter& parameter : state.experiment->parameters) {
        const Value* wanted = state.wanted.find(parameter.key);
        const std::string* sweep = state.sweeps.find(parameter.key);
        put("value-" + parameter.key, wanted ? valuesText(parameter, {*wanted}) : "");
        put("sweep-" + parameter.key, sweep ? *sweep : "");
    }
    put("x", state.x);
    put("series", state.series);
}

Params Preferences::measuring() const {
    Params values;
    for (const Parameter& parameter : settingParameters()) {
        if (const auto kept = parsed(parameter, value(("measuring/" + parameter.key).c_str()))) {
            values.set(parameter.key, *kept);
        }
    }
    return values;
}

void Preferences::setMeasuring(const Params& values) {
    for (const Parameter& parameter : settingParameters()) {
        setValue(("measuring/" + parameter.key).c_str(),
                 qt(valuesText(parameter, {values.at(parameter.key)})));
    }
}

} // namespace stridescope
