#include "core/formats/json.h"

#include "core/model/limits.h"
#include "core/model/strings.h"
#include "core/model/terms.h"

#include <fmt/format.h>

#include <cmath>

namespace stridescope {
namespace {

/// Objects keep their keys in order and search them one by one, so a wide one is slow to read.
constexpr int mostMembers = 1000;
/// Twice what the largest run needs. More would take gigabytes to hold.
constexpr std::int64_t mostValues = 3 * limits::samplesPerRun;

/// Looks at the brackets alone, before the parser builds anything.
void checkShape(std::string_view text) {
    std::vector<int> members;
    std::int64_t values = 0;
    bool inString = false;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char letter = text[i];
        if (inString) {
            i += letter == '\\' ? 1 : 0;
            inString = letter != '"';
        } else if (letter == '"') {
            inString = true;
        } else if (letter == '{' || letter == '[') {
            members.push_back(0);
            if (std::ssize(members) > limits::jsonDepth) {
                throw InputError(
                    fmt::format("it is nested deeper than the limit of {}", limits::jsonDepth));
            }
        } else if ((letter == '}' || letter == ']') && !members.empty()) {
            members.pop_back();
        } else if (letter == ',' && ++values > mostValues) {
            throw InputError(fmt::format("it holds more than {} values", mostValues));
        } else if (letter == ':' && !members.empty() && ++members.back() > mostMembers) {
            throw InputError(fmt::format("an object has more than {} keys", mostMembers));
        }
    }
}

} // namespace

Json parseJson(std::string_view text) {
    checkShape(text);
    try {
        return Json::parse(text);
    } catch (const Json::exception& error) {
        const std::string_view message = error.what();
        throw InputError("it is cut short or is not JSON: " +
                         printable(message.substr(message.find(']') + 2, 200)));
    }
}

std::string jsonText(const Json& json, bool indented) {
    return inTerms(json.dump(indented ? 2 : -1, ' ', false, Json::error_handler_t::replace));
}

std::string jsonRows(const Json& json, const std::string& rows) {
    std::string text = "{\n";
    for (const auto& [key, value] : json.items()) {
        if (key != rows) {
            text += fmt::format("\"{}\": {},\n", key, jsonText(value, false));
        }
    }
    const auto lines = listOf(json.at(rows), [](const Json& row) { return jsonText(row, false); });
    return fmt::format("{}\"{}\": [\n{}\n]}}\n", text, rows, joined(lines, ",\n"));
}

Field Field::into(Json& json, const Catalogue* catalogue) {
    Field field(json, catalogue);
    field.m_isRead = false;
    return field;
}

bool Field::isBlank(const Json& json, const Rule& rule) {
    return json.is_string() ? json == Json(rule.words.empty() ? "" : rule.words.front())
                            : json.empty() || json == 0 || json == false;
}

Field Field::inner(const Json& json, std::string path) const {
    Field field(json, m_catalogue, std::move(path));
    field.m_isRead = m_isRead;
    field.m_asked = m_asked;
    return field;
}

std::vector<std::string> Field::keys() const {
    if (!m_json->is_object() && !m_json->is_null()) {
        refuse("must be an object");
    }
    std::vector<std::string> all;
    for (const auto& member : m_json->items()) {
        all.push_back(member.key());
    }
    return all;
}

Field Field::operator[](const char* key) const {
    static const Json missing;
    if (!m_isRead) {
        return inner((*m_json)[key], {});
    }
    if (!m_json->is_object() && !m_json->is_null()) {
        refuse("must be an object");
    }
    if (m_asked) {
        auto& [path, asked] = (*m_asked)[m_json];
        path = m_path;
        addIfNew(asked, std::string(key));
    }
    const auto found = m_json->find(key);
    return inner(found == m_json->end() ? missing : *found,
                 m_path.empty() ? key : m_path + "." + key);
}

Field Field::required(const char* key) const {
    Field member = (*this)[key];
    if (m_isRead && member.m_json->is_null()) {
        member.refuse("is missing");
    }
    return member;
}

