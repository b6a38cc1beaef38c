// Times what a user waits for in lessons, edits, remote runs and large files. It asserts nothing.

#include "core/execute/child_executor.h"
#include "core/execute/local_executor.h"
#include "core/formats/run_file.h"
#include "core/measure/sampler.h"
#include "core/model/statistics.h"
#include "core/system/resources.h"
#include "tests/support/ssh_server.h"
#include "tests/support/widgets.h"
#include "ui/state/library.h"

#include <fmt/format.h>

#include <QApplication>
#include <QSlider>
#include <QTimer>

using namespace stridescope;
using namespace stridescope::test;

namespace {

double secondsOf(const std::function<void()>& work) {
    const double start = steadySeconds();
    work();
    return steadySeconds() - start;
}

void lessonSteps() {
    const Driver window;
    window.waitForDevices();
    window.press("page-lessons");
    const std::vector<Lesson> lessons = builtInLessons(*catalogue());
    std::vector<double> all;
    for (std::size_t number = 1; number <= lessons.size(); ++number) {
        window.click(QString("lesson-%1").arg(number));
        for (const LessonStep& step : lessons[number - 1].steps) {
            if (!step.measures()) {
                window.click("next");
                continue;
            }
            all.push_back(secondsOf([&] {
                window.click("again");
                window.waitUntilIdle();
            }));
            const auto& outcome = window.lesson().progress().outcome.value();
            fmt::print("  {:5.1f} s  {}: {}\n", all.back(), step.title,
                       outcome.answer ? answerText(step, outcome) : outcome.text);
            window.click("next");
        }
    }
    fmt::print("lesson step: median {:.1f} s, longest {:.1f} s\n", median(all),
               std::ranges::max(all));
}

void stoppingAnEdit(const SshServer* server) {
    const Driver window;
    window.editTranspose();
    if (server) {
        window.connectThrough(server->command());
        window.waitFor([&] { return window.deviceCount() > 1; });
    }
    std::vector<double> all;
    // While it starts, while it compiles, and in the loop.
    for (const int waitMs : {3000, 30, 150, 400, 1500}) {
        window.runEdit(editedTranspose(
            fmt::format("while (*(volatile global uint*)out != {}) {{}}", steadySeconds())));
        QTest::qWait(waitMs);
        all.push_back(secondsOf([&] {
            window.press("stop");
            window.waitUntilIdle();
        }));
    }
    fmt::print("Stop of an endless edit{}: longest {:.2f} s\n", server ? " over ssh" : "",
               std::ranges::max(all));
}

void remoteSlider(const SshServer& server) {
    const Driver window;
    window.waitForDevices();
    window.connectThrough(server.command());
    window.waitFor([&] { return window.runs().selectedRecord() && !window.busy(); });
    std::vector<double> all;
    auto* grid = window.find<QSlider>("slider-grid");
    for (const int value : {18, 17, 16, 17, 18, 19, 20, 19, 18}) {
        all.push_back(secondsOf([&] {
            grid->setValue(value);
            window.waitFor([&] {
                return !window.selected().points.empty() && window.ranWith("grid") == value;
            });
        }));
    }
    fmt::print("slider to first point over ssh: median {:.2f} s, longest {:.2f} s\n", median(all),
               std::ranges::max(all));
}

void childAgainstInProcess(const SshServer& server) {
    const Request plain = requestOf("transpose --variant tuned");
    Request edited = plain;
    edited.source = {"transpose", editedTranspose("")};
    const std::array executors{makeLocalExecutor(catalogue()), makeGuardedExecutor(catalogue()),
                               makeRemoteExecutor(catalogue(), server.route())};
    std::array<std::vector<double>, 3> rates;
    // In turn, so that a change in the machine's load meets all three.
    for (int round = 0; round < 15; ++round) {
        for (std::size_t i = 0; i < executors.size(); ++i) {
            rates.at(i).push_back(runWith(*executors.at(i), i == 1 ? edited : plain)
                                      .points.at(0)
                                      .metrics.at("gb_per_s"));
        }
    }
    for (std::size_t i = 0; i < rates.size(); ++i) {
        fmt::print("{}: {:.1f} GB/s ({:.1f} to {:.1f}), {:.3f} of in-process\n",
                   std::array{"in-process", "child", "ssh"}.at(i), median(rates.at(i)),
                   quantile(rates.at(i), 0.1), quantile(rates.at(i), 0.9),
                   median(rates.at(i)) / median(rates[0]));
    }
}

void largeRun() {
    for (const char* sweep : {"--gap 1..10000", "--gap 1..100 --offset 0..99"}) {
        cli(QString("run coalescing --size 64KiB --json large.json ") + sweep);
        const double seconds = secondsOf([] {
            Driver window({.files = {scratchPath("large.json")}});
            window.waitForDevices();
            window.waitUntilIdle();
            window.grab();
        });
        fmt::print("10,000 points ({}) opened and drawn: {:.2f} s\n", sweep, seconds);
    }
}

/// The longest time for which the window does not handle events, during `work`.
void printLongestPause(const char* what, const Driver& window, const std::function<void()>& work) {
    double last = steadySeconds();
    double longest = 0;
    const auto beat = [&] {
        longest = std::max(longest, steadySeconds() - last);
        last = steadySeconds();
    };
    QTimer pulse;
    QObject::connect(&pulse, &QTimer::timeout, beat);
    pulse.start(5);
    const double seconds = secondsOf([&] {
        work();
        window.waitUntilIdle();
    });
    QTest::qWait(50);
    fmt::print("  {:<12}{:6.2f} s, longest pause {:3.0f} ms\n", what, seconds, longest * 1e3);
}

void tenLargeRuns() {
    for (const char* sweep : {"--gap 1..10000", "--gap 1..100 --offset 0..99"}) {
        cli(QString("run coalescing --size 64KiB --json large.json ") + sweep);
        RunRecord record = loadRun(scratchPath("large.json").toStdString());
        QStringList names;
        for (int i = 0; i < 10; ++i) {
            record.name = std::to_string(i);
            names << QString("\"large-%1.json\"").arg(i);
            scratchFile(QString("large-%1.json").arg(i), runFileText(record).c_str());
        }
        fmt::print("ten runs of {} points ({})\n", record.points.size(), sweep);
        // Or the dialog would ask whether to replace it.
        QFile::remove(scratchPath("large.pdf"));
        const Driver window;
        window.waitForDevices();
        printLongestPause("opened", window, [&] {
            window.press("open");
            QTest::qWait(50);
            window.findChild<QFileDialog*>()->setDirectory(scratchPath(""));
            window.useFile(names.join(' '));
        });
        printLongestPause("reported", window, [&] {
            window.press("report");
            window.waitForTasks();
            window.find<QDialog>("report-dialog")->accept();
            QTest::qWait(50);
            window.useFile(scratchPath("large.pdf"));
        });
        printLongestPause("compared", window, [&] { window.press("compare"); });
        fmt::print("  {} runs are open, and the report has {} KiB\n", window.runs().rowCount(),
                   QFileInfo(scratchPath("large.pdf")).size() / 1024);
    }
}

} // namespace

int main(int argc, char** argv) {
    system::preferPinnedThreads();
    const QApplication application(argc, argv);
    const SshServer server;
    const auto wanted = [&](const char* part) {
        return argc == 1 || QApplication::arguments().contains(part);
    };
    if (wanted("lessons")) {
        lessonSteps();
    }
    if (wanted("stop")) {
        stoppingAnEdit(nullptr);
        stoppingAnEdit(&server);
    }
    if (wanted("remote")) {
        remoteSlider(server);
        childAgainstInProcess(server);
    }
    if (wanted("large")) {
        largeRun();
    }
    if (wanted("ten")) {
        tenLargeRuns();
    }
}
