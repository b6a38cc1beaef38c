#pragma once

#include "core/model/terms.h"
#include "core/model/trace.h"
#include "core/text/tables.h"

#include <functional>

namespace stridescope {

/// One file with no script and no link to another. Its style reaches nothing outside it, so a
/// notebook can show it among its cells. Everything that it is given is text, except a drawing.
class HtmlPage {
public:
    struct Bar {
        std::string name;
        double length = 0;
        std::string figure;
        std::string details;
    };

    HtmlPage(const std::string& title, Terms terms);

    /// These leave out what is empty.
    void addHeading(const std::string& text);
    void addParagraph(const std::string& text);
    void addList(const std::string& heading, const std::vector<std::string>& items);
    void addBars(const std::vector<Bar>& bars);
    void addTable(const TextRows& rows);
    void addDrawing(const std::string& svg) { m_body += svg; }
    /// Each file that has a mark, with the marks beside its lines.
    void addCode(const std::function<std::string(const std::string& file)>& textOf,
                 const std::vector<Diagnostic>& problems, const std::vector<Diagnostic>& findings,
                 const std::vector<TracedAccess>& accesses, const Assumptions& assumed);

    std::string text() const;

private:
    std::string words(const std::string& text) const;

    Terms m_terms;
    std::string m_title;
    std::string m_body;
};

} // namespace stridescope
