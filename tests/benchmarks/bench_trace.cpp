// How soon the marks follow an edit, in the real window. Each argument is a kernel file.

#include "tests/support/widgets.h"

#include <QApplication>
#include <QElapsedTimer>

#include <cstdio>

using namespace stridescope;
using namespace stridescope::test;

int main(int argc, char** argv) {
    const QStringList files = [&] {
        QStringList paths;
        for (const char* path : std::span(argv + 1, argc - 1)) {
            paths << QFileInfo(path).absoluteFilePath();
        }
        return paths;
    }();
    const QApplication application(argc, argv);
    std::puts(
        "file: seconds until the shown variant has its marks, and until all have (worst of 3)");
    for (const QString& file : files) {
        const Driver window({.files = {file}});
        const AppState& state = window.state();
        const auto isIdle = [&] {
            return state.machines.hasLooked() && !state.active().code.isChecking() &&
                   !window.busy();
        };
        window.waitFor(isIdle);
        qint64 first = 0;
        qint64 all = 0;
        for (int edit = 0; edit < 3; ++edit) {
            QElapsedTimer clock;
            clock.start();
            // A new line at the top moves every mark, and nothing that was compiled can be used
            // again.
            QTextCursor(window.find<QPlainTextEdit>("source")->document()).insertText("\n");
            window.waitFor([&] {
                return state.active().traces.variants().at(0).request.source ==
                       state.active().code.source();
            });
            first = std::max(first, clock.elapsed());
            window.waitFor(isIdle);
            all = std::max(all, clock.elapsed());
        }
        std::printf("%s: %.2f, %.2f\n", qPrintable(QFileInfo(file).fileName()),
                    static_cast<double>(first) / 1e3, static_cast<double>(all) / 1e3);
    }
}
