// What streams has for FPGAs: binaries on PoCL, and memory banks through the test driver.

#include "core/opencl/discovery.h"
#include "tests/support/support.h"

using namespace stridescope;
using namespace stridescope::test;

namespace {

/// Does with PoCL what an offline compiler does for a board.
void buildBinary(const QString& name, const QString& source) {
    const cl::Device device = discoverDevices().handles.front();
    const cl::Program program(cl::Context(device), source.toStdString());
    program.build("-w");
    const std::vector<unsigned char> bytes = program.getInfo<CL_PROGRAM_BINARIES>().front();
    scratchFile(name, QByteArray(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes)));
}

QString standalone(const QString& values) {
    return cli("kernel streams --standalone " + values).out;
}

/// As on a board, nothing can be compiled.
Outcome runBinary(const QString& values) {
    return cli("run streams --size 40028 --samples 2 " + values, withFaults("no-compiler"));
}

} // namespace

class FpgaTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { buildBinary("all.bin", standalone("--vector 4")); }

    void otherDevicesSayWhatTheyLack() {
        const RunRecord channels =
            runHere("streams --size 4KiB --kernel R1W1 --model ndrange,channels");
        QCOMPARE(channels.points.at(1).status, Status::Unsupported);
        VERIFY_CONTAINS(troubleIn(channels), "cl_intel_channels");
        const RunRecord banks =
            runHere("streams --size 4KiB --kernel R1W1 --banks interleaved,separate");
        QCOMPARE(banks.points.at(1).status, Status::Unsupported);
        VERIFY_CONTAINS(troubleIn(banks), "memory bank");
    }

    void separateBanksHoldAAndCAndThenBAndD() {
        for (const auto& [banks, placed] :
             {std::pair("separate", "1212"), {"interleaved", "0000"}}) {
            const Outcome outcome =
                cli(QString("run streams --size 4KiB --kernel R2W2 --samples 1 --banks ") + banks,
                    withFaults("fpga"));
            QCOMPARE(outcome.code, 0);
            VERIFY_CONTAINS(outcome.err, placed);
        }
    }

    void oneBinaryRunsEveryKernelWithoutACompiler() {
        const Outcome outcome = runBinary("--vector 4 --binary all.bin --json run.json");
        QVERIFY2(outcome.code == 0, qPrintable(outcome.err));
        const RunRecord record = loadRun(scratchPath("run.json").toStdString());
        QCOMPARE(record.count(Status::Ok), 6);
        QCOMPARE(record.binary()->name, "all.bin");
        VERIFY_CONTAINS(outcome.out, "offline binary");
        QVERIFY(runBinary("--vector 4").code != 0);
    }

    void aSavedRunCannotLoadABinaryByItself() {
        QCOMPARE(runBinary("--vector 4 --kernel R1W1 --binary all.bin --json run.json").code, 0);
        VERIFY_CONTAINS(cli("run --request run.json").err, "Name it again with --binary");
        QCOMPARE(cli("run --request run.json --binary all.bin").code, 0);
    }

    void aBinaryForOtherValuesIsRefused() {
        for (const QString values :
             {"--vector 8", "--vector 4 --pad 1", "--vector 4 --model single"}) {
            const Outcome outcome = runBinary(values + " --kernel R1W1 --binary all.bin");
            QVERIFY(outcome.code != 0);
            VERIFY_CONTAINS(outcome.out + outcome.err, "The binary was built for other values");
        }
    }

    void aBinaryThatOnlyHasTheRightNameFailsVerification() {
        buildBinary("wrong.bin",
                    standalone("--vector 4 --kernel R2W1").replace("_R2W1_", "_R3W1_"));
        runBinary("--vector 4 --kernel R3W1 --binary wrong.bin --json run.json");
        QCOMPARE(loadRun(scratchPath("run.json").toStdString()).points.at(0).status, Status::Wrong);
    }

    void whatIsNoBinaryIsRefused() {
        scratchFile("empty.bin", "");
        scratchFile("text.bin", "kernel void f() {}");
        VERIFY_CONTAINS(runBinary("--binary missing.bin").err, "Cannot read");
        VERIFY_CONTAINS(runBinary("--binary empty.bin").err, "it is empty");
        VERIFY_CONTAINS(runBinary("--binary text.bin").err, "The driver refused the binary");
        VERIFY_CONTAINS(cli("run stride --binary all.bin").err, "Only streams can");
        QVERIFY(cli("run streams --device h100 --binary all.bin").code != 0);
    }

    void theSourceForABoardHasOnlyTheKernelsThatRun() {
        const QString source = standalone("--model channels --depth 64 --kernel R2W2");
        VERIFY_CONTAINS(source, "#define DEPTH 64\n");
        QCOMPARE(source.count("\nkernel void "), 2);
        QVERIFY(source.contains("kernel void send(") && source.contains("kernel void receive("));
        // Intel's compiler refuses a channel in a function that both kernels call.
        QVERIFY(source.indexOf("write_channel_intel") > source.indexOf("kernel void send("));
        QVERIFY(source.indexOf("read_channel_intel") > source.indexOf("kernel void receive("));
    }

    void theTwinOfFpgaMemBenchTakesABinary() {
        const Outcome outcome =
            cli("fpga-mem-bench -s 1 -n 2 --vector 4 --binary all.bin", withFaults("no-compiler"));
        QVERIFY2(outcome.code == 0, qPrintable(outcome.err));
        VERIFY_CONTAINS(outcome.out, "R2W2: ");
    }
};

SUITE(fpga, FpgaTest, QCoreApplication)
#include "test_fpga.moc"
