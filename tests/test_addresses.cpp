// CTest runs this under Oclgrind, with a plug-in that logs what each work-item really touches.

#include "core/explain/access_model.h"
#include "core/model/strings.h"
#include "tests/support/rig.h"
#include "tests/support/support.h"

#include <fstream>
#include <map>
#include <random>

using namespace stridescope;
using namespace stridescope::test;

class AddressesTest : public QObject {
    Q_OBJECT

    using Trace = QStringList;

    /// Arrays are named by the order in which a work-item first meets them, on both sides.
    template <class Key>
    static void add(Trace& trace, std::vector<Key>& arrays, const Key& array, bool writes,
                    std::int64_t byte, std::int64_t bytes) {
        const auto number = std::ranges::find(arrays, array) - arrays.begin();
        if (number == std::ssize(arrays)) {
            arrays.push_back(array);
        }
        trace << QString("%1 #%2 %3+%4")
                     .arg(writes ? "write" : "read")
                     .arg(number)
                     .arg(byte)
                     .arg(bytes);
    }

    static Trace pictured(const AccessPicture& picture, std::int64_t lane) {
        Trace trace;
        std::vector<std::string> arrays;
        for (const MemoryRequest& request : picture.requests) {
            for (const LaneAccess& access : request.accesses) {
                if (access.lane == lane) {
                    add(trace, arrays, request.use.array, request.use.writes, access.byte,
                        access.bytes);
                }
            }
        }
        return trace;
    }

    /// Without the kinds of access that the picture says it leaves out.
    static Trace logged(const AccessPicture& picture, std::int64_t lane) {
        const std::vector<ArrayUse> uses = picture.uses();
        Trace trace;
        std::vector<std::pair<bool, std::int64_t>> arrays;
        std::ifstream log(scratchPath("accesses").toStdString());
        std::int64_t group = 0, item = 0, buffer = 0, byte = 0, bytes = 0;
        bool local = false, writes = false;
        while (log >> group >> item >> local >> writes >> buffer >> byte >> bytes) {
            const bool shown = std::ranges::any_of(uses, [&](const ArrayUse& use) {
                return use.writes == writes && (use.space == Space::Local) == local;
            });
            if (shown && group == picture.group && item == lane) {
                add(trace, arrays, {local, buffer}, writes, byte, bytes);
            }
        }
        return trace;
    }

    static void check(Rig& rig) {
        QFETCH(QString, words);
        const Request request = requestOf(words.toStdString());
        const Experiment& experiment = experimentNamed(request.experiment);
        Params given;
        for (const auto& [key, values] : request.values) {
            given.set(key, values.front());
        }
        const AccessPattern pattern = patternOf(experiment, rig.devices().front(), given).first;
        // By lanes for a CPU too, since it is each work-item's own accesses that are compared.
        AccessPicture picture{.group = pattern.group,
                              .requests = requestsOfLanes(pattern, 32).list};
        if (experiment.id == "histogram") {
            // Its writes are atomic and go where the data sends them.
            std::erase_if(picture.requests, [](const MemoryRequest& r) { return r.use.writes; });
        }
        const Workload workload = rig.prepare(experiment, given);
        const KernelUse last = kernelsLaunchedBy([&] { waitFor(workload.launch()); }).back();
        QCOMPARE(last.name, pattern.kernel);
        QCOMPARE(last.groups, pattern.groups);
        QCOMPARE(last.groupSize, pattern.groupSize);
        for (std::int64_t lane = 0; lane < std::min<std::int64_t>(last.groupSize, 32); ++lane) {
            QCOMPARE(pictured(picture, lane), logged(picture, lane));
        }
    }

    std::unique_ptr<Rig> m_gpu;
    std::unique_ptr<Rig> m_cpu;

private Q_SLOTS:
    void initTestCase() {
        qputenv("ACCESS_LOG", scratchPath("accesses").toUtf8());
        m_gpu = std::make_unique<Rig>(asType("GPU"));
        m_cpu = std::make_unique<Rig>(asType("CPU"));
    }

