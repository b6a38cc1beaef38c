// What differs between the machines that students have.

#include "core/execute/route.h"
#include "core/formats/run_file.h"
#include "core/model/real_number.h"
#include "core/system/files.h"
#include "core/system/process.h"
#include "core/text/driver_advice.h"
#include "tests/support/support.h"

#include <QDirIterator>
#include <QProcess>
#include <fmt/format.h>

#include <random>

using namespace stridescope;
using namespace stridescope::test;

class SystemsTest : public QObject {
    Q_OBJECT

    static Outcome faulty(const QString& arguments, const QString& faults) {
        return cli(arguments, {"OCL_ICD_VENDORS=" FAULTY_VENDORS, "FAULTS=" + faults});
    }

    static QString adviceFor(const system::Graphics& graphics,
                             DeviceKind offered = DeviceKind::Cpu) {
        return joined(driverAdvice({{.kind = offered}}, graphics), "\n").c_str();
    }

private Q_SLOTS:
    void aGpuWithoutADriverGetsAdviceForItsMakerAndSystem() {
        for (const auto& [slot, kind, vendor] :
             {std::tuple("0", "0x030000", "0x8086"), std::tuple("1", "0x030200", "0x10de"),
              std::tuple("2", "0x040300", "0x1002"), std::tuple("3", "0x030000", "0x1a03")}) {
            const QString folder = QString("root/sys/bus/pci/devices/") + slot;
            QVERIFY(QDir().mkpath(scratchPath(folder)));
            scratchFile(folder + "/class", kind);
            scratchFile(folder + "/vendor", vendor);
        }
        system::Graphics graphics = system::findGraphics(scratchPath("root").toStdString());
        QCOMPARE(graphics.makers, (std::set{system::GpuMaker::Nvidia, system::GpuMaker::Intel}));
        graphics.isInJob = false;
        VERIFY_CONTAINS(adviceFor(graphics),
                        QRegularExpression("nvidia-opencl-icd.*\n.*RUSTICL_ENABLE=iris"));
        QCOMPARE(adviceFor(graphics, DeviceKind::Gpu) + adviceFor({}), "");
        graphics.system = system::System::Windows;
        VERIFY_CONTAINS(adviceFor(graphics), "nvidia.com/drivers");
        graphics.isInJob = true;
        VERIFY_CONTAINS(adviceFor(graphics), "--gpus=1");

        QVERIFY(QDir().mkpath(scratchPath("root/dev/dxg")));
        VERIFY_CONTAINS(adviceFor(system::findGraphics(scratchPath("root").toStdString())),
                        "no OpenCL in WSL");
    }

    void aGpuThatIsTooOldIsNotTheDefault() {
        const DeviceInfo old{.number = 1, .kind = DeviceKind::Gpu, .version = "OpenCL 1.1 Mesa"};
        QCOMPARE(bestDevice({old, {.number = 2, .kind = DeviceKind::Cpu, .version = "OpenCL 3.0"}}),
                 2);
        QCOMPARE(bestDevice({old}), 1);
        VERIFY_CONTAINS(faulty("devices", "old").err, "has only OpenCL 1.1 Mesa");
    }

    void aMappingThatCopiesHasARateEvenInSharedMemory() {
        const Outcome outcome =
            faulty("run transfer --size 1MiB --memory mapped --samples 2 --json -", "map-copies");
        const Point point = parseRun(outcome.out.toStdString()).points.at(0);
        QVERIFY(point.metrics.contains("gb_per_s") && !point.has(flags::noCopy));
    }

    void theOwnLoaderFindsRegisteredDriversAndNvidias() {
        const auto run = [](const QStringList& environment) {
            return runProgram(OWN_LOADER_CLI,
                              QProcess::splitCommand(u"run stride --index 10 --samples 1"),
                              environment);
        };
        QVERIFY(!runProgram("ldd", {OWN_LOADER_CLI}).out.contains("libOpenCL"));
        QCOMPARE(run({}).code, 0);
        const QString library = scratchPath("libnvidia-opencl.so.1");
        const QStringList container{"OCL_ICD_VENDORS=/nonexistent",
                                    "LD_LIBRARY_PATH=" + scratchPath({})};
        if (!runProgram("/sbin/ldconfig", {"-p"}).out.contains("libnvidia-opencl")) {
            VERIFY_CONTAINS(run(container).err, "No OpenCL device was found");
        }
        QVERIFY(QFile::link(contentOf(FAULTY_VENDORS "/faulty.icd").trimmed(), library));
        QCOMPARE(run(container).code, 0);
    }

