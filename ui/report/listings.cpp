#include "ui/report/listings.h"

#include "core/model/strings.h"
#include "ui/state/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

namespace stridescope {
namespace {

/// The lines that go and come, with their numbers. Nothing where the whole would read better.
std::optional<std::string> changesBetween(const std::string& before, const std::string& after) {
    const std::vector<std::string_view> from = split(before, '\n');
    const std::vector<std::string_view> to = split(after, '\n');
    constexpr std::size_t mostLines = 2000;
    if (std::max(from.size(), to.size()) > mostLines) {
        return std::nullopt;
    }
    // How many lines the two have in common, from each pair of places on.
    std::vector common(from.size() + 1, std::vector<int>(to.size() + 1));
    for (std::size_t i = from.size(); i-- > 0;) {
        for (std::size_t j = to.size(); j-- > 0;) {
            common[i][j] = from[i] == to[j] ? common[i + 1][j + 1] + 1
                                            : std::max(common[i + 1][j], common[i][j + 1]);
        }
    }
    std::vector<std::string> changes;
    for (std::size_t i = 0, j = 0; i < from.size() || j < to.size();) {
        if (i < from.size() && j < to.size() && from[i] == to[j]) {
            ++i;
            ++j;
        } else if (j == to.size() || (i < from.size() && common[i + 1][j] >= common[i][j + 1])) {
            changes.push_back(fmt::format("{:4} − {}", i + 1, from[i]));
            ++i;
        } else {
            changes.push_back(fmt::format("{:4} + {}", j + 1, to[j]));
            ++j;
        }
    }
    return 2 * changes.size() <= to.size() ? std::optional(joined(changes, "\n")) : std::nullopt;
}

} // namespace

QString listing(const std::string& text) {
    return "<pre style='white-space:pre-wrap; font-size:10px; margin-bottom:10px'>" +
           qt(text).toHtmlEscaped() + "</pre>";
}

QString Listings::add(const std::string& subject, const std::string& code,
                      const std::string& owner) {
    const auto sentence = [&](const std::string& rest) {
        return "<p>" + html(subject + rest) + "</p>";
    };
    if (const auto same = std::ranges::find(m_shown, code, &Shown::code); same != m_shown.end()) {
        return sentence(" is the same as in " + same->owner + ".");
    }
    const std::optional<std::string> changes =
        m_shown.empty() ? std::nullopt : changesBetween(m_shown.back().code, code);
    QString text = changes ? sentence(" is that of " + m_shown.back().owner +
                                      ", with these lines removed (−) and added (+):") +
                                 listing(*changes)
                           : sentence(":") + listing(code);
    m_shown.push_back({code, owner});
    return text;
}

} // namespace stridescope
