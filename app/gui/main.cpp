#include "app/gui/export_files.h"
#include "core/compile/source_files.h"
#include "core/formats/file_kind.h"
#include "core/formats/run_file.h"
#include "core/model/errors.h"
#include "core/model/terms.h"
#include "core/program/project_files.h"
#include "core/system/files.h"
#include "core/system/resources.h"
#include "core/system/signals.h"
#include "core/system/system.h"
#include "core/teach/lesson_file.h"
#include "ui/chart/export.h"
#include "ui/state/strings.h"
#include "ui/state/terms_choice.h"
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
    });
    declareExportOptions(parser);
    parser.addOptions({
        {"screenshot", "Write a picture of the whole window as .png.", "OUT"},
        {"theme", "The colours of the window, figure or report: light or dark.", "THEME"},
        {"terms", "The terms in the window, figure or report: opencl or cuda.", "TERMS"},
    });
    parser.addPositionalArgument(
        "FILE",
        "Saved runs or CSV files, which open overlaid, a figure, a "
        "lesson, a recorded device, a kernel file, or the folder of a program.",
        "[FILE...]");
}

void chooseTerms(const QCommandLineParser& parser) {
    if (!parser.isSet("terms")) {
        return;
    }
    const auto* word = std::ranges::find(termsWords, parser.value("terms").toLower());
    if (word == termsWords.end()) {
        throw InputError("terms " + inQuotes(parser.value("terms").toStdString()) +
                         " is not allowed: it must be opencl or cuda.");
    }
    TermsChoice::instance().set(static_cast<Terms>(word - termsWords.begin()));
}

void takeScreenshot(const QCommandLineParser& parser, const SharedCatalogue& catalogue) {
    // The window would only show a message for a bad file.
    for (const QString& path : parser.positionalArguments()) {
        if (opensAsProgram(path.toStdString())) {
            continue;
        }
        const FileKind kind = kindOf(readFile(path.toStdString()));
        if (languageOf(path.toStdString())) {
            loadSource(path.toStdString());
        } else if (kind == FileKind::Recording) {
            recordedDeviceNamed(catalogue, path.toStdString());
        } else if (kind == FileKind::Lesson) {
            loadLesson(path.toStdString(), *catalogue);
        } else {
            loadRuns(path.toStdString(), *catalogue);
        }
    }
    MainWindow window(
        {.files = parser.positionalArguments(), .runAtOnce = false, .catalogue = catalogue});
    window.setAttribute(Qt::WA_DontShowOnScreen, system::thisSystem != system::System::Linux);
    window.show();
    QObject::connect(&window, &MainWindow::idle, &window, [] { QApplication::exit(); });
    QApplication::exec();
    // A panel that has just got its rows asks for room, and each layout above it takes a round.
    for (int round = 0; round < 8; ++round) {
        QApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
    }
    savePng(window.grab().toImage(), parser.value("screenshot"));
}

bool hasDisplay() {
    return system::thisSystem != system::System::Linux || !qEnvironmentVariableIsEmpty("DISPLAY") ||
           !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") ||
           !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM");
}

int runProgram(int argc, char** argv) {
    // The platform must be chosen before there is an application to parse the arguments.
    const bool headless = std::any_of(argv + 1, argv + argc, [](std::string_view word) {
        return word.starts_with("--export") || word.starts_with("--report") ||
               word.starts_with("--screenshot");
    });
    system::preferPinnedThreads();
    const bool canShow = hasDisplay();
    // The Linux folder brings its own fonts.
    if (const std::filesystem::path fonts = system::companion(nullptr, "fonts/fonts.conf");
        !fonts.empty()) {
        qputenv("FONTCONFIG_FILE", QByteArray::fromStdString(fonts.string()));
    }
    // Elsewhere there is always a desktop, and the offscreen platform would find no fonts.
    if ((headless || !canShow) && system::thisSystem == system::System::Linux) {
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
    chooseTerms(parser);

    if (parser.isSet("help") || parser.isSet("version")) {
        std::cout << (parser.isSet("help") ? parser.helpText().toStdString()
                                           : "stridescope " + std::string(programVersion()) + "\n");
        return 0;
    }
    checkExportOptions(parser);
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
    // The flags come before what the window has remembered.
    if (parser.isSet("theme")) {
        applyTheme(theme);
    }
    chooseTerms(parser);
    window.show();
    return QApplication::exec();
}

} // namespace
} // namespace stridescope

int main(int argc, char** argv) {
    using namespace stridescope;
    system::prepareStreams();
    int code = 0;
    try {
        code = runProgram(argc, argv);
    } catch (const std::exception& error) {
        std::cerr << "stridescope: " << printable(inTerms(error.what())) << '\n';
        code = dynamic_cast<const InputError*>(&error) ? 2 : 1;
    }
    // MinGW's libraries can hang at exit if one of Qt's threads is still ending.
    if (Worker::anyAbandoned() || system::isWindows) {
        std::fflush(nullptr);
        system::exitAtOnce(code);
    }
    return code;
}
