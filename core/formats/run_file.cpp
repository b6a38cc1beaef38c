#include "core/formats/run_file.h"

#include "core/formats/csv_import.h"
#include "core/formats/figure_checks.h"
#include "core/formats/figure_file.h"
#include "core/formats/file_kind.h"
#include "core/formats/json.h"
#include "core/formats/printed_output.h"
#include "core/formats/record_checks.h"
#include "core/model/strings.h"
#include "core/system/encoding.h"
#include "core/system/files.h"
#include "core/text/notes.h"

#include <fmt/format.h>

#include <fstream>
#include <regex>

namespace stridescope {

namespace {

constexpr int runVersion = 1;
constexpr const char* runFormat = "stridescope-run";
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
            checkFormat(Field(json), journalFormat, runVersion);
        } else if (const auto event =
                       eventFrom(Field(json, fmt::format("line {}", number)), catalogue)) {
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

Json toJson(const RunRecord& record) {
    Json json{{"format", runFormat}, {"version", runVersion}};
    if (!record.name.empty()) {
        json["name"] = record.name;
    }

    json.update(toJson(record.start));
    json.update(toJson(record.end));
    json["notes"] = noteTexts(record.notes);
    for (const Note& note : record.notes) {
        json["note_details"].push_back(detailsJson(note));
    }
    json["points"] = jsonArray(record.points);
    return json;
}

RunRecord recordFrom(const Field& root, const Catalogue& catalogue) {
    checkFormat(root, runFormat, runVersion);
    RunRecord record{
        .start = startFrom(root, catalogue), .end = endFrom(root), .name = root["name"].text()};
    const std::vector<Field> points = root.required("points").items();
    checkPointCount(points.size());
    for (const Field& point : points) {
        record.points.push_back(pointFrom(point));
    }
    const std::vector<Field> notes = root["notes"].items();
    const std::vector<Field> details = root["note_details"].items();
    for (std::size_t i = 0; i < notes.size(); ++i) {
        // A script that changes the notes may not know of their details.
        record.notes.push_back(details.size() == notes.size() ? noteFrom(notes[i], details[i])
                                                              : PlainNote{notes[i].text()});
    }
    inferRequest(record);
    checkRecord(record, catalogue);
    checkFigures(record, catalogue);
    return record;
}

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
        std::vector<RunRecord> runs;
        for (const FigureRun& run : figureFrom(Field(json), catalogue).runs) {
            runs.push_back(*run.record);
        }
        return runs;
    }
    if (format != runFormat) {
        refuseKind(fmt::format("it holds JSON, but it is not a {} file", runFormat));
    }
    return {recordFrom(Field(json), catalogue)};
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
    return jsonText({{"format", journalFormat}, {"version", runVersion}}, false) + "\n";
}

std::string eventLine(const Event& event) {
    return jsonText(toJson(event), false) + "\n";
}

} // namespace stridescope
