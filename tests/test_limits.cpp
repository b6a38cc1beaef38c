// Long launches, and machines with little memory, few cores or an odd environment.

#include "core/execute/child_executor.h"
#include "core/model/planner.h"
#include "core/model/units.h"
#include "core/store/journal.h"
#include "core/system/resources.h"
#include "core/system/system.h"
#include "tests/support/support.h"

#include <QDirIterator>
#include <QProcess>

#include <csignal>
#include <thread>

using namespace stridescope;
using namespace stridescope::test;

class LimitsTest : public QObject {
    Q_OBJECT

    static constexpr const char* small = "stride --index 12 --grid 8 --stride 0 --samples 2";

    static DeviceInfo laptopCpu() {
        DeviceInfo device = paperGpu();
        device.kind = DeviceKind::Cpu;
        device.sharesHostMemory = true;
        device.computeUnits = 4;
        device.cacheBytes = 8 * MiB;
        return device;
    }

    static bool isLong(const DeviceInfo& device, const std::string& words) {
        const Request request = requestOf(words);
        return longLaunch(planRun(experimentNamed(request.experiment), {device}, request)) !=
               nullptr;
    }

    /// A line of sh, in which CLI is the program.
    static Outcome shell(QString line, const QStringList& environment = {}) {
        return runProgram("sh", {"-c", line.replace("CLI", BIN_DIR "/stridescope-cli")},
                          environment);
    }

    /// A folder of .icd files, for OCL_ICD_VENDORS.
    static QString vendors(const QString& name, const QByteArrayList& libraries) {
        QDir().mkpath(scratchPath(name));
        for (qsizetype i = 0; i < libraries.size(); ++i) {
            scratchFile(name + QString("/%1.icd").arg(i), libraries[i]);
        }
        return "OCL_ICD_VENDORS=" + scratchPath(name);
    }

    static QByteArray poclLibrary() {
        return contentOf(QDir(qEnvironmentVariable("OCL_ICD_VENDORS"))
                             .entryInfoList({"*.icd"})
                             .at(0)
                             .filePath());
    }

private Q_SLOTS:
    void longLaunchesAreForeseenAndNoDefaultIsOne() {
        for (const char* words : {"map --flops 65536", "stencil --radius 65536 --length 2^25",
                                  "random --streams 1 --count 2^26"}) {
            QVERIFY2(isLong(laptopCpu(), words), words);
        }
        QVERIFY(isLong(paperGpu(), "streams --model single --size 1GiB"));
        for (const Experiment& experiment : portableExperiments()) {
            QVERIFY2(experiment.work && !isLong(laptopCpu(), experiment.id) &&
                         !isLong(paperGpu(), experiment.id),
                     experiment.id.c_str());
        }
    }

