#include "core/formats/run_file.h"

#include "core/formats/figure_file.h"
#include "core/formats/file_kind.h"
#include "core/formats/imported_runs.h"
#include "core/formats/json.h"
#include "core/formats/record_checks.h"
#include "core/model/strings.h"
#include "core/system/encoding.h"
#include "core/system/files.h"

#include <fmt/format.h>

#include <fstream>
#include <regex>

namespace stridescope {

namespace {

constexpr const char* journalFormat = "stridescope-journal";

[[noreturn]] void refuseKind(std::string_view what) {
    throw InputError(fmt::format(
        "{}. Stridescope opens its own run files and CSV files, the CSV files of clmempatterns, "
        "and the printed output of clmempatterns and FPGAMemBench",
        what));
}

/// A title above a CSV file's header may start with a bracket too.
bool looksLikeJson(std::string_view start) {
    static const std::regex object(R"([\[\s]*(\{\s*["}]|\{?\s*$))");
    return std::regex_search(std::string(start.substr(0, 200)), object,
                             std::regex_constants::match_continuous);
}

std::vector<RunRecord> importedRuns(std::string_view text, const Catalogue& catalogue) {
    for (const auto import : {importCsv, importPrinted}) {
        if (std::vector<RunRecord> runs = import(text, catalogue); !runs.empty()) {
            return runs;
        }
    }
    refuseKind(
        "it is not a run file, and holds no table or results that Stridescope knows. The table "
        "that `stridescope-cli run` prints is rounded, so save a run with --json or --csv instead");
}

RunRecord journalFrom(std::string_view text, const Catalogue& catalogue) {
    RunRecord record;
    EventChecker checker(catalogue);
    std::size_t number = 0;
    // A crash can cut the last line short; only lines that ended were written whole.
    for (std::size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n')) {
        const Json json = parseJson(text.substr(0, end));
        text.remove_prefix(end + 1);
        if (++number == 1) {
            Field(json).format(journalFormat, 1);
        } else if (const auto event = readFrom<std::optional<Event>>(
                       Field(json, &catalogue, fmt::format("line {}", number)))) {
            checker.check(*event);
            record.apply(*event);
        }
    }
    if (record.start.request.experiment.empty()) {
        throw InputError("the journal ends before its run begins");
    }
    checkFigures(record, catalogue);
    return record;
}

} // namespace

std::string runFileText(const RunRecord& record) {
    return jsonRows(toJson(record), "points");
}

std::vector<RunRecord> parseRuns(std::string_view bytes, const Catalogue& catalogue) {
    std::string text;
    try {
        text = system::decodedText(bytes);
    } catch (const InputError& error) {
        refuseKind(
            fmt::format("{}. If it is a spreadsheet, such as an .xlsx file, save it as CSV first",
                        error.what()));
    }
    const std::string_view start = trimmed(text);
    if (start.empty()) {
        throw InputError("it is empty");
    }
    if (start.starts_with(fmt::format(R"({{"format":"{}")", journalFormat))) {
        return {journalFrom(text, catalogue)};
    }
    if (!looksLikeJson(start)) {
        return importedRuns(text, catalogue);
    }
    const Json json = parseJson(text);
    const Json format = json.is_object() ? json.value("format", Json()) : Json();
    if (format == recordingFormat) {
        throw InputError("it is a recorded device, not a run. Use it with `stridescope-cli run "
                         "EXPERIMENT --device FILE`");
    }
    if (format == figureFormat) {
        return listOf(parseFigure(text, catalogue).runs,
                      [](const FigureRun& run) { return *run.record; });
    }
    if (format != runFormat) {
        refuseKind(fmt::format("it holds JSON, but it is not a {} file", runFormat));
    }
    return {readFrom<RunRecord>(Field(json, &catalogue))};
}

RunRecord parseRun(std::string_view bytes, const Catalogue& catalogue) {
    std::vector<RunRecord> runs = parseRuns(bytes, catalogue);
    if (runs.size() > 1) {
        throw InputError(fmt::format("it holds {} runs where one is needed; the second is named "
                                     "\"{}\". `show FILE --run N --json OUT` takes one out",
                                     runs.size(), runs[1].name));
    }
    return std::move(runs.front());
}

std::vector<RunRecord> loadRuns(const std::filesystem::path& path, const Catalogue& catalogue) {
    return parsedFile(path, [&](std::string_view bytes) { return parseRuns(bytes, catalogue); });
}

RunRecord loadRun(const std::filesystem::path& path, const Catalogue& catalogue) {
    return parsedFile(path, [&](std::string_view bytes) { return parseRun(bytes, catalogue); });
}

RunRecord loadRunHead(const std::filesystem::path& path, const Catalogue& catalogue) {
    std::ifstream file(path, std::ios::binary);
    std::string head;
    for (std::string line; std::getline(file, line);) {
        head += line;
        if (line == "\"points\": [") {
            return parseRun(head + "]}", catalogue);
        }
    }
    return loadRun(path, catalogue);
}

std::string journalHeader() {
    return jsonText({{"format", journalFormat}, {"version", 1}}, false) + "\n";
}

std::string eventLine(const Event& event) {
    return jsonText(toJson(std::optional(event)), false) + "\n";
}

} // namespace stridescope
