#pragma once

// Shared by the core's readers and writers. Nothing outside the core sees the JSON library.

#include "core/model/catalogue.h"
#include "core/model/errors.h"
#include "core/model/limits.h"

#include <nlohmann/json.hpp>

#include <span>

namespace stridescope {

using Json = nlohmann::ordered_json;

/// Throws InputError for broken or too deeply nested text.
Json parseJson(std::string_view text);
/// One line, or indented. Bytes that are not UTF-8 are replaced, and terms are OpenCL's.
std::string jsonText(const Json& json, bool indented);
/// An object with one line a key, and one for each item of the list `rows`, which comes last:
/// small, and easy to search and compare.
std::string jsonRows(const Json& json, const std::string& rows);

enum Habit {
    Required = 1,
    Sparse = 2,  ///< It is not written while it is empty, zero, false or the first word.
    AsLines = 4, ///< Text that may be a list of its lines, which is easier to edit by hand.
    Loose = 8,   ///< It may have any keys, even where the file around it may not.
    Strict = 16, ///< A word that is new to us is refused. Otherwise the default stands for it.
    Prose = 32,  ///< Text that gets placeholders for its terms when it is read.
};

struct Range {
    double least = -0x1p1000;
    double most = 0x1p1000;
    const char* words = nullptr; ///< They complete "must be", where the numbers would read badly.
    bool allowsZero = false;
};

// Bounded so that no size, axis or ratio that is worked out from them can overflow.
constexpr Range anAmount{0, 0x1p60, "from 0 to 2^60"};
constexpr Range aFigure{1e-30, 1e30, "0, or from 1e-30 to 1e30", true};
constexpr Range aboveZero{1e-30, 1e30, "above 0, and from 1e-30 to 1e30"};
constexpr Range aNumber{0, 1'000'000};

struct MostItems {
    std::size_t count = limits::samplesPerRun;
};

/// How a member stands in a file. What holds for a list or a map holds for each of its items.
struct Rule {
    int habits = 0;
    Range range;
    MostItems items;
    std::span<const char* const> words; ///< Those of an enumeration, in order.

    void add(Habit habit) { habits |= habit; }
    void add(const Range& given) { range = given; }
    void add(MostItems given) { items = given; }
    void add(std::span<const char* const> given) { words = given; }
    bool has(Habit habit) const { return (habits & habit) != 0; }
};

/// A place in JSON that is being read or written. A type lists its members once, in a function
/// `fields(const Field&, Type&)`, which serves both directions. A member that is missing or null
/// keeps its default. Reading throws InputError, which names the place.
class Field {
public:
    explicit Field(const Json& json, const Catalogue* catalogue = nullptr, std::string path = {})
        : m_json(const_cast<Json*>(&json)), m_catalogue(catalogue), m_path(std::move(path)) {}
    static Field into(Json& json, const Catalogue* catalogue = nullptr);

    /// Reads or writes a member. In place of a value, a function may list a group of members.
    template <class Type, class... Rules>
    void operator()(const char* key, Type&& value, const Rules&... rules) const {
        Rule rule;
        (rule.add(rules), ...);
        if (m_isRead) {
            Field member = rule.has(Required) ? required(key) : (*this)[key];
            member.m_asked = rule.has(Loose) ? nullptr : m_asked;
            member.pass(value, rule);
            return;
        }
        Json json;
        into(json, m_catalogue).pass(value, rule);
        constexpr bool isOptional = requires { *value; };
        if (!rule.has(Sparse) || !(isOptional ? json.is_null() : isBlank(json, rule))) {
            (*m_json)[key] = std::move(json);
        }
    }

    /// A member for other programs, which follows from the rest and so is not read.
    template <class Type, class... Rules>
    void derived(const char* key, Type value, const Rules&... rules) const {
        if (!m_isRead) {
            (*this)(key, value, rules...);
        }
    }

    /// Refuses a file of another kind, or of a later version than `newest`. Gives its version.
    int format(const std::string& name, int newest) const;

    /// Reads or writes the value at this place.
    template <class Type>
    void pass(Type& value, const Rule& rule = {}) const;

    bool isRead() const { return m_isRead; }
    const Catalogue& catalogue() const { return *m_catalogue; }
    const Json& json() const { return *m_json; }
    bool has(const char* key) const { return m_json->contains(key) && !(*m_json)[key].is_null(); }
    Field operator[](const char* key) const;
    Field required(const char* key) const;
    Field item(std::size_t place) const;
    /// The length of a list.
    std::size_t size(MostItems most = {}) const;
    /// Calls `read`, and then refuses each key that it did not ask for.
    void strictly(const std::function<void(const Field&)>& read) const;
    [[noreturn]] void refuse(const std::string& why) const;

private:
    using Asked = std::map<const Json*, std::pair<std::string, std::vector<std::string>>>;

