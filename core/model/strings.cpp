#include "core/model/strings.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace stridescope {

std::string lowerCase(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) {
        if (letter >= 'A' && letter <= 'Z') {
            letter = static_cast<char>(letter - 'A' + 'a');
        }
    }
    return lower;
}

std::string_view trimmed(std::string_view text) {
    // Some drivers count the terminating zero as part of a name.
    constexpr std::string_view blanks(" \t\r\n\0", 5);
    const std::size_t first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos) {
        return {};
    }
    return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (std::size_t end = text.find(separator); end != std::string_view::npos;
         end = text.find(separator)) {
        parts.push_back(text.substr(0, end));
        text.remove_prefix(end + 1);
    }
    parts.push_back(text);
    return parts;
}

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
    return fmt::format("{}", fmt::join(parts, separator));
}

std::string replaced(std::string_view text, std::string_view part, std::string_view by) {
    std::string result;
    for (std::size_t at = text.find(part); at != std::string_view::npos; at = text.find(part)) {
        result.append(text.substr(0, at)).append(by);
        text.remove_prefix(at + part.size());
    }
    return result.append(text);
}

std::string withLineFeeds(std::string_view text) {
    return replaced(replaced(text, "\r\n", "\n"), "\r", "\n");
}

std::string singular(std::string plural) {
    const std::size_t end = std::min(plural.find(' '), plural.size());
    return end > 0 && plural[end - 1] == 's' ? plural.erase(end - 1, 1) : plural;
}

std::string printable(std::string_view text) {
    std::string clean(text);
    for (char& letter : clean) {
        if ((static_cast<unsigned char>(letter) < ' ' && letter != '\n') || letter == '\x7f') {
            letter = ' ';
        }
    }
    return clean;
}

std::string shellWord(const std::string& word) {
    const bool plain = !word.empty() && std::ranges::all_of(word, [](char letter) {
        return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
               (letter >= '0' && letter <= '9') ||
               std::string_view("-_.,/").find(letter) != std::string_view::npos;
    });
    return plain ? word : "'" + replaced(printable(word), "'", "'\\''") + "'";
}

std::string inQuotes(std::string_view text) {
    constexpr std::size_t longest = 200;
    return "\"" + printable(text.substr(0, longest)) + (text.size() > longest ? "...\"" : "\"");
}

} // namespace stridescope