Field Field::item(std::size_t place) const {
    return inner((*m_json)[place], m_isRead ? fmt::format("{}[{}]", m_path, place) : "");
}

std::size_t Field::size(MostItems most) const {
    if (!m_json->is_array() && !m_json->is_null()) {
        refuse("must be a list");
    }
    if (m_json->size() > most.count) {
        refuse(fmt::format("is longer than the limit of {}", most.count));
    }
    return m_json->size();
}

void Field::strictly(const std::function<void(const Field&)>& read) const {
    Asked asked;
    Field watched = *this;
    watched.m_asked = &asked;
    read(watched);
    for (const auto& [json, place] : asked) {
        const Field object(*json, nullptr, place.first);
        for (const std::string& key : object.keys()) {
            if (!isAmong(key, place.second)) {
                object[key.c_str()].refuse("is not one of " + joined(place.second, ", "));
            }
        }
    }
}

void Field::passPlain(bool& flag, const Rule& /*rule*/) const {
    if (!m_isRead) {
        *m_json = flag;
    } else if (!m_json->is_null()) {
        m_json->is_boolean() ? void(flag = m_json->get<bool>()) : refuse("must be true or false");
    }
}

void Field::passPlain(double& number, const Rule& rule) const {
    if (!m_isRead) {
        *m_json = number;
        return;
    }
    if (!m_json->is_null()) {
        m_json->is_number() ? void(number = m_json->get<double>()) : refuse("must be a number");
    }
    if (const Range& range = rule.range;
        (number < range.least || number > range.most) && (!range.allowsZero || number != 0)) {
        refuse("must be " + (range.words
                                 ? range.words
                                 : fmt::format("from {:.0f} to {:.0f}", range.least, range.most)));
    }
}

void Field::passPlain(std::int64_t& number, const Rule& rule) const {
    if (!m_isRead) {
        *m_json = number;
        return;
    }
    auto real = static_cast<double>(number);
    passPlain(real, rule);
    if (real != std::floor(real) || std::abs(real) > 0x1p62) {
        refuse("must be a whole number of at most 2^62");
    }
    number = m_json->is_null() ? number : m_json->get<std::int64_t>();
}

void Field::passPlain(std::string& text, const Rule& rule) const {
    if (!m_isRead) {
        const bool isList = rule.has(AsLines) && text.find('\n') != std::string::npos;
        *m_json = isList ? Json(split(text, '\n')) : Json(text);
    } else if (rule.has(AsLines) && m_json->is_array()) {
        text = joined(readFrom<std::vector<std::string>>(*this), "\n");
    } else if (!m_json->is_null()) {
        m_json->is_string() ? void(text = m_json->get<std::string>()) : refuse("must be text");
        if (rule.has(Prose)) {
            text = withPlaceholders(text);
        }
    }
}

void Field::passPlain(Value& value, const Rule& rule) const {
    passAlternative(value, m_isRead ? std::size_t{m_json->is_string()} : value.index(),
                    [&](auto& held) { this->passPlain(held, rule); });
}

std::size_t Field::passedWord(std::size_t place, const Rule& rule) const {
    std::string word = rule.words[place];
    passPlain(word, {});
    const auto found = std::ranges::find(rule.words, word);
    if (found == rule.words.end() && rule.has(Strict)) {
        refuse("must be one of " + joined({rule.words.begin(), rule.words.end()}, ", "));
    }
    return found == rule.words.end() ? place : found - rule.words.begin();
}

void Field::refuse(const std::string& why) const {
    throw InputError(fmt::format("{} {}", m_path.empty() ? "its content" : printable(m_path), why));
}

int Field::format(const std::string& name, int newest) const {
    std::string found = m_isRead ? "" : name;
    std::int64_t version = newest;
    (*this)("format", found);
    if (found != name) {
        throw InputError(fmt::format("it is not a {} file", name));
    }
    (*this)("version", version, Required);
    if (version < 1 || version > newest) {
        throw InputError(fmt::format("it has format version {}, and this program reads versions 1 "
                                     "to {}. Open it with a newer Stridescope",
                                     version, newest));
    }
    return static_cast<int>(version);
}

} // namespace stridescope
