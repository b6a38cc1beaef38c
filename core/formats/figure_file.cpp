#include "core/formats/figure_file.h"

#include "core/formats/file_kind.h"
#include "core/formats/json.h"
#include "core/model/limits.h"
#include "core/system/encoding.h"

#include <fmt/format.h>

namespace stridescope {

constexpr Range aColour{0, 10'000'000};
constexpr Range aCurve{previousRunKey, aColour.most};

static void fields(const Field& field, FigureLook& look) {
    std::string preset = look.preset->word;
    if (field("preset", preset); field.isRead()) {
        look.usePreset(figurePresetNamed(preset));
    }
    field("width", look.width);
    field("height", look.height);
    field("type_points", look.typePoints);
    field("dark", look.dark);
    field("parameters", look.showsParameters);
    field("variation", look.showsVariation);
    field("method", look.showsMethod);
    if (field.isRead()) {
        look.check();
    }
}

static void axisFields(const Field& field, std::string& title, AxisRange& range,
                       std::optional<bool>& logarithmic) {
    field("title", title, Sparse);
    field("from", range.from);
    field("to", range.to);
    field("logarithmic", logarithmic);
    if (field.isRead() && range.from && range.to && *range.from >= *range.to) {
        field["to"].refuse("must be above \"from\"");
    }
}

static void fields(const Field& field, std::pair<int, std::string>& name) {
    field("curve", name.first, aCurve, Required);
    field("name", name.second);
}

static void fields(const Field& field, PanelPlace& place) {
    field("x", place.x, Range{0, 1}, Required);
    field("y", place.y, Range{0, 1}, Required);
}

static void fields(const Field& field, ArrowNote& note) {
    field("run", note.run, aNumber);
    field("point", note.point, aNumber, Required);
    field("text", note.text);
    field("place", note.place, Sparse);
}

static void fields(const Field& field, FigureSettings& settings) {
    PlotOptions& plot = settings.plot;
    field.pass(settings.look);
    field("title", settings.title);
    field("metric", plot.metric);
    field("view", plot.view, viewWords);
    field("normalise", plot.normalise, normaliseWords);
    field("terms", plot.terms, termsWords);
    field("prediction", settings.showsPrediction);
    axisFields(field["x"], settings.xTitle, settings.viewport.x, plot.logarithmicX);
    axisFields(field["y"], settings.yTitle, settings.viewport.y, plot.logarithmic);
    std::vector<int> hidden(plot.hidden.begin(), plot.hidden.end());
    std::vector<std::pair<int, std::string>> names(settings.names.begin(), settings.names.end());
    field("hidden", hidden, aCurve);
    field("names", names);
    field("build_up", settings.buildsUp);
    field("notes", settings.notes, MostItems{limits::mostArrowNotes}, Sparse);
    if (field.isRead()) {
        plot.hidden.insert(hidden.begin(), hidden.end());
        settings.names.insert(names.begin(), names.end());
    }
}

static void fields(const Field& field, FigureRun& run) {
    field("label", run.label);
    field("previous", run.previous);
    field("colours", run.colours, aColour);
    field("run", run.record, Required);
}

static void fields(const Field& field, Figure& figure) {
    field.format(figureFormat, 1);
    field("settings", figure.settings);
    field("selected", figure.selected, aColour);
    if (field.isRead() &&
        (field["runs"].size() == 0 || field["runs"].size() > limits::runsPerFile)) {
        field["runs"].refuse(fmt::format("must hold from 1 to {} runs", limits::runsPerFile));
    }
    field("runs", figure.runs);
}

std::string figureFileText(const Figure& figure) {
    std::string text = jsonRows(toJson(figure), "runs");
    if (figure.runs.size() > limits::runsPerFile || std::ssize(text) > limits::fileBytes) {
        throw InputError(fmt::format("A figure file can hold at most {} runs and {} MiB, so this "
                                     "figure's settings cannot be saved.",
                                     limits::runsPerFile, limits::fileBytes >> 20));
    }
    return text;
}

Figure parseFigure(std::string_view bytes, const Catalogue& catalogue) {
    const Json json = parseJson(system::decodedText(bytes));
    const Field root(json, &catalogue);
    auto figure = readFrom<Figure>(root);
    for (std::size_t i = 0; i < figure.runs.size(); ++i) {
        if (!canOverlay(*figure.runs.front().record, *figure.runs[i].record)) {
            root["runs"].item(i).refuse(
                "must have the same experiment and x axis as the first run");
        }
    }
    if (figure.selected >= figure.runs.size() || figure.runs[figure.selected].previous) {
        root["selected"].refuse("must be the place, from 0, of a run that is not \"previous\"");
    }
    for (std::size_t i = 0; i < figure.settings.notes.size(); ++i) {
        const ArrowNote& note = figure.settings.notes[i];
        if (note.run >= figure.runs.size() ||
            note.point >= figure.runs[note.run].record->points.size()) {
            root["settings"]["notes"].item(i).refuse(
                "must name a run and one of its points, both counted from 0");
        }
    }
    return figure;
}

} // namespace stridescope
