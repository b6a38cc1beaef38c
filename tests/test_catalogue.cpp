// What must hold for every experiment. CTest runs this on PoCL and again under Oclgrind.

#include "core/model/terms.h"
#include "core/text/listings.h"
#include "tests/support/rig.h"
#include "tests/support/support.h"

#include <QDirIterator>

using namespace stridescope;
using namespace stridescope::test;

class CatalogueTest : public QObject {
    Q_OBJECT

    /// The experiment's small case with every combination of its choices.
    static std::vector<Params> casesOf(const Experiment& experiment) {
        std::vector<Params> cases{experiment.smallCase};
        for (const Parameter& parameter : experiment.parameters) {
            if (parameter.kind == Kind::Choice) {
                for (const Params& partial : std::exchange(cases, {})) {
                    for (const std::string& choice : parameter.choices) {
                        // These need an FPGA, and test_fpga has them.
                        if (choice != "channels" && choice != "separate") {
                            cases.emplace_back(partial).set(parameter.key, choice);
                        }
                    }
                }
            }
        }
        return cases;
    }

    /// A mismatch counts in numbers, and a double takes two words.
    static void checkCorruptionIsCaught(const Workload& workload, std::int64_t wordsPerNumber,
                                        const char* where) {
        std::int64_t before = 0;
        for (const auto& output : workload.outputs) {
            for (const std::int64_t position :
                 {std::int64_t{0}, output->words() / 3, output->words() - 1}) {
                std::array<std::uint32_t, 1> word{};
                output->read(position, word);
                // High enough in a float to be past any rounding bound, also beside a zero.
                output->fill(position, 1, word[0] == 0 ? 0x3F800000 : word[0] ^ 0x00200000);
                const std::optional<Mismatch> mismatch = verify(workload);
                QVERIFY2(mismatch && mismatch->count == 1 && mismatch->meanDifference > 0, where);
                QVERIFY2(mismatch->first == before + position / wordsPerNumber, where);
                output->fill(position, 1, word[0]);
            }
            before += output->words();
        }
    }

private Q_SLOTS:
    void verifiesAndCatchesCorruption_data() {
        QTest::addColumn<QString>("id");
        QTest::addColumn<QString>("type");
        for (const Experiment& experiment : portableExperiments()) {
            for (const char* type : {"GPU", "CPU"}) {
                QTest::addRow("%s as %s", experiment.id.c_str(), type)
                    << experiment.id.c_str() << type;
            }
        }
    }

    void verifiesAndCatchesCorruption() {
        QFETCH(QString, id);
        QFETCH(QString, type);
        const Experiment& experiment = experimentNamed(id.toStdString());
        Rig rig(asType(type.toStdString()));
        for (const Params& params : casesOf(experiment)) {
            std::string where;
            for (const auto& [key, value] : params) {
                where += plainText(value) + " ";
            }
            // Buffers of the exact size, so that Oclgrind sees any access past their end.
            rig.session().pool().clear();
            const Workload workload = rig.prepare(experiment, params);
            QVERIFY2(!workload.outputs.empty() && workload.bytes > 0, where.c_str());
            launchUntimed(workload, Pass::First);
            QVERIFY2(!verify(workload), where.c_str());
            launchUntimed(workload, Pass::Timed);
            QVERIFY2(!verify(workload), where.c_str());
            for (const auto& output : workload.outputs) {
                QVERIFY2(output->passesSpotCheck(), where.c_str());
            }
            const Value* precision = params.find("precision");
            checkCorruptionIsCaught(workload, precision && *precision == Value("double") ? 2 : 1,
                                    where.c_str());

            Workload idle = workload;
            idle.launch = [] { return Enqueued{}; };
            idle.writtenByDriver = false;
            idle.after = nullptr;
            // An update in place cannot be poisoned. Its input is put back instead.
            idle.before = id == "layout" ? workload.before : nullptr;
            launchUntimed(idle, Pass::Extra);
            QVERIFY2(verify(workload), where.c_str());
        }
    }

    void overrunsABuffer() {
        Rig rig;
        if (rig.devices().front().platform != "Oclgrind") {
            QSKIP("Only a simulator survives this. It shows that the simulator's test can fail.");
        }
        Array array = rig.session().scratch({"short", 16});
        array.words = 17;
        rig.session().fill(array, 0);
        QCOMPARE(rig.session().queue().finish(), CL_SUCCESS);
    }

    void reportsOnlyDeclaredMetrics() {
        for (const Experiment& experiment : portableExperiments()) {
            std::string words = experiment.id + " --samples 2";
            for (const auto& [key, value] : experiment.smallCase) {
                words += " --" + key + " " + plainText(value);
            }
            const RunRecord record = runHere(words);
            QCOMPARE(troubleIn(record), "");
            for (const Point& point : record.points) {
                QVERIFY2(point.metrics.contains(experiment.metrics.front().key), words.c_str());
                for (const auto& [key, figure] : point.metrics) {
                    QVERIFY2(std::ranges::count(experiment.metrics, key, &Metric::key) == 1 &&
                                 std::isfinite(figure),
                             key.c_str());
                }
            }
        }
    }

    void theWindowNamesNoExperiment() {
        int files = 0;
        for (QDirIterator file(SOURCE_DIR "/ui", QDir::Files, QDirIterator::Subdirectories);
             file.hasNext(); ++files) {
            const QByteArray code = contentOf(file.next());
            for (const Experiment& experiment : catalogue()->all()) {
                QVERIFY2(!code.contains(('"' + experiment.id + '"').c_str()),
                         qPrintable(file.filePath()));
            }
        }
        QVERIFY(files > 10);
    }

    void theReferencePageIsCurrent() {
        QVERIFY2(contentOf(SOURCE_DIR "/docs/experiments.md").toStdString() ==
                     inTerms(experimentsMarkdown(*catalogue())),
                 "run: build/bin/stridescope-cli experiments --markdown > docs/experiments.md");
    }
};

SUITE(catalogue, CatalogueTest, QCoreApplication)
#include "test_catalogue.moc"
