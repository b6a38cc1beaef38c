// Drags every slider of every experiment to each end, and times Stop there. Run it under a memory
// limit, as in `ulimit -v 4194304`.

#include "core/measure/sampler.h"
#include "core/model/statistics.h"
#include "core/system/resources.h"
#include "tests/support/widgets.h"

#include <QApplication>
#include <QPushButton>

#include <fmt/format.h>

using namespace stridescope;
using namespace stridescope::test;

namespace {

/// The time that Stop took, or nothing where the run had ended by itself.
std::optional<double> stopAtEnd(const Experiment& experiment, const std::string& key, bool top) {
    const Driver window;
    window.waitForDevices();
    window.find<QAction>("live")->setChecked(false);
    window.choose("experiment", experiment.id.c_str());
    // A swept parameter has no slider.
    window.choose("series", "");
    if (key == experiment.axes.front() && experiment.parameters.size() > 1) {
        const std::string& last = experiment.parameters.back().key;
        window.choose("x-axis", (last == key ? experiment.parameters.front().key : last).c_str());
    }
    auto* slider = window.find<QSlider>(("slider-" + key).c_str());
    if (slider->isHidden()) {
        window.type(("sweep-" + key).c_str(), top ? "1GiB,2GiB,4GiB" : "4KiB");
    } else {
        slider->setValue(top ? slider->maximum() : slider->minimum());
    }
    window.press("run");
    const bool asked = window.message().contains("long run");
    if (asked) {
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        window.find<Banner>("banner")->findChild<QPushButton*>()->click();
    }

    const auto points = [&] {
        return window.runs().selected() ? window.selected().points.size() : 0;
    };
    const bool answered =
        QTest::qWaitFor([&] { return !window.busy() || points() > 0; }, top ? 5000 : 1500);
    std::optional<double> seconds;
    if (window.busy()) {
        const double start = steadySeconds();
        window.press("stop");
        window.waitUntilIdle();
        seconds = steadySeconds() - start;
    }
    fmt::print("{:<12}{:<10}{:<7}{:<6} Stop {:.2f} s  {} {}\n", experiment.id, key,
               top ? "top" : "bottom", asked ? "asked" : "", seconds.value_or(0),
               answered && points() > 0 ? window.selected().points[0].reason : "(no point yet)",
               window.message().toStdString());
    std::fflush(stdout);
    return seconds;
}

} // namespace

int main(int argc, char** argv) {
    system::preferPinnedThreads();
    const QApplication application(argc, argv);
    std::vector<double> stops;
    for (const Experiment& experiment : catalogue()->all()) {
        for (const Parameter& parameter : experiment.parameters) {
            for (const bool top : {true, false}) {
                const std::optional<double> seconds =
                    parameter.kind == Kind::Choice ? std::nullopt
                                                   : stopAtEnd(experiment, parameter.key, top);
                if (seconds) {
                    stops.push_back(*seconds);
                }
            }
        }
    }
    fmt::print("Stop, {} times: median {:.2f} s, longest {:.2f} s\n", stops.size(), median(stops),
               quantile(stops, 1));
    fmt::print("Child processes left: {}\n", childProcesses().size());
}
