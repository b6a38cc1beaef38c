#include "core/page/html.h"

#include "core/explain/trace_text.h"
#include "core/model/strings.h"
#include "core/plot/svg.h"

#include <fmt/format.h>

#include <map>

namespace stridescope {
namespace {

constexpr const char* style = R"(
.stridescope { background: white; color: #1b1d21; font: 14px/1.45 sans-serif; padding: 4px 16px 16px; max-width: 1100px; overflow-x: auto }
.stridescope h1, .stridescope h2 { color: inherit; font-size: 20px; margin: 16px 0 6px }
.stridescope h2 { font-size: 16px }
.stridescope p, .stridescope li, .stridescope .details { white-space: pre-line; margin: 6px 0 }
.stridescope svg { max-width: 100%; height: auto }
.stridescope table { border-collapse: collapse; table-layout: auto; margin: 6px 0; color: inherit; font-size: inherit }
.stridescope tr, .stridescope td, .stridescope th { background: none; border: none; padding: 1px 8px; text-align: left; vertical-align: top }
.stridescope .figures td, .stridescope .figures th { text-align: right; border-bottom: 1px solid #e4e6ea }
.stridescope .figures td { white-space: nowrap }
.stridescope .bar { background: #0072b2; height: 14px; min-width: 1px; margin-top: 3px }
.stridescope .details, .stridescope .number { color: #555a63 }
.stridescope .details { padding: 0 8px 6px 24px }
.stridescope .number { text-align: right; user-select: none }
.stridescope .code { font: 13px/20px monospace; white-space: pre-wrap }
.stridescope .mark { display: table; border-radius: 6px; font-size: 13px; margin-bottom: 1px; padding: 0 6px; white-space: nowrap }
.stridescope .good { background: #cde9e0 }
.stridescope .fair { background: #f3e3a1 }
.stridescope .poor { background: #f6c9a3 }
.stridescope .fault { background: #f3b5b5 }
.stridescope .faulty td { background: #fde4e4 }
)";

/// The marks of one line.
struct Marks {
    std::string html;
    bool hasProblem = false;
};

/// A long file shows only what is near a mark.
std::string listing(const std::string& code, const std::map<int, Marks>& marks) {
    constexpr int reach = 40;
    std::string rows;
    int number = 0;
    int lastShown = 0;
    for (const std::string_view line :
         split(std::string_view(code).substr(0, code.find_last_not_of('\n') + 1), '\n')) {
        const auto near = marks.lower_bound(++number - reach);
        if (near == marks.end() || near->first > number + reach) {
            rows += lastShown == number - 1 ? "<tr><td class=number>…</td></tr>\n" : "";
            continue;
        }
        lastShown = number;
        const Marks own = marks.contains(number) ? marks.at(number) : Marks();
        rows +=
            fmt::format("<tr{}><td class=number>{}</td><td class=code>{}</td><td>{}</td></tr>\n",
                        own.hasProblem ? " class=faulty" : "", number,
                        markupText(replaced(std::string(line), "\t", "    ")), own.html);
    }
    return "<table>\n" + rows + "</table>\n";
}

} // namespace

HtmlPage::HtmlPage(const std::string& title, Terms terms) : m_terms(terms), m_title(words(title)) {}

std::string HtmlPage::words(const std::string& text) const {
    return markupText(inTerms(text, m_terms));
}

void HtmlPage::addHeading(const std::string& text) {
    m_body += "<h2>" + words(text) + "</h2>\n";
}

void HtmlPage::addParagraph(const std::string& text) {
    m_body += text.empty() ? "" : "<p>" + words(std::string(trimmed(text))) + "</p>\n";
}

void HtmlPage::addList(const std::string& heading, const std::vector<std::string>& items) {
    if (!items.empty()) {
        addHeading(heading);
        m_body += "<ul>\n";
        for (const std::string& item : items) {
            m_body += "<li>" + words(item) + "</li>\n";
        }
        m_body += "</ul>\n";
    }
}

void HtmlPage::addBars(const std::vector<Bar>& bars) {
    double longest = 0;
    for (const Bar& bar : bars) {
        longest = std::max(longest, bar.length);
    }
    m_body += "<table>\n";
    for (const Bar& bar : bars) {
        m_body += fmt::format("<tr><td>{}</td><td>{}</td><td>{}</td></tr>\n", words(bar.name),
                              bar.length > 0
                                  ? fmt::format(R"(<div class=bar style="width: {:.0f}px"></div>)",
                                                260 * bar.length / longest)
                                  : "",
                              words(bar.figure));
        if (!bar.details.empty()) {
            m_body += "<tr><td class=details colspan=3>" + words(bar.details) + "</td></tr>\n";
        }
    }
    m_body += "</table>\n";
}

void HtmlPage::addTable(const TextRows& rows) {
    m_body += "<table class=figures>\n";
    for (const std::vector<std::string>& row : rows) {
        m_body += "<tr>";
        for (const std::string& cell : row) {
            m_body +=
                fmt::format("<{0}>{1}</{0}>", &row == &rows.front() ? "th" : "td", words(cell));
        }
        m_body += "</tr>\n";
    }
    m_body += "</table>\n";
}

void HtmlPage::addCode(const std::function<std::string(const std::string&)>& textOf,
                       const std::vector<Diagnostic>& problems,
                       const std::vector<Diagnostic>& findings,
                       const std::vector<TracedAccess>& accesses, const Assumptions& assumed) {
    std::map<std::string, std::map<int, Marks>> files;
    const auto add = [&](const Location& at, const char* tone, const std::string& mark,
                         const std::string& tip) {
        if (at.line > 0 && !mark.empty()) {
            Marks& marks = files[at.file][at.line];
            marks.html += fmt::format(R"(<span class="mark {}" title="{}">{}</span>)", tone,
                                      words(tip), words(mark));
            marks.hasProblem = marks.hasProblem || std::string_view(tone) == "fault";
        }
    };
    for (const Diagnostic& problem : problems) {
        add(problem.at, "fault", std::string("✕ ") + diagnosticTitle(problem), whatText(problem));
    }
    for (const Diagnostic& finding : findings) {
        add(finding.at, "poor", findingMark(finding), whatText(finding));
    }
    for (const TracedAccess& access : accesses) {
        constexpr std::array tones{"good", "fair", "poor"};
        constexpr std::array signs{"✓ ", "△ ", "▲ "};
        const auto severity = static_cast<std::size_t>(severityOf(access));
        add(access.at, tones.at(severity),
            fmt::format("{}{} {}: {}", signs.at(severity), inQuotes(access.array),
                        motionWords.at(static_cast<std::size_t>(access.motion)), markText(access)),
            causeText(access, assumed, m_terms));
    }
    for (const auto& [file, marks] : files) {
        if (const std::string code = textOf(file); !code.empty()) {
            addHeading(file);
            m_body += listing(code, marks);
        }
    }
    addParagraph(
        accesses.empty()
            ? ""
            : "A mark says what one access by a ⟦SIMD group⟧ costs. A sector is the "
              "smallest piece that global memory sends, so fewer are better. In a bank "
              "conflict, ⟦work-item⟧s must take turns in ⟦local memory⟧. Point at a mark to "
              "read its cause.");
}

std::string HtmlPage::text() const {
    // Without the second class, a notebook sets what lies between two dollar signs as a formula.
    return fmt::format("<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n<title>{0}</title>\n"
                       "<style>{1}</style>\n<div class=\"stridescope tex2jax_ignore\">\n"
                       "<h1>{0}</h1>\n{2}</div>\n</html>\n",
                       m_title, style, m_body);
}

} // namespace stridescope
