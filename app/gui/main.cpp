#include "core/formats/recording_file.h"
#include "core/formats/run_file.h"
#include "core/model/errors.h"
#include "core/system/resources.h"
#include "core/teach/lesson_file.h"
#include "core/text/tables.h"
#include "ui/chart/export.h"
#include "ui/plot/plot_builder.h"
#include "ui/report/report.h"
#include "ui/state/strings.h"
#include "ui/window/main_window.h"
#include "ui/window/theme.h"

#include <QApplication>
#include <QCommandLineParser>

#include <QLoggingCategory>
#include <clocale>
#include <iostream>

namespace stridescope {
namespace {

void declareOptions(QCommandLineParser& parser) {
    parser.setApplicationDescription(
        "Shows how the order of memory accesses decides the speed of a GPU or CPU.");
    parser.addOptions({
        {{"h", "help"}, "Show this help."},
        {"version", "Show the version."},
        {"export", "Write the plot of the files as .png, .svg or .pdf, with no window.", "OUT"},
        {"metric", "The metric that --export plots.", "KEY"},
        {"view", "How --export draws: curves, heat-map, roofline or stacked.", "VIEW"},
        {"report", "Write a lab report of the files as .pdf, with no window.", "OUT"},
        {"title", "The title of --report.", "TEXT"},
        {"author", "The author of --report.", "TEXT"},
        {"prediction", "Draw the limit model's prediction too."},
        {"screenshot", "Write a picture of the whole window as .png.", "OUT"},
        {"theme", "light or dark.", "THEME"},
    });
    parser.addPositionalArgument(
        "FILE", "Saved runs or CSV files, which open overlaid, a lesson, or a recorded device.",
        "[FILE...]");
}

PlotOptions plotOptions(const QCommandLineParser& parser, const RunRecord& record) {
    PlotOptions options{.metric = parser.value("metric").toStdString()};
    const std::vector<std::string> metrics = metricKeys(record);
    if (parser.isSet("metric") && std::ranges::count(metrics, options.metric) == 0) {
        throw InputError("This run has no metric " + inQuotes(options.metric) + ". It has " +
                         joined(metrics, ", ") + ".");
    }
    std::vector<std::string> offered;
    for (const View view : viewsFor(record)) {
        offered.emplace_back(viewWords.at(static_cast<std::size_t>(view)));
        if (parser.value("view").toLower() == qt(offered.back())) {
            options.view = view;
        }
    }
    if (parser.isSet("view") && !options.view) {
        throw InputError("This run has no view " + inQuotes(parser.value("view").toStdString()) +
                         ". It has " + joined(offered, ", ") + ".");
    }
    return options;
}

void exportFiles(const QCommandLineParser& parser, const SharedCatalogue& catalogue) {
    std::vector<PlotSource> sources;
    for (const QString& path : parser.positionalArguments()) {
        for (RunRecord& record : loadRuns(path.toStdString(), *catalogue)) {
            sources.push_back({std::make_shared<RunRecord>(std::move(record))});
        }
        const RunRecord& first = *sources.front().record;
        if (!std::ranges::all_of(sources, [&](const PlotSource& source) {
                return canOverlay(*source.record, first);
            })) {
            throw InputError(inQuotes(path.toStdString()) +
                             " cannot share a plot with the first file, which is " +
                             first.start.request.experiment + " along " + first.start.request.x +
                             ".");
        }
    }
    if (sources.empty()) {
        throw InputError("--export needs at least one run file after OUT.");
    }
    if (parser.isSet("prediction")) {
        addPredictions(sources, catalogue);
        if (std::ranges::none_of(
                sources, [](const PlotSource& source) { return source.predict != nullptr; })) {
            throw InputError("The limit model predicts none of these runs. It needs an experiment "
                             "with a picture, on a recorded or a calibrated GPU.");
        }
    }
    exportPage(plotPage(std::make_shared<PlotSpec>(
                   buildPlot(sources, 0, plotOptions(parser, *sources.front().record)))),
               parser.value("export"));
}

void reportFiles(const QCommandLineParser& parser, const SharedCatalogue& catalogue) {
    Report report{.author = parser.value("author").toStdString()};
    report.title = parser.isSet("title") ? parser.value("title").toStdString() : report.title;
    for (const QString& path : parser.positionalArguments()) {
        for (RunRecord& record : loadRuns(path.toStdString(), *catalogue)) {
            report.runs.push_back({std::make_shared<RunRecord>(std::move(record))});
        }
    }
    writeReport(report, parser.value("report"));
}

void takeScreenshot(const QCommandLineParser& parser, const SharedCatalogue& catalogue) {
    // The window would only show a message for a bad file.
    for (const QString& path : parser.positionalArguments()) {
        if (isRecordingFile(path.toStdString())) {
            recordedDeviceNamed(catalogue, path.toStdString());
        } else if (isLessonFile(path.toStdString())) {
            loadLesson(path.toStdString(), *catalogue);
        } else {
            loadRuns(path.toStdString(), *catalogue);
        }
    }
    MainWindow window(
        {.files = parser.positionalArguments(), .runAtOnce = false, .catalogue = catalogue});
    window.show();
    QObject::connect(&window, &MainWindow::idle, &window, [] { QApplication::exit(); });
    QApplication::exec();
    savePng(window.grab().toImage(), parser.value("screenshot"));
}

bool hasDisplay() {
#if defined(Q_OS_UNIX) && !defined(Q_OS_MACOS)
    return !qEnvironmentVariableIsEmpty("DISPLAY") ||
           !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") ||
           !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM");
#else
    return true;
#endif
}

int runProgram(int argc, char** argv) {
    // The platform must be chosen before there is an application to parse the arguments.
    const bool headless = std::any_of(argv + 1, argv + argc, [](std::string_view word) {
        return word.starts_with("--export") || word.starts_with("--report") ||
               word.starts_with("--screenshot");
    });
    system::preferPinnedThreads();
    const bool canShow = hasDisplay();
    if (headless || !canShow) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
        // With no screen, Qt's warnings are about the screen and the desktop that it lacks.
        QLoggingCategory::setFilterRules("default.warning=false");
    }
    const QApplication application(argc, argv);
    // Qt adopts the user's locale, and a driver's compiler may then misread decimal points.
    std::setlocale(LC_NUMERIC, "C");
    QApplication::setApplicationName("stridescope");
    QApplication::setDesktopFileName("org.stridescope.Stridescope");
    QApplication::setStyle("Fusion");