    static bool isBlank(const Json& json, const Rule& rule);
    Field inner(const Json& json, std::string path) const;
    std::vector<std::string> keys() const;
    void passPlain(bool& flag, const Rule& rule) const;
    void passPlain(double& number, const Rule& rule) const;
    void passPlain(std::int64_t& number, const Rule& rule) const;
    void passPlain(std::string& text, const Rule& rule) const;
    void passPlain(Value& value, const Rule& rule) const;
    std::size_t passedWord(std::size_t place, const Rule& rule) const;

    Json* m_json;
    const Catalogue* m_catalogue;
    std::string m_path;
    bool m_isRead = true;
    Asked* m_asked = nullptr;
};

/// A file holds the text of code, beside the id that it runs under. What is read is not trusted.
void sourceField(const Field& field, const char* key, const std::string& experiment, Source& source,
                 Habit habit = Sparse);
void includedFilesField(const Field& field, Source& source, Habit habit = Sparse);
/// People count launches from 1.
void launchField(const Field& field, std::int64_t& number);
/// Its experiment must be known already.
void fields(const Field& field, Request& request);
void fields(const Field& field, DeviceInfo& device);
void fields(const Field& field, Point& point);
void fields(const Field& field, Location& location);
void fields(const Field& field, Diagnostic& diagnostic);
/// One line of a journal. A kind of event that is new to us is read as nothing.
void fields(const Field& field, std::optional<Event>& event);
/// A whole run file, which is checked when it is read.
void fields(const Field& field, RunRecord& record);

template <class Type>
void Field::pass(Type& value, const Rule& rule) const {
    if constexpr (requires { fields(*this, value); }) {
        fields(*this, value);
    } else if constexpr (std::is_invocable_v<Type, Field>) {
        value(*this);
    } else if constexpr (requires { passPlain(value, rule); }) {
        passPlain(value, rule);
    } else if constexpr (std::is_enum_v<Type>) {
        if (const auto place = passedWord(static_cast<std::size_t>(value), rule); m_isRead) {
            value = static_cast<Type>(place);
        }
    } else if constexpr (std::is_integral_v<Type>) {
        auto wide = static_cast<std::int64_t>(value);
        if (passPlain(wide, rule); m_isRead) {
            value = static_cast<Type>(wide);
        }
    } else if constexpr (requires { value.has_value(); }) {
        if (m_isRead ? !m_json->is_null() : value.has_value()) {
            pass(m_isRead ? value.emplace() : *value, rule);
        }
    } else if constexpr (requires { value.use_count(); }) {
        using Held = std::remove_const_t<typename Type::element_type>;
        if (m_isRead && !m_json->is_null()) {
            value = std::make_shared<Held>();
        }
        if (value) {
            pass(const_cast<Held&>(*value), rule);
        }
    } else if constexpr (requires { typename Type::Entry; }) {
        if (!m_isRead) {
            *m_json = Json::object();
        }
        for (const std::string& key : keys()) {
            value.set(key, {});
        }
        for (const auto& [key, held] : value) {
            // The keys are data here, so any of them is allowed.
            (*this)[key.c_str()].pass(const_cast<typename Type::Entry::second_type&>(held), rule);
        }
    } else {
        m_isRead ? value.clear() : void(*m_json = Json::array());
        for (std::size_t i = 0; i < (m_isRead ? size(rule.items) : value.size()); ++i) {
            item(i).pass(m_isRead ? value.emplace_back() : value[i], rule);
        }
    }
}

template <class Type>
Json toJson(const Type& value, const Catalogue* catalogue = nullptr) {
    Json json;
    // Writing changes nothing.
    Field::into(json, catalogue).pass(const_cast<Type&>(value));
    return json;
}

template <class Type>
Type readFrom(const Field& field, Type value = {}) {
    field.pass(value);
    return value;
}

/// Makes a variant hold its alternative at this place, and lists the members of that.
template <class... Types>
void passAlternative(std::variant<Types...>& variant, std::size_t place, const auto& pass) {
    std::size_t next = 0;
    ((next++ == place && variant.index() != place ? void(variant = Types{}) : void()), ...);
    std::visit(pass, variant);
}

} // namespace stridescope
