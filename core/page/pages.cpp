#include "core/page/pages.h"

#include "core/explain/limit_text.h"
#include "core/explain/program_text.h"
#include "core/explain/trace_text.h"
#include "core/model/strings.h"
#include "core/page/html.h"
#include "core/plot/plot_builder.h"
#include "core/plot/svg.h"
#include "core/text/cost_text.h"
#include "core/text/powers.h"

#include <fmt/format.h>

namespace stridescope {
namespace {

void addDiagnostics(HtmlPage& page, const std::vector<Diagnostic>& problems,
                    const std::vector<Diagnostic>& findings) {
    const auto textOf = [](const Diagnostic& each) { return terminalText(each); };
    page.addList("Problems", listOf(problems, textOf));
    page.addList("Findings", listOf(findings, textOf));
}

void addLimits(HtmlPage& page, const LimitReport& limits) {
    const Prediction& prediction = *limits.prediction;
    page.addHeading("Prediction for the " + shortName(limits.device));
    page.addParagraph(fmt::format("It takes {}. {} Each bar is the time that one resource needs.",
                                  predictedText(prediction),
                                  verdictText(prediction, limits.recordedSeconds)));
    page.addBars(listOf(prediction.resources(), [&](Resource resource) {
        return HtmlPage::Bar{resourceLabel(resource), prediction.need(resource),
                             needText(prediction, resource)};
    }));
    page.addParagraph(
        prediction.cachedShare > 0
            ? "This assumes that data which fits in the L2 cache is there already, as when a "
              "launch is repeated. The bytes below are for caches that start empty."
            : "");
    page.addList("Summary", listOf(summaryRows(prediction.summary),
                                   [](const auto& row) { return row.first + ": " + row.second; }));
}

void addRun(HtmlPage& page, const RunRecord& record) {
    page.addParagraph(raised(fixedText(record)) + "\n" + methodText(record));
    const std::vector<PlotSource> sources{{std::make_shared<RunRecord>(record)}};
    const bool isRoofline = settledOptions(sources, 0, {}).view == View::Roofline;
    const PlotSpec spec =
        buildPlot(sources, 0, {.view = isRoofline ? View::Roofline : View::Curves});
    page.addDrawing(spec.form == PlotSpec::Form::Empty ? "" : svg::plot(spec));
    std::vector<std::string> notes = flagNotes({&record});
    if (!notes.empty() && spec.form == PlotSpec::Form::Lines) {
        notes.insert(notes.begin(), "A hollow point has a flag, which the table names.");
    }
    std::ranges::copy(runRemarks(record), std::back_inserter(notes));
    // Those of a roofline say which bytes it counts.
    for (const std::string& note : isRoofline ? spec.notes : std::vector<std::string>()) {
        note == spec.flagNote.full ? void() : addIfNew(notes, note);
    }
    page.addParagraph(joined(notes, "\n"));
    page.addTable(pointRows(record));
}

} // namespace

std::string programHtml(const std::string& name, const ProgramReport& report, bool isBuilt,
                        const std::function<std::string(const std::string&)>& textOf) {
    HtmlPage page(name, termsOf(report));
    page.addParagraph(isBuilt ? endingText(report) : "The program could not be built.");
    addDiagnostics(page, report.problems, report.findings);
    if (const StepList steps = longestSteps(report); !steps.rows.empty()) {
        page.addHeading(steps.heading);
        page.addBars(listOf(steps.rows, [](const StepList::Row& row) {
            return HtmlPage::Bar{row.title, totalSecondsOf(*row.step), stepTimeText(*row.step),
                                 row.details};
        }));
        page.addParagraph(steps.leftOut);
    }
    Trace all;
    for (const ProgramLaunch& launch : report.launches) {
        std::ranges::for_each(launch.accesses, [&](const TracedAccess& each) { all.add(each); });
    }
    page.addCode(textOf, report.problems, report.findings, all.accesses, {});
    page.addParagraph(report.launches.empty() ? "" : simulatedProgramNote);
    return page.text();
}

std::string traceHtml(const TraceRequest& request, const Source& code, const Trace& trace,
                      const LimitReport& limits) {
    HtmlPage page(request.experiment + ": " + differingValues(request.params, {}),
                  termsOf(request.source.language()));
    page.addParagraph(coverageText(trace, request.params) + " " + trace.failure +
                      resultText(trace, request.params));
    const std::vector<Diagnostic> findings = findingsOf(trace, limits.prediction);
    addDiagnostics(page, trace.problems, findings);
    page.addCode(
        [&](const std::string& name) {
            const auto file = std::ranges::find(code.files(), name, &Source::File::name);
            return file == code.files().end() ? "" : file->text;
        },
        trace.problems, findings, trace.accesses, request.assumed);
    limits.prediction ? addLimits(page, limits) : void();
    page.addParagraph(assumptionsText(request.assumed));
    return page.text();
}

std::string runsHtml(const std::vector<RunRecord>& records) {
    HtmlPage page(runTitle(records.front()), Terms::OpenCl);
    for (const RunRecord& record : records) {
        &record == &records.front() ? void() : page.addHeading(runTitle(record));
        addRun(page, record);
    }
    return page.text();
}

} // namespace stridescope