    void theDoctorChecksEveryExperimentAndNamesAFault() {
        const Outcome outcome = cli("doctor");
        QVERIFY2(outcome.code == 0, qPrintable(outcome.out));
        VERIFY_CONTAINS(outcome.out, programVersion().data());
        for (const Experiment& experiment : portableExperiments()) {
            VERIFY_CONTAINS(outcome.out, QRegularExpression("\n" + QString(experiment.id.c_str()) +
                                                            " +[1-9]\\d* right"));
        }
        const Outcome broken = faulty("doctor", "idle");
        QCOMPARE(broken.code, 1);
        VERIFY_CONTAINS(broken.out,
                        QRegularExpression("\ntranspose +0 right, \\d+ FAILED\n    With "));
        const Outcome bare = cli("doctor", {"OCL_ICD_VENDORS=/nonexistent"});
        QVERIFY(bare.code == 1 && bare.out.contains("State folder") &&
                bare.err.contains("No OpenCL"));
    }

    void noKernelUsesAReservedWord() {
        const QRegularExpression reserved(R"(\b(uniform|pipe|generic|quad|complex|imaginary)\b)");
        int count = 0;
        for (QDirIterator files(SOURCE_DIR "/kernels", {"*.cl"}, QDir::Files,
                                QDirIterator::Subdirectories);
             files.hasNext(); ++count) {
            const QString code =
                QString(contentOf(files.next())).remove(QRegularExpression("//.*"));
            QVERIFY2(!code.contains(reserved), qPrintable(files.fileName()));
        }
        QVERIFY(count > 20);
    }

    void sshOnWindowsMayNotAskWhereNobodySeesIt() {
        Route route{.via = "ssh.exe node", .detached = true};
        QCOMPARE(route.words(system::System::Windows).at(1), "-oBatchMode=yes");
        QCOMPARE(route.words(system::System::Linux).at(1), "node");
        route.detached = false;
        QCOMPARE(route.words(system::System::Windows).at(1), "node");
    }

    /// The cases are those of Microsoft's page "Parsing C command-line arguments".
    void argumentsAreQuotedForWindows() {
        for (const auto& [word, quoted] :
             {std::pair("a b c", "\"a b c\""), std::pair("", "\"\""),
              std::pair("a\\\\\\b", "a\\\\\\b"), std::pair("ab\"c", "\"ab\\\"c\""),
              std::pair("a\\\"b", "\"a\\\\\\\"b\""),
              std::pair("C:\\My runs\\", "\"C:\\My runs\\\\\"")}) {
            QCOMPARE(system::windowsWord(word), quoted);
        }
    }

    void aNewFileNeverReplacesAnother() {
        const std::string path = scratchFile("taken", "kept").toStdString();
        QVERIFY(!File(system::createFile(path)) && File(system::createFile(path + "2")));
        QCOMPARE(readFile(path), "kept");
    }

    void everyNumberIsReadBackExactly() {
        std::mt19937 random(18);
        for (int round = 0; round < 2000; ++round) {
            const double number = std::ldexp(std::uniform_real_distribution(-1.0, 1.0)(random),
                                             static_cast<int>(random() % 600) - 300);
            QVERIFY(realNumberIn(fmt::format("{}", number)) == number);
        }
        for (const char* text :
             {"", " 1", "1 ", "+1", "1e", "1.2.3", "inf", "0x10", "1e999", "1,5"}) {
            QVERIFY2(!realNumberIn(text), text);
        }
    }
};

SUITE(systems, SystemsTest, QCoreApplication)
#include "test_systems.moc"
