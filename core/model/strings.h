#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace stridescope {

/// ASCII only, so that the result is the same in a Turkish locale.
std::string lowerCase(std::string_view text);
std::string_view trimmed(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
std::string joined(const std::vector<std::string>& parts, std::string_view separator);
std::string replaced(std::string_view text, std::string_view part, std::string_view by);
/// With a line feed for each line end of Windows or of an old Mac.
std::string withLineFeeds(std::string_view text);
/// Of a plural whose noun is its first word, as in "ints per element".
std::string singular(std::string plural);
/// Replaces control characters, which could move a terminal's cursor or break an SVG file.
std::string printable(std::string_view text);
/// One argument for a POSIX shell, in quotes if it needs them.
std::string shellWord(const std::string& word);
/// The user's own words, shortened and in quotes, for a message.
std::string inQuotes(std::string_view text);

} // namespace stridescope