    void cleanupTestCase() {
        m_gpu.reset();
        m_cpu.reset();
    }

    void thePictureHoldsTheKernelsOwnAddresses_data() {
        QTest::addColumn<QString>("words");
        std::mt19937 random(5);
        const auto upTo = [&](int last) { return static_cast<int>(random() % (last + 1)); };
        const auto row = [](const QString& words) { QTest::newRow(qPrintable(words)) << words; };
        for (const char* access : {"read", "write"}) {
            for (const int stride : {0, 2, 5, 6}) {
                row(QString("stride --index 9 --grid 6 --workgroup 5 --stride %1 --vector %2 "
                            "--access %3")
                        .arg(stride)
                        .arg(1 << upTo(2))
                        .arg(access));
            }
            row(QString("stride --index 9 --grid 6 --workgroup 5 --stride 3 --pad 3 --access %1")
                    .arg(access));
            for (int i = 0; i < 4; ++i) {
                row(QString("coalescing --size %1 --gap %2 --offset %3 --vector %4 --access %5")
                        .arg(i == 0 ? 1024 : 65536)
                        .arg(1 + upTo(8))
                        .arg(upTo(9))
                        .arg(1 << upTo(1))
                        .arg(access));
            }
        }
        for (const int gap : {0, 1, 2, 32, 33}) {
            row(QString("banks --reads 32 --gap %1").arg(gap));
        }
        for (const char* kernel : {"R1W0", "R0W1", "R1W1", "R2W1", "R3W1", "R2W2"}) {
            row(QString("streams --kernel %1 --size 8KiB --block 512 --vector 8 --pad %2 --halo %3")
                    .arg(kernel)
                    .arg(upTo(4))
                    .arg(upTo(8)));
        }
        row("streams --size 4KiB --block 256 --vector 4");
        row("streams --size 400 --block 256 --vector 4 --halo 3");
        row("streams --size 200 --block 16 --vector 4 --halo 1 --model single");
        for (const QString shape : {"--rows 70 --cols 96", "--rows 5 --cols 13"}) {
            for (const char* variant : {"copy", "naive", "tiled", "padded", "tuned"}) {
                row("transpose " + shape + " --variant " + variant);
            }
        }
        for (const QString shape : {"--rows 40 --cols 48 --inputs 2", "--rows 5 --cols 61"}) {
            for (const char* variant : {"direct", "shuffled", "cooperative"}) {
                row("row-sums " + shape + " --variant " + variant);
            }
        }
        row("map --length 300 --workgroup 32");
        row("map --length 16384 --workgroup 32");
        for (const QString shape : {"--length 3000 --radius 5", "--length 27 --radius 2"}) {
            for (const char* variant : {"global", "local", "tuned"}) {
                row("stencil " + shape + " --variant " + variant);
            }
        }
        for (const QString variant : {"global", "local", "tuned"}) {
            row("histogram --length 9000 --bins 7 --variant " + variant);
        }
    }

    void thePictureHoldsTheKernelsOwnAddresses() { check(*m_gpu); }

    void soDoesThatOfACpu_data() {
        QTest::addColumn<QString>("words");
        for (const char* words :
             {"stride --index 9 --grid 6 --workgroup 5 --stride 2",
              "coalescing --size 512 --gap 3 --offset 2",
              "streams --size 8KiB --block 512 --vector 32", "map --length 8192 --workgroup 2",
              "row-sums --rows 40 --cols 48 --variant direct", "row-sums --rows 5 --cols 64",
              "stencil --length 9000 --radius 2", "transpose --rows 32 --cols 40",
              "transpose --rows 5 --cols 9", "histogram --length 64 --bins 7",
              "histogram --length 64 --bins 7 --variant tuned"}) {
            QTest::newRow(words) << words;
        }
    }

    void soDoesThatOfACpu() { check(*m_cpu); }
};

SUITE(addresses, AddressesTest, QCoreApplication)
#include "test_addresses.moc"
