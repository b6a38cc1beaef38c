#include "core/formats/figure_file.h"

#include "core/formats/file_kind.h"
#include "core/formats/json.h"
#include "core/model/limits.h"
#include "core/system/encoding.h"
#include "core/system/files.h"

#include <fmt/format.h>

namespace stridescope {
namespace {

constexpr int figureVersion = 1;

template <class Type>
Json orNull(const std::optional<Type>& value) {
    return value ? Json(*value) : Json();
}

template <class Type>
std::optional<Type> ifGiven(const Field& object, const char* key, Type (Field::*read)() const) {
    return object.has(key) ? std::optional((object[key].*read)()) : std::nullopt;
}

Json axisJson(const AxisRange& range, std::optional<bool> logarithmic) {
    return {{"from", orNull(range.from)},
            {"to", orNull(range.to)},
            {"logarithmic", orNull(logarithmic)}};
}

AxisRange rangeFrom(const Field& axis) {
    const AxisRange range{ifGiven(axis, "from", &Field::number),
                          ifGiven(axis, "to", &Field::number)};
    if (range.from && range.to && *range.from >= *range.to) {
        axis["to"].refuse("must be above \"from\"");
    }
    return range;
}

int keyFrom(const Field& field, int lowest) {
    constexpr int highest = 10'000'000;
    if (field.integer() < lowest || field.integer() > highest) {
        field.refuse(fmt::format("must be from {} to {}", lowest, highest));
    }
    return static_cast<int>(field.integer());
}

Json settingsJson(const FigureSettings& settings) {
    const FigureLook& look = settings.look;
    const PlotOptions& plot = settings.plot;
    Json names = Json::array();
    for (const auto& [key, name] : settings.names) {
        names.push_back({{"curve", key}, {"name", name}});
    }
    return {{"preset", look.preset->word},
            {"width", look.width},
            {"height", look.height},
            {"type_points", orNull(look.typePoints)},
            {"dark", look.dark},
            {"parameters", look.showsParameters},
            {"variation", look.showsVariation},
            {"method", look.showsMethod},
            {"title", settings.title},
            {"metric", plot.metric},
            {"view", plot.view ? Json(viewWords.at(static_cast<std::size_t>(*plot.view))) : Json()},
            {"normalise", normaliseWords.at(static_cast<std::size_t>(plot.normalise))},
            {"terms", termsWords.at(static_cast<std::size_t>(plot.terms))},
            {"prediction", settings.showsPrediction},
            {"x", axisJson(settings.viewport.x, plot.logarithmicX)},
            {"y", axisJson(settings.viewport.y, plot.logarithmic)},
            {"hidden", plot.hidden},
            {"names", names},
            {"build_up", settings.buildsUp}};
}

FigureLook lookFrom(const Field& field) {
    FigureLook look(field.has("preset") ? figurePresetNamed(field["preset"].text())
                                        : figurePresets.front());
    look.width = ifGiven(field, "width", &Field::integer).value_or(look.width);
    look.height = ifGiven(field, "height", &Field::integer).value_or(look.height);
    look.typePoints = ifGiven(field, "type_points", &Field::number);
    look.dark = field["dark"].flag();
    look.showsParameters = ifGiven(field, "parameters", &Field::flag).value_or(true);
    look.showsVariation = ifGiven(field, "variation", &Field::flag).value_or(look.showsVariation);
    look.showsMethod = ifGiven(field, "method", &Field::flag).value_or(look.showsMethod);
    look.check();
    return look;
}

FigureSettings settingsFrom(const Field& field) {
    FigureSettings settings{
        .look = lookFrom(field),
        .plot = {.metric = field["metric"].text(),
                 .logarithmic = ifGiven(field["y"], "logarithmic", &Field::flag),
                 .logarithmicX = ifGiven(field["x"], "logarithmic", &Field::flag),
                 .normalise = field["normalise"].oneOf(normaliseWords, Normalise::None),
                 .terms = field["terms"].oneOf(termsWords, Terms::OpenCl)},
        .viewport = {rangeFrom(field["x"]), rangeFrom(field["y"])},
        .showsPrediction = field["prediction"].flag(),
        .title = field["title"].text(),
        .buildsUp = field["build_up"].flag()};
    if (field.has("view")) {
        settings.plot.view = field["view"].oneOf(viewWords, View::Curves);
    }
    for (const Field& key : field["hidden"].items()) {
        settings.plot.hidden.insert(keyFrom(key, previousRunKey));
    }
    for (const Field& item : field["names"].items()) {
        settings.names[keyFrom(item.required("curve"), previousRunKey)] = item["name"].text();
    }
    return settings;
}

FigureRun runFrom(const Field& field, const Catalogue& catalogue) {
    FigureRun run{std::make_shared<RunRecord>(recordFrom(field.required("run"), catalogue)),
                  field["label"].text(), field["previous"].flag()};
    for (const Field& colour : field["colours"].items()) {
        run.colours.push_back(keyFrom(colour, 0));
    }
    return run;
}

} // namespace

std::string figureFileText(const Figure& figure) {
    Json runs = Json::array();
    for (const FigureRun& run : figure.runs) {
        runs.push_back({{"label", run.label},
                        {"previous", run.previous},
                        {"colours", run.colours},
                        {"run", toJson(*run.record)}});
    }
    std::string text = jsonRows({{"format", figureFormat},
                                 {"version", figureVersion},
                                 {"settings", settingsJson(figure.settings)},
                                 {"selected", figure.selected},
                                 {"runs", std::move(runs)}},
                                "runs");
    if (figure.runs.size() > limits::runsPerFile || std::ssize(text) > limits::fileBytes) {
        throw InputError(fmt::format("A figure file can hold at most {} runs and {} MiB, so this "
                                     "figure's settings cannot be saved.",
                                     limits::runsPerFile, limits::fileBytes >> 20));
    }
    return text;
}

Figure figureFrom(const Field& root, const Catalogue& catalogue) {
    checkFormat(root, figureFormat, figureVersion);
    Figure figure{.settings = settingsFrom(root["settings"])};
    const std::vector<Field> runs = root["runs"].items();
    if (runs.empty() || runs.size() > limits::runsPerFile) {
        root["runs"].refuse(fmt::format("must hold from 1 to {} runs", limits::runsPerFile));
    }
    for (const Field& run : runs) {
        figure.runs.push_back(runFrom(run, catalogue));
        if (!canOverlay(*figure.runs.front().record, *figure.runs.back().record)) {
            run.refuse("must have the same experiment and x axis as the first run");
        }
    }
    figure.selected = static_cast<std::size_t>(keyFrom(root["selected"], 0));
    if (figure.selected >= runs.size() || figure.runs[figure.selected].previous) {
        root["selected"].refuse("must be the place, from 0, of a run that is not \"previous\"");
    }
    return figure;
}

Figure parseFigure(std::string_view bytes, const Catalogue& catalogue) {
    return figureFrom(Field(parseJson(system::decodedText(bytes))), catalogue);
}

Figure loadFigure(const std::filesystem::path& path, const Catalogue& catalogue) {
    return parsedFile(path, [&](std::string_view bytes) { return parseFigure(bytes, catalogue); });
}

} // namespace stridescope
