// Times how long the chart takes to follow the wheel and the mouse over 10,000 points.

#include "core/formats/run_file.h"
#include "core/measure/sampler.h"
#include "core/model/statistics.h"
#include "tests/support/widgets.h"

#include <QApplication>
#include <QWheelEvent>

#include <fmt/format.h>

#include <cmath>
#include <random>

using namespace stridescope;
using namespace stridescope::test;

namespace {

/// Made-up times with a tenth of noise, on the frame of a recorded run. Only the drawing is timed.
QString fileWith(int curves) {
    RunRecord record = runRecorded("h100", "coalescing --gap 1");
    const Point model = record.points.at(0);
    record.points.clear();
    record.start.request.x = "offset";
    record.start.request.series = curves > 1 ? "gap" : "";
    record.start.request.values = {};
    record.start.xValues.clear();
    std::mt19937 random(1);
    std::uniform_real_distribution<double> noise(1, 1.1);
    for (int i = 0; i < 10'000; ++i) {
        Point& point = record.points.emplace_back(model);
        point.params.set("gap", 1 + i % curves);
        point.params.set("offset", i / curves);
        for (double& seconds : point.samplesSeconds) {
            seconds *= noise(random) * (2 + std::sin(i / 900.0) + i % curves);
        }
        point.medianSeconds = median(point.samplesSeconds);
        point.cv = variationCoefficient(point.samplesSeconds);
        point.metrics = {
            {"gb_per_s", static_cast<double>(point.bytes) / point.medianSeconds / 1e9}};
    }
    return scratchFile("points.json", runFileText(record).c_str());
}

/// From the event until the new picture has been painted.
double millisecondsFor(const Driver& window, ChartView* chart, QEvent& event) {
    const double start = steadySeconds();
    QApplication::sendEvent(chart, &event);
    while (window.state().tasks.busy()) {
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
    QCoreApplication::processEvents();
    return (steadySeconds() - start) * 1e3;
}

void report(const std::string& what, const std::vector<double>& times) {
    fmt::print("{:<24}median {:5.1f} ms, worst {:5.1f} ms\n", what, median(times),
               quantile(times, 1));
}

void measure(int curves) {
    Driver window({.files = {fileWith(curves)}});
    window.resize(1366, 768);
    window.waitForDevices();
    window.waitUntilIdle();
    auto* chart = window.find<ChartView>("chart");
    std::vector<double> zooms;
    std::vector<double> hovers;
    for (int round = 0; round < 60; ++round) {
        const QPointF place = chart->rectOf({0, 5000})->center();
        QWheelEvent wheel(place, chart->mapToGlobal(place), {}, {0, round % 20 < 10 ? 120 : -120},
                          {}, {}, Qt::NoScrollPhase, false);
        zooms.push_back(millisecondsFor(window, chart, wheel));
    }
    for (std::size_t point = 0; point < 10'000; point += 163) {
        const QPointF place = chart->rectOf({0, point})->center();
        QMouseEvent move(QEvent::MouseMove, place, chart->mapToGlobal(place), {}, {}, {});
        hovers.push_back(millisecondsFor(window, chart, move));
    }
    report(fmt::format("Zoom, {} x {}", curves, 10'000 / curves), zooms);
    report(fmt::format("Hover, {} x {}", curves, 10'000 / curves), hovers);
}

} // namespace

int main(int argc, char** argv) {
    try {
        const QApplication application(argc, argv);
        QApplication::setStyle("Fusion");
        for (const int curves : {1, 10, 100}) {
            measure(curves);
        }
    } catch (const std::exception& error) {
        qCritical("%s", error.what());
        return 1;
    }
    return 0;
}
