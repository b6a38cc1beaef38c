#pragma once

#include "core/execute/executor.h"
#include "core/model/errors.h"
#include "tests/support/built_in.h"

#include <QTemporaryDir>
#include <QTest>

namespace stridescope::test {

/// A device that exists only on paper, for planning.
DeviceInfo paperGpu();

/// "stride --index 10 --samples 2", read as the command line would.
Request requestOf(const std::string& words);
/// Runs in this process, on one executor that all calls share.
RunRecord runHere(const std::string& words);
/// The same on a recorded device: "h100", or the path of a file.
RunRecord runRecorded(const std::string& device, const std::string& words);
/// The reason of the first point that is not ok, or of the run's failure; empty if all went well.
QString troubleIn(const RunRecord& record);

struct Outcome {
    int code = -1;
    QString out;
    QString err;
};
/// Runs one of the built programs, or anything on the path. `environment` holds NAME=VALUE.
Outcome runProgram(const QString& program, const QStringList& arguments,
                   const QStringList& environment = {});
Outcome cli(const QString& arguments, const QStringList& environment = {});

/// The environment in which the fault-injecting driver stands in for PoCL.
QStringList withFaults(const QString& faults);
/// The events of a request, folded.
RunRecord runWith(Executor& executor, const Request& request);
/// The `serve` processes that this test has caused and that are still alive.
QList<qint64> childProcesses();
/// Those among them that are not a simulator, which is kept from trace to trace.
QList<qint64> nativeProcesses();
/// Waits until there are `count` of those, and for 0 no simulator either. QTRY_COMPARE would count
/// again after it had succeeded, and a child that forks to run PoCL's linker counts twice for a
/// moment.
bool childrenComeTo(qsizetype count);
/// Those among them that hold a connection, and leave the measuring to a child of their own.
QList<qint64> serverProcesses();
/// The points in all of this test's journals.
qsizetype journalledPoints();
/// The naive transpose's source with `statement` in place of its one assignment.
std::string editedTranspose(const std::string& statement);

/// The bytes that Oclgrind saw the last launch of a kernel load and store in global memory.
std::pair<qint64, qint64> countedBytes(const QString& arguments, const QString& kernel);

/// A path in a folder that goes when the test ends. Stridescope's own state is kept there too.
QString scratchPath(const QString& name);
QString dataPath(const QString& name);
QByteArray contentOf(const QString& path);
/// Writes a scratch file, and gives its path.
QString scratchFile(const QString& name, const QByteArray& content);

/// The output array of a run's last point. It is empty if the run failed.
template <class Number>
std::vector<Number> dumpOf(const QString& arguments) {
    const Outcome outcome = cli("run " + arguments + " --samples 1 --dump dump.bin");
    const QByteArray bytes = outcome.code == 0 ? contentOf(scratchPath("dump.bin")) : QByteArray();
    std::vector<Number> numbers(bytes.size() / sizeof(Number));
    std::ranges::copy(bytes, reinterpret_cast<char*>(numbers.data()));
    return numbers;
}

/// The message of the InputError that `action` throws, or "(accepted)".
QString refusal(const std::function<void()>& action);

using Suite = int (*)(int argc, char** argv);
/// By the name that the test program takes as its first argument.
std::map<std::string, Suite>& suites();

template <class Tests, class Application>
int runSuite(int argc, char** argv) {
    const Application application(argc, argv);
    Application::setAttribute(Qt::AA_Use96Dpi);
    Tests tests;
    return QTest::qExec(&tests, argc, argv);
}

} // namespace stridescope::test

#define SUITE(name, Tests, Application)                                                            \
    const bool name##IsListed =                                                                    \
        stridescope::test::suites()                                                                \
            .emplace(#name, stridescope::test::runSuite<Tests, Application>)                       \
            .second;

#define VERIFY_CONTAINS(text, part)                                                                \
    do {                                                                                           \
        const QString& whole = (text);                                                             \
        QVERIFY2(whole.contains(part), qPrintable(whole));                                         \
    } while (false)