    QCommandLineParser parser;
    declareOptions(parser);
    if (!parser.parse(QApplication::arguments())) {
        throw InputError(parser.errorText().toStdString() + " See --help.");
    }
    const Theme theme = themeNamed(parser.value("theme").toLower()).value_or(Theme::Desktop);
    if (parser.isSet("theme") && theme == Theme::Desktop) {
        throw InputError("theme " + inQuotes(parser.value("theme").toStdString()) +
                         " is not allowed: it must be light or dark.");
    }
    applyTheme(theme);

    if (parser.isSet("help") || parser.isSet("version")) {
        std::cout << (parser.isSet("help") ? parser.helpText().toStdString()
                                           : "stridescope " + std::string(programVersion()) + "\n");
        return 0;
    }
    const SharedCatalogue catalogue = builtInCatalogue();
    if (parser.isSet("export")) {
        exportFiles(parser, catalogue);
    }
    if (parser.isSet("report")) {
        reportFiles(parser, catalogue);
    }
    if (parser.isSet("screenshot")) {
        takeScreenshot(parser, catalogue);
    }
    if (headless) {
        return 0;
    }
    if (!canShow) {
        throw std::runtime_error("There is no display for the window. In a terminal, use "
                                 "stridescope-cli, and stridescope --export for plots.");
    }
    MainWindow window({.preferencesPath = Preferences::defaultPath(),
                       .files = parser.positionalArguments(),
                       .catalogue = catalogue});
    if (parser.isSet("theme")) {
        applyTheme(theme);
    }
    window.show();
    return QApplication::exec();
}

} // namespace
} // namespace stridescope

int main(int argc, char** argv) {
    try {
        const int code = stridescope::runProgram(argc, argv);
        if (stridescope::Worker::anyAbandoned()) {
            std::_Exit(code);
        }
        return code;
    } catch (const std::exception& error) {
        std::cerr << "stridescope: " << stridescope::printable(error.what()) << '\n';
        return dynamic_cast<const stridescope::InputError*>(&error) ? 2 : 1;
    }
}
