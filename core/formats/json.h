#pragma once

// Shared by the core's readers and writers. Nothing outside the core sees the JSON library.

#include "core/model/catalogue.h"
#include "core/model/errors.h"

#include <nlohmann/json.hpp>

namespace stridescope {

using Json = nlohmann::ordered_json;

/// Throws InputError for broken or too deeply nested text.
Json parseJson(std::string_view text);
/// One line, or indented. Bytes that are not UTF-8 are replaced.
std::string jsonText(const Json& json, bool indented);

/// An object with one line a key, and one for each item of the list `rows`, which must come last:
/// small, and easy to search and compare.
std::string jsonRows(const Json& json, const std::string& rows);

/// A value being read, with its path for messages. Every accessor throws InputError.
class Field {
public:
    explicit Field(const Json& json, std::string path = {})
        : m_json(&json), m_path(std::move(path)) {}

    bool isList() const { return m_json->is_array(); }
    bool has(const char* key) const;
    /// A missing member reads as empty, zero or false.
    Field operator[](const char* key) const;
    Field required(const char* key) const;
    std::vector<Field> items() const;
    Keyed<Field> members() const;

    std::string text() const;
    std::int64_t integer() const;
    double number() const;
    bool flag() const;
    Value value() const;
    /// The enumerator whose word this is, or `other` for a word that is missing or new to us.
    template <class Enum, std::size_t Count>
    Enum oneOf(const std::array<const char*, Count>& words, Enum other) const {
        const auto found = std::ranges::find(words, text());
        return found == words.end() ? other : static_cast<Enum>(found - words.begin());
    }

    [[noreturn]] void refuse(const std::string& why) const;

private:
    const Json* m_json;
    std::string m_path;
};

/// Refuses a file of another kind, or of a later version than `newest`.
void checkFormat(const Field& root, const std::string& format, int newest);

Json toJson(const Value& value);
Json toJson(const Params& params);
Json toJson(const Request& request);
Json toJson(const DeviceInfo& device);
Json toJson(const Labels& labels);
Json toJson(const RunStarted& start);
Json toJson(const Point& point);
/// What kind of note it is, and its values. Its words are saved beside this.
Json detailsJson(const Note& note);
Json toJson(const RunFinished& end);
Json toJson(const Event& event);
Json toJson(const RunRecord& record);

Params paramsFrom(const Field& field);
Request requestFrom(const Field& field);
DeviceInfo deviceFrom(const Field& field);
Labels labelsFrom(const Field& field);
RunStarted startFrom(const Field& field, const Catalogue& catalogue);
Point pointFrom(const Field& field);
Note noteFrom(const Field& text, const Field& details);
RunFinished endFrom(const Field& field);
/// Nothing for a kind of event that is new to us.
std::optional<Event> eventFrom(const Field& field, const Catalogue& catalogue);
/// A whole run file, checked.
RunRecord recordFrom(const Field& root, const Catalogue& catalogue);

template <class Items>
Json jsonArray(const Items& items) {
    Json array = Json::array();
    for (const auto& item : items) {
        array.push_back(toJson(item));
    }
    return array;
}

} // namespace stridescope
