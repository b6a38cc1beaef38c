#include "app/gui/export_files.h"

#include "core/formats/figure_file.h"
#include "core/formats/file_kind.h"
#include "core/formats/run_file.h"
#include "core/store/history.h"
#include "core/system/files.h"
#include "core/text/tables.h"
#include "ui/chart/figure_pages.h"
#include "ui/report/report.h"
#include "ui/state/preferences.h"
#include "ui/state/strings.h"
#include "ui/state/terms_choice.h"

#include <QCommandLineParser>
#include <QFileInfo>
#include <QRegularExpression>

namespace stridescope {
namespace {

QList<QCommandLineOption> figureOptions() {
    return {
        {"preset", "The figure's format: report, column or slide.", "NAME"},
        {"size", "The figure's size in pixels, such as 1600x900.", "WIDTHxHEIGHT"},
        {"text-size", "The size of the figure's labels, in points.", "POINTS"},
        {{"normalise", "normalize"}, "Show each curve as a percentage of its best point."},
        {"normalise-to-peak", "Show each curve as a percentage of its device's memory peak."},
        {"no-method", "Leave out the lines that say how it was measured."},
        {"no-variation", "Leave out the variation panel."},
        {"no-parameters", "Leave out the parameters under the title."},
        {"with-method", "Show the method, where the preset leaves it out."},
        {"with-variation", "Show the variation panel, where the preset leaves it out."},
        {"build-up", "Write several pages, each with one more curve or bar."},
        {"save-figure", "Also save the figure's settings and data, to make it again.", "FILE"},
    };
}

std::string textOf(const QCommandLineParser& parser, const QString& option) {
    return parser.value(option).toStdString();
}

bool isDark(const QCommandLineParser& parser) {
    return themeNamed(parser.value("theme").toLower()) == Theme::Dark;
}

/// A file's name, or its whole path where another file has the same name.
std::string labelOf(const QString& path, const QStringList& paths) {
    const QString name = QFileInfo(path).fileName();
    const auto hasName = [&](const QString& other) { return QFileInfo(other).fileName() == name; };
    return (std::ranges::count_if(paths, hasName) > 1 ? path : name).toStdString();
}

/// A figure file that comes first brings its settings.
Figure figureOf(const QStringList& paths, const Catalogue& catalogue) {
    if (paths.empty()) {
        throw InputError("--export needs at least one run file after OUT.");
    }
    Figure figure;
    for (const QString& path : paths) {
        keepInHistory(path.toStdString());
        // Each is read once, because it may be a pipe.
        parsedFile(path.toStdString(), [&](std::string_view bytes) {
            if (figure.runs.empty() && kindOf(bytes) == FileKind::Figure) {
                figure = parseFigure(bytes, catalogue);
                return;
            }
            for (RunRecord& record : parseRuns(bytes, catalogue)) {
                figure.runs.push_back(
                    {std::make_shared<RunRecord>(std::move(record)), labelOf(path, paths)});
            }
        });
        const RunRecord& first = *figure.runs.front().record;
        if (!std::ranges::all_of(figure.runs, [&](const FigureRun& run) {
                return canOverlay(*run.record, first);
            })) {
            throw InputError(inQuotes(path.toStdString()) +
                             " cannot share a plot with the first file, which is " +
                             first.start.request.experiment + " along " + first.start.request.x +
                             ".");
        }
    }
    return figure;
}

void chooseLook(const QCommandLineParser& parser, FigureLook& look) {
    if (parser.isSet("preset")) {
        look.usePreset(figurePresetNamed(textOf(parser, "preset")));
    }
    look.dark = parser.isSet("theme") ? isDark(parser) : look.dark;
    if (parser.isSet("size")) {
        static const QRegularExpression pattern("^([0-9]{1,9}) *[xX×] *([0-9]{1,9})$");
        const QRegularExpressionMatch size = pattern.match(parser.value("size").trimmed());
        if (!size.hasMatch()) {
            throw InputError("The size " + inQuotes(textOf(parser, "size")) +
                             " must be a width and a height in pixels, such as 1600x900.");
        }
        look.width = size.captured(1).toLongLong();
        look.height = size.captured(2).toLongLong();
    }
    if (parser.isSet("text-size")) {
        // What is no number reads as 0, which the check refuses.
        look.typePoints = parser.value("text-size").toDouble();
    }
    const auto shown = [&](const QString& part, bool usual) {
        return !parser.isSet("no-" + part) && (usual || parser.isSet("with-" + part));
    };
    look.showsParameters = look.showsParameters && !parser.isSet("no-parameters");
    look.showsMethod = shown("method", look.showsMethod);
    look.showsVariation = shown("variation", look.showsVariation);
    look.check();
}

void chooseMetricAndView(const QCommandLineParser& parser, const RunRecord& record,
                         PlotOptions& options) {
    if (parser.isSet("metric")) {
        options.metric = textOf(parser, "metric");
        const std::vector<std::string> metrics = metricKeys(record);
        if (std::ranges::count(metrics, options.metric) == 0) {
            throw InputError("This run has no metric " + inQuotes(options.metric) + ". It has " +
                             joined(metrics, ", ") + ".");
        }
    }
    if (!parser.isSet("view")) {
        return;
    }
    std::vector<std::string> offered;
    for (const View view : viewsFor(record)) {
        offered.emplace_back(viewWords.at(static_cast<std::size_t>(view)));
        if (parser.value("view").toLower() == qt(offered.back())) {
            options.view = view;
            return;
        }
    }
    throw InputError("This run has no view " + inQuotes(textOf(parser, "view")) + ". It has " +
                     joined(offered, ", ") + ".");
}

void chooseNormalising(const QCommandLineParser& parser, Figure& figure) {
    const bool toPeak = parser.isSet("normalise-to-peak");
    if (!toPeak && !parser.isSet("normalise")) {
        return;
    }
    PlotOptions& options = figure.settings.plot;
    if (parser.isSet("view") && options.view != View::Curves) {
        throw InputError("Only the view \"curves\" can be normalised.");
    }
    options.view = View::Curves;
    options.normalise = toPeak ? Normalise::Peak : Normalise::Best;
    if (settledOptions(sourcesOf(figure), figure.selected, options).normalise == Normalise::None) {
        throw InputError("--normalise-to-peak needs a plot of memory bandwidth, and runs that know "
                         "their device's peak. Run the streams experiment on the device first, or "
                         "use --normalise.");
    }
}

} // namespace

void declareExportOptions(QCommandLineParser& parser) {
    parser.addOptions({
        {"export", "Write the plot of the files as .png, .svg or .pdf, with no window.", "OUT"},
        {"metric", "The metric that --export plots.", "KEY"},
        {"view", "How --export draws: curves, heat-map, roofline, stacked or timeline.", "VIEW"},
        {"prediction", "Draw the limit model's prediction too."},
    });
    parser.addOptions(figureOptions());
    parser.addOptions({
        {"report", "Write a lab report of the files as .pdf, with no window.", "OUT"},
        {"title", "The title of the figure or the report.", "TEXT"},
        {"author", "The author of the report.", "TEXT"},
        {"no-tables", "Leave the tables of points out of the report."},
    });
}

void checkExportOptions(const QCommandLineParser& parser) {
    for (const QCommandLineOption& option : figureOptions()) {
        if (parser.isSet(option) && !parser.isSet("export")) {
            throw InputError("--" + option.names().front().toStdString() +
                             " changes a figure, so it needs --export.");
        }
    }
}

void exportFiles(const QCommandLineParser& parser, const SharedCatalogue& catalogue) {
    Figure figure = figureOf(parser.positionalArguments(), *catalogue);
    FigureSettings& settings = figure.settings;
    const FigureSettings saved = settings;
    chooseLook(parser, settings.look);
    chooseMetricAndView(parser, *figure.runs[figure.selected].record, settings.plot);
    chooseNormalising(parser, figure);
    if (settings.plot != saved.plot) {
        // The saved ranges and titles were in the units of another plot.
        settings.viewport = {};
        settings.yTitle.clear();
        const auto viewOf = [&](const PlotOptions& options) {
            return settledOptions(sourcesOf(figure), figure.selected, options).view;
        };
        settings.xTitle = viewOf(settings.plot) == viewOf(saved.plot) ? settings.xTitle : "";
    }
    settings.plot.terms = parser.isSet("terms") ? chosenTerms() : settings.plot.terms;
    settings.title = parser.isSet("title") ? textOf(parser, "title") : settings.title;
    settings.buildsUp = settings.buildsUp || parser.isSet("build-up");
    settings.showsPrediction = settings.showsPrediction || parser.isSet("prediction");
    if (parser.isSet("prediction") && std::ranges::none_of(figure.runs, [&](const FigureRun& run) {
            return isPredictable(*run.record, *catalogue);
        })) {
        throw InputError("The limit model predicts none of these runs. It needs an experiment "
                         "with a picture, on a recorded or a calibrated GPU.");
    }
    exportFigure(figure, catalogue, parser.value("export"));
    if (parser.isSet("save-figure")) {
        writeFile(textOf(parser, "save-figure"), figureFileText(figure));
    }
}

void reportFiles(const QCommandLineParser& parser, const SharedCatalogue& catalogue) {
    Report report{.author = textOf(parser, "author"),
                  .hasTables = !parser.isSet("no-tables"),
                  .dark = isDark(parser)};
    report.title = parser.isSet("title") ? textOf(parser, "title") : report.title;
    const QStringList paths = parser.positionalArguments();
    for (const QString& path : paths) {
        for (RunRecord& record : openRuns(path.toStdString(), *catalogue)) {
            report.runs.push_back({{.record = std::make_shared<RunRecord>(std::move(record)),
                                    .label = labelOf(path, paths)},
                                   {}});
        }
    }
    writeReport(report, catalogue, parser.value("report"));
}

} // namespace stridescope
