#include "tests/support/support.h"

#include "core/execute/executor.h"
#include "core/execute/local_executor.h"
#include "core/execute/recorded_executor.h"
#include "core/model/settings.h"
#include "core/model/strings.h"
#include "core/model/terms.h"
#include "core/model/units.h"
#include "core/opencl/kernel_text.h"
#include "core/system/files.h"

#include <QDir>
#include <QProcess>
#include <QRegularExpression>

namespace stridescope::test {
namespace {

const QTemporaryDir scratch;
const bool stateIsPrivate = qputenv("STRIDESCOPE_STATE_DIR", scratch.filePath("state").toUtf8()) &&
                            qputenv("STRIDESCOPE_CLI", BIN_DIR "/stridescope-cli") &&
                            qputenv("XDG_CONFIG_HOME", scratch.filePath("config").toUtf8());

} // namespace

std::map<std::string, Suite>& suites() {
    static std::map<std::string, Suite> all;
    return all;
}

DeviceInfo paperGpu() {
    return {.number = 1,
            .name = "Paper GPU",
            .kind = DeviceKind::Gpu,
            .driver = "1.0",
            .computeUnits = 100,
            .memoryBytes = 16 * GiB,
            .maxBufferBytes = 4 * GiB,
            .localBytes = 48 * KiB,
            .cacheLineBytes = 128,
            .maxWorkgroup = 1024,
            .fp64 = true};
}

Request requestOf(const std::string& words) {
    const std::vector<std::string_view> parts = split(words, ' ');
    Request request{.experiment = std::string(parts.front())};
    const Experiment& experiment = experimentNamed(request.experiment);
    for (std::size_t i = 1; i + 1 < parts.size(); i += 2) {
        const std::string_view key = parts[i].substr(2);
        const std::string_view text = parts[i + 1];
        if (key == "x" || key == "series") {
            (key == "x" ? request.x : request.series) = text;
        } else if (key == "device") {
            for (const std::string_view number : split(text, ',')) {
                request.devices.push_back(static_cast<int>(parseQuantity(number)));
            }
        } else if (const Parameter* setting = findParameter(settingParameters(), key)) {
            request.settings.set(key, parseValue(*setting, text));
        } else {
            request.values.set(key, parseValues(*findParameter(experiment.parameters, key), text));
        }
    }
    return request;
}

RunRecord runHere(const std::string& words) {
    // Never destroyed: by then the driver may have unloaded itself.
    static Executor* const executor = makeLocalExecutor(catalogue()).release();
    return runWith(*executor, requestOf(words));
}

RunRecord runWith(Executor& executor, const Request& request) {
    RunRecord record;
    executor.run(request, [&](const Event& event) { record.apply(event); }, {});
    return record;
}

QStringList withFaults(const QString& faults) {
    return {"OCL_ICD_VENDORS=" FAULTY_VENDORS, "FAULTS=" + faults};
}

QList<qint64> childProcesses() {
    QList<qint64> found;
    for (const QString& pid : QDir("/proc").entryList({"[0-9]*"}, QDir::Dirs)) {
        // Other tests run beside this one, each with a state folder of its own.
        if (contentOf("/proc/" + pid + "/cmdline").split('\0').value(1) == "serve" &&
            contentOf("/proc/" + pid + "/environ").contains(scratch.path().toUtf8())) {
            found << pid.toLongLong();
        }
    }
    return found;
}

QList<qint64> nativeProcesses() {
    QList<qint64> found = childProcesses();
    found.removeIf([](qint64 pid) {
        return contentOf(QString("/proc/%1/environ").arg(pid)).contains("OCLGRIND_PLUGINS=");
    });
    return found;
}

bool childrenComeTo(qsizetype count) {
    return QTest::qWaitFor(
        [=] { return (count ? nativeProcesses() : childProcesses()).size() == count; }, 30'000);
}

QList<qint64> serverProcesses() {
    QList<qint64> found = nativeProcesses();
    found.removeIf([](qint64 pid) {
        return contentOf(QString("/proc/%1/cmdline").arg(pid)).contains("--expendable");
    });
    return found;
}

qsizetype journalledPoints() {
    qsizetype points = 0;
    for (const QFileInfo& file : QDir(scratchPath("state/journals")).entryInfoList(QDir::Files)) {
        points += contentOf(file.filePath()).count("{\"point\"");
    }
    return points;
}

std::string editedTranspose(const std::string& statement) {
    std::string source = editablePart("transpose");
    const std::string original = "out[col * rows + row] = in[row * cols + col];";
    return source.replace(source.find(original), original.size(), statement);
}

RunRecord runRecorded(const std::string& device, const std::string& words) {
    return runWith(*makeRecordedExecutor(catalogue(), recordedDeviceNamed(catalogue(), device)),
                   requestOf(words));
}

QString troubleIn(const RunRecord& record) {
    for (const Point& point : record.points) {
        if (!point.ok()) {
            QString where;
            for (const auto& [key, value] : point.params) {
                where += QString::fromStdString(key + " " + plainText(value) + ", ");
            }
            return where + QString::fromStdString(point.reason);
        }
    }
    return record.end.complete && !record.points.empty()
               ? ""
               : "incomplete: " + QString::fromStdString(record.end.failure);
}

Outcome runProgram(const QString& program, const QStringList& arguments,
                   const QStringList& environment) {
    QProcessEnvironment variables = QProcessEnvironment::systemEnvironment();
    for (const QString& entry : environment) {
        variables.insert(entry.section('=', 0, 0), entry.section('=', 1));
    }
    QProcess process;
    process.setProcessEnvironment(variables);
    process.setWorkingDirectory(scratch.path());
    process.start(program.startsWith("stridescope") ? BIN_DIR "/" + program : program, arguments);
    const bool ended =
        process.waitForFinished(600'000) && process.exitStatus() == QProcess::NormalExit;
    Outcome outcome{ended ? process.exitCode() : -1, process.readAllStandardOutput(),
                    process.readAllStandardError()};
    const QString printed = outcome.out + outcome.err;
    QTest::qVerify(!printed.contains("⟦"), "no placeholder is printed", qPrintable(printed),
                   __FILE__, __LINE__);
    return outcome;
}

Outcome cli(const QString& arguments, const QStringList& environment) {
    return runProgram("stridescope-cli", QProcess::splitCommand(arguments), environment);
}

std::pair<qint64, qint64> countedBytes(const QString& arguments, const QString& kernel) {
    const Outcome outcome =
        runProgram("oclgrind",
                   QStringList{"--inst-counts", BIN_DIR "/stridescope-cli", "run"} +
                       QProcess::splitCommand(arguments + " --samples 1"),
                   {"LC_ALL=C"});
    const qsizetype start = outcome.out.lastIndexOf("for kernel '" + kernel + "'");
    if (outcome.code != 0 || start < 0) {
        return {-1, -1};
    }
    const QString counts = outcome.out.mid(start).section("\n\n", 0, 0);
    const auto bytes = [&](const QString& verb) {
        return QRegularExpression(verb + R"( global \((\d+) bytes\))")
            .match(counts)
            .captured(1)
            .toLongLong();
    };
    return {bytes("load"), bytes("store")};
}

QString scratchPath(const QString& name) {
    return stateIsPrivate ? scratch.filePath(name) : QString();
}

QString dataPath(const QString& name) {
    return SOURCE_DIR "/tests/data/" + name;
}

QByteArray contentOf(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

QString scratchFile(const QString& name, const QByteArray& content) {
    writeFile(scratchPath(name).toStdString(), content.toStdString());
    return scratchPath(name);
}

QString refusal(const std::function<void()>& action) {
    try {
        action();
    } catch (const InputError& error) {
        return QString::fromStdString(inTerms(error.what()));
    }
    return "(accepted)";
}

} // namespace stridescope::test
