#pragma once

#include "core/model/value.h"

#include <QSettings>
#include <array>
#include <optional>

namespace stridescope {

struct ParameterChoices;

enum class Theme { Desktop, Light, Dark };
inline constexpr std::array themeWords{"desktop", "light", "dark"};

/// Nothing for a word that names no theme.
std::optional<Theme> themeNamed(const QString& word);

/// The key of one preference, with its type and its default.
template <class Type>
struct Preference {
    const char* key;
    Type fallback{};
};

namespace preference {
inline const Preference<bool> live{"live", true};
inline const Preference<bool> showsTable{"table"};
inline const Preference<bool> showsNotes{"notes"};
inline const Preference<bool> cudaTerms{"cuda-terms"};
inline const Preference<bool> lastRunWentWrong{"last-run-went-wrong"};
inline const Preference<QByteArray> geometry{"geometry"};
inline const Preference<QString> experiment{"experiment"};
inline const Preference<QString> device{"device"};
inline const Preference<QStringList> recordings{"recordings"};
inline const Preference<QStringList> courseFiles{"course-files"};
inline const Preference<bool> solvesInCuda{"solves-in-cuda", true};
inline const Preference<QString> folder{"folder"};
} // namespace preference

/// What the window remembers between starts, in an INI file. Whatever is missing or not
/// understood takes its default, and keys from a later version are left alone.
class Preferences {
public:
    /// With an empty path nothing is read or kept.
    explicit Preferences(const QString& path);

    static QString defaultPath();

    bool hasFile() const { return m_file != nullptr; }

    template <class Type>
    Type get(const Preference<Type>& preference) const {
        return qvariant_cast<Type>(value(preference.key, preference.fallback));
    }
    template <class Type>
    void set(const Preference<Type>& preference, const std::type_identity_t<Type>& content) {
        setValue(preference.key, content);
    }

    Theme theme() const;
    void setTheme(Theme theme);

    void read(ParameterChoices& state) const;
    void write(const ParameterChoices& state);
    Params measuring() const;
    void setMeasuring(const Params& values);

private:
    QVariant value(const char* key, const QVariant& fallback = {}) const;
    void setValue(const char* key, const QVariant& value);

    std::unique_ptr<QSettings> m_file;
};

} // namespace stridescope
