// Times the real window on the default device, and holds its medians against the command line's.

#include "core/formats/run_file.h"
#include "core/measure/sampler.h"
#include "core/model/statistics.h"
#include "core/system/resources.h"
#include "tests/support/widgets.h"

#include <QApplication>
#include <QEventLoop>
#include <QTimer>

#include <fmt/format.h>

using namespace stridescope;
using namespace stridescope::test;

namespace {

constexpr int rounds = 5;

/// Sleeps between looks, unlike QTest's wait, so that it takes no core from a CPU device.
double secondsUntil(const std::function<bool()>& condition, double start = steadySeconds()) {
    while (!condition()) {
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
    return steadySeconds() - start;
}

double typicalBandwidth(const RunRecord& record) {
    std::vector<double> figures;
    figures.reserve(record.points.size());
    for (const Point& point : record.points) {
        figures.push_back(point.metrics.at("gb_per_s"));
    }
    return median(figures);
}

void report(const char* what, const std::vector<double>& values, const char* unit) {
    fmt::print("{:<32}median {:7.3f} {}, from {:.3f} to {:.3f}\n", what, median(values), unit,
               quantile(values, 0), quantile(values, 1));
}

void measure(double launched) {
    Driver window({.runAtOnce = true});
    std::vector<double> pauses;
    QTimer pulse;
    QObject::connect(&pulse, &QTimer::timeout, [&pauses, last = 0.0]() mutable {
        const double now = steadySeconds();
        pauses.push_back(last > 0 ? now - last : 0);
        last = now;
    });
    pulse.start(20);

    const auto isIdle = [&] { return !window.busy(); };
    const auto firstNewPoint = [&](const std::function<void()>& act, double start) {
        const auto selectedRun = [&] {
            return window.runs().selected() ? window.runs().selected()->id : RunId::None;
        };
        const RunId before = selectedRun();
        act();
        return secondsUntil(
            [&] { return selectedRun() != before && !window.selected().points.empty(); }, start);
    };
    report("Launch to first point", {firstNewPoint([] {}, launched)}, "s");
    secondsUntil(isIdle);

    std::vector<double> sweeps;
    std::vector<double> inWindow;
    std::vector<double> inTerminal;
    for (int round = 0; round < rounds; ++round) {
        window.press("run");
        sweeps.push_back(secondsUntil(isIdle));
        inWindow.push_back(typicalBandwidth(window.selected()));
        const std::size_t beats = pauses.size();
        inTerminal.push_back(
            typicalBandwidth(parseRun(cli("run stride --json -").out.toStdString())));
        secondsUntil([&] { return pauses.size() > beats; });
        pauses.resize(beats);
    }
    report("Default sweep", sweeps, "s");
    report("Bandwidth in the window", inWindow, "GB/s");
    report("Bandwidth on the command line", inTerminal, "GB/s");

    std::vector<double> stops;
    for (const char* key : {"index", "grid", "workgroup", "vector"}) {
        std::vector<double> moves;
        auto* slider = window.find<QSlider>(QString("slider-") + key);
        for (int round = 0; round <= rounds; ++round) {
            moves.push_back(firstNewPoint(
                [&] { slider->setValue(slider->value() + (round % 2 == 0 ? -1 : 1)); },
                steadySeconds()));
        }
        report(fmt::format("{} slider to first point", key).c_str(), moves, "s");
        const double asked = steadySeconds();
        secondsUntil([&] { return steadySeconds() > asked + 0.5; });
        window.press("stop");
        stops.push_back(secondsUntil(isIdle));
    }
    report("Stop", stops, "s");
    report("Gap between 20 ms heartbeats", pauses, "s");
    double kib = 0;
    const QList<qint64> processes = childProcesses() << QCoreApplication::applicationPid();
    for (const qint64 process : processes) {
        const QString status = contentOf(QString("/proc/%1/status").arg(process));
        kib += status.section("VmHWM:", 1).section("kB", 0, 0).trimmed().toDouble();
    }
    report("Peak host memory, with child", {kib / 1024}, "MiB");
}

} // namespace

int main(int argc, char** argv) {
    const double launched = steadySeconds();
    stridescope::system::preferPinnedThreads();
    try {
        const QApplication application(argc, argv);
        QApplication::setStyle("Fusion");
        measure(launched);
    } catch (const std::exception& error) {
        qCritical("%s", error.what());
        return 1;
    }
    return 0;
}