    void theCommandLineWarnsFirstAndCtrlCEndsTheLaunch() {
        QProcess process;
        process.start(BIN_DIR "/stridescope-cli",
                      QProcess::splitCommand(QString(
                          "run random --streams 1 --count 2^27 --precision single --json -")));
        QByteArray said;
        QTRY_VERIFY_WITH_TIMEOUT(said.append(process.readAllStandardError())
                                     .contains("One launch is estimated to take about"),
                                 60'000);
        QTRY_VERIFY_WITH_TIMEOUT(!QDir(scratchPath("state/journals")).isEmpty(), 60'000);
        kill(static_cast<pid_t>(process.processId()), SIGINT);
        QVERIFY(process.waitForFinished());
        QCOMPARE(process.exitCode(), 130);
        QVERIFY(parseRun(process.readAllStandardOutput().toStdString()).points.empty());
    }

    void aStopEndsALaunchThatWouldTakeHoursAndTheNextRunWorks() {
        const auto executor = makeIsolatedExecutor(catalogue());
        std::stop_source stop;
        std::jthread stopper;
        RunRecord record;
        executor->run(
            requestOf("stencil --variant global --radius 65536 --length 2^27"),
            [&](const Event& event) {
                record.apply(event);
                if (!stopper.joinable()) {
                    stopper = std::jthread([&] {
                        std::this_thread::sleep_for(std::chrono::seconds(3));
                        stop.request_stop();
                    });
                }
            },
            stop.get_token());
        QVERIFY(!record.end.complete && record.end.failure.empty() && childProcesses().empty());
        QCOMPARE(troubleIn(runWith(*executor, requestOf(small))), "");
    }

    void aMemoryLimitRefusesThePointAndKeepsTheRest() {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
        QSKIP("A sanitiser needs terabytes of address space.");
#endif
        for (const QString limit : {"-v 6291456", "-d 4194304"}) {
            const Outcome outcome = shell(
                "ulimit " + limit +
                "; CLI run stride --stride 0 --x size --size 16MiB,8GiB --samples 1 --json -");
            QCOMPARE(outcome.code, 0);
            const RunRecord record = parseRun(outcome.out.toStdString());
            QVERIFY(record.points.at(0).ok() && record.points.at(1).status == Status::Unsupported);
            QVERIFY(record.start.devices[0].usableBytes() < 6 * GiB);
        }
    }

    void theTightestCgroupDecides_data() {
        QTest::addColumn<QStringList>("files");
        QTest::newRow("version 2") << QStringList{
            "proc/self/cgroup=0::/job/step",
            "sys/fs/cgroup/job/step/memory.max=max",
            "sys/fs/cgroup/job/memory.max=5000",
            "sys/fs/cgroup/job/memory.current=3000",
            "sys/fs/cgroup/job/memory.stat=anon 1000\ninactive_file 1500\nactive_file 500",
            "sys/fs/cgroup/job/cpu.max=50000 100000"};
        QTest::newRow("version 1")
            << QStringList{"proc/self/cgroup=4:memory:/job\n2:cpu,cpuacct:/job",
                           "sys/fs/cgroup/memory/memory.limit_in_bytes=9223372036854771712",
                           "sys/fs/cgroup/memory/job/memory.limit_in_bytes=5000",
                           "sys/fs/cgroup/memory/job/memory.usage_in_bytes=1000",
                           "sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_quota_us=100000",
                           "sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_period_us=100000"};
        QTest::newRow("a container")
            << QStringList{"proc/self/cgroup=0::/", "sys/fs/cgroup/memory.max=4000",
                           "sys/fs/cgroup/cpu.max=100000 100000"};
    }

    void theTightestCgroupDecides() {
        QFETCH(QStringList, files);
        const QString root = QString(QTest::currentDataTag()) + "/";
        for (const QString& file : files << "proc/meminfo=MemTotal: 99 kB\nMemAvailable: 64 kB") {
            QDir().mkpath(QFileInfo(scratchPath(root + file.section('=', 0, 0))).path());
            scratchFile(root + file.section('=', 0, 0), file.section('=', 1).toUtf8());
        }
        QCOMPARE(system::availableMemoryBytes(scratchPath(root).toStdString()), 4000);
        QCOMPARE(system::availableCores(scratchPath(root).toStdString()), 1);
    }

    void someOfTheCoresSetNoPeak() {
        const QStringList environment{"STRIDESCOPE_STATE_DIR=" + scratchPath("confined"),
                                      "POCL_MAX_PTHREAD_COUNT=2"};
        const Outcome outcome = shell("taskset -c \"$(taskset -cp $$ | grep -o '[0-9]*$')\" CLI "
                                      "run streams --kernel R1W1,R0W1 --samples 1",
                                      environment);
        VERIFY_CONTAINS(outcome.out, "could use only 1 of the 2 cores");
        QVERIFY(!QFile::exists(scratchPath("confined/devices.json")));
    }

    void moreThreadsThanCoresAreNotPinned() {
        const QString threads = QString::number(std::thread::hardware_concurrency() + 1);
        QCOMPARE(cli("devices", {"POCL_MAX_PTHREAD_COUNT=" + threads}).code, 0);
    }

    void aDamagedKernelCacheIsNamed() {
        const QStringList cache{"POCL_CACHE_DIR=" + scratchPath("cache")};
        QCOMPARE(cli(QString("run ") + small, cache).code, 0);
        for (QDirIterator file(scratchPath("cache"), {"*.so"}, QDir::Files,
                               QDirIterator::Subdirectories);
             file.hasNext();) {
            QVERIFY(QFile::resize(file.next(), 100));
        }
        // In the program's own process, and in a child such as the window's.
        for (const QString via : {"", " --via env --remote-program " BIN_DIR "/stridescope-cli"}) {
            const Outcome outcome = cli(QString("run ") + small + via, cache);
            QCOMPARE(outcome.code, 1);
            VERIFY_CONTAINS(outcome.err, "delete the folder " + scratchPath("cache"));
        }
        QDir(scratchPath("state/journals")).removeRecursively();
    }

    void damagedDeviceMemoryIsMentionedAndRepaired() {
        const QStringList state{"STRIDESCOPE_STATE_DIR=" + scratchPath("")};
        scratchFile("devices.json", "");
        VERIFY_CONTAINS(cli("devices", state).err, "devices.json is damaged");
        VERIFY_CONTAINS(cli("run streams --kernel R1W1,R0W1 --samples 1", state).err, "is damaged");
        const Outcome after = cli("devices --json", state);
        QCOMPARE(after.err, "");
        VERIFY_CONTAINS(after.out, "measured_peak_gb_per_s");
    }

    void aRepeatedRunFollowsItsDevice() {
        QCOMPARE(cli(QString("run --json first.json ") + small).code, 0);
        const std::string name = loadRun(scratchPath("first.json").toStdString()).deviceNames();
        const Outcome moved =
            cli("run --request first.json --json -", {"POCL_DEVICES=basic pthread"});
        QCOMPARE(parseRun(moved.out.toStdString()).deviceNames(), name);
        VERIFY_CONTAINS(moved.err, "is now device 2");
        VERIFY_CONTAINS(cli("run --request first.json", {"POCL_DEVICES=basic"}).err,
                        "uses another device");
    }

    void aSimulatorIsNotTheDefault() {
        DeviceInfo simulator = paperGpu();
        simulator.platform = "Oclgrind";
        DeviceInfo cpu = laptopCpu();
        cpu.number = 2;
        QCOMPARE(bestDevice({simulator, cpu}), 2);
        QCOMPARE(bestDevice({simulator}), 1);
        VERIFY_CONTAINS(
            runProgram("oclgrind",
                       QProcess::splitCommand(QString(BIN_DIR "/stridescope-cli run ") + small))
                .out,
            "is a simulator");
    }

    void aDriverThatIsRegisteredTwiceIsOneDevice() {
        const Outcome outcome =
            cli("run vector-add --device 1,2", {vendors("twice", {poclLibrary(), poclLibrary()})});
        QCOMPARE(outcome.code, 2);
        VERIFY_CONTAINS(outcome.err, "There is no device 2");
    }

    void aClosedTerminalStillGetsItsFile() {
        QProcess process;
        process.start(
            "env",
            QStringList{"--default-signal=HUP"} + withFaults("hang=8") +
                QProcess::splitCommand(
                    BIN_DIR "/stridescope-cli run stride --index 14 --grid 8 --samples 3 --json " +
                    scratchPath("hup.json")));
        QTRY_COMPARE_WITH_TIMEOUT(journalledPoints(), 2, 120'000);
        kill(static_cast<pid_t>(process.processId()), SIGHUP);
        QVERIFY(process.waitForFinished());
        QCOMPARE(process.exitCode(), 130);
        QCOMPARE(loadRun(scratchPath("hup.json").toStdString()).count(Status::Ok), 2);
    }

    void aClosedPipeLosesNothing() {
        const Outcome outcome =
            shell(QString("(CLI run %1 --json - --csv piped.csv; echo $? >&2) | true").arg(small));
        QCOMPARE(outcome.err, "0\n");
        QCOMPARE(loadRun(scratchPath("piped.csv").toStdString()).count(Status::Ok), 1);
        QVERIFY(abandonedJournals().empty());
    }

    void aKillLeavesNoTemporaryFile() {
        QProcess process;
        // A remote run's dump is open for as long as the run lasts.
        process.start("env", withFaults("hang=8") +
                                 QProcess::splitCommand(
                                     BIN_DIR "/stridescope-cli run stride --index 14 --grid 8 "
                                             "--samples 3 --via env --remote-program " BIN_DIR
                                             "/stridescope-cli --dump " +
                                     scratchPath("killed.bin")));
        QTRY_COMPARE_WITH_TIMEOUT(journalledPoints(), 2, 120'000);
        process.kill();
        QVERIFY(process.waitForFinished());
        QCOMPARE(
            QDir(scratchPath("")).entryList({"*.tmp", "killed.bin"}, QDir::Hidden | QDir::Files),
            QStringList());
    }

    void stateNeverLandsInTheCurrentFolder() {
        const QByteArray state = qgetenv("STRIDESCOPE_STATE_DIR");
        for (const char* variable : {"STRIDESCOPE_STATE_DIR", "XDG_STATE_HOME", "HOME"}) {
            qunsetenv(variable);
        }
        const std::filesystem::path folder = system::stateFolder();
        qputenv("STRIDESCOPE_STATE_DIR", state);
        QVERIFY(folder.is_absolute());
    }

    void aStateFolderThatCannotBeMadeIsNamed() {
        const QString blocked = scratchFile("a-file", "") + "/state";
        const Outcome outcome = cli(QString("run ") + small, {"STRIDESCOPE_STATE_DIR=" + blocked});
        QCOMPARE(outcome.code, 0);
        VERIFY_CONTAINS(outcome.err,
                        "Cannot make the folder " + blocked + "/history: Not a directory");
    }
};

SUITE(limits, LimitsTest, QCoreApplication)
#include "test_limits.moc"
