#include "core/formats/run_file.h"
#include "core/teach/judge.h"
#include "core/teach/lesson_file.h"
#include "core/text/run_text.h"
#include "tests/support/support.h"

#include <QDir>

using namespace stridescope;
using namespace stridescope::test;

class LessonFilesTest : public QObject {
    Q_OBJECT

    static Lesson versionOne() { return loadLesson(dataPath("lesson-v1.json").toStdString()); }

    /// Gap 1 at `ratio` times the speed of gap 8, with samples that stray by `spread` each way.
    static RunRecord recordWith(double ratio, double spread) {
        RunRecord record = versionOne().steps.at(0).recordings.at(0);
        record.start.recording = false;
        for (Point& point : record.points) {
            point.flags.clear();
            point.samplesSeconds.assign(6, 1 - spread);
            point.samplesSeconds.resize(10, 1);
            point.samplesSeconds.resize(16, 1 + spread);
            point.metrics.set("gb_per_s", &point == &record.points.front() ? 10 * ratio : 10);
        }
        return record;
    }

private Q_SLOTS:
    void versionOneOpensWholeAndSurvivesARoundTrip() {
        const Lesson lesson = versionOne();
        const LessonStep& step = lesson.steps.at(0);
        QCOMPARE(lesson.title, "Two gaps");
        QCOMPARE(step.request.values.at("gap"), (Values{1, 8}));
        QCOMPARE(step.request.settings.at("samples"), Value(3));
        QCOMPARE(step.a.at.at("gap"), Value("smallest"));
        QVERIFY(step.logarithmic == true && step.answers.at(1).effect &&
                step.recordings.at(0).start.recording);
        QCOMPARE(parseLesson(lessonFileText(lesson, *catalogue())), lesson);
    }

    void aBrokenLessonIsRefusedWithThePlaceOfTheFault() {
        const std::array<std::array<const char*, 3>, 12> faults{{
            {"\"title\": \"One or eight\",", "\"title\": \"One or eight\"", "line 7"},
            {"\"question\"", "\"ask\"", "steps[0].question is missing"},
            {"\"coalescing\"", "\"coal\"",
             "steps[0].run.experiment is wrong: There is no experiment"},
            {"\"1,8\"", "\"8..1\"", "steps[0].run.values.gap is wrong"},
            {"\"size\"", "\"sise\"", "steps[0].run.values.sise is not one of gap, size"},
            {"\"gap\": 8", "\"gap\": 9", "steps[0].b.at.gap is not among the values"},
            {"\"curves\"", "\"pie\"", "steps[0].plot.view must be one of"},
            {"\"below\": 0.001", "\"below\": \"x\"", "steps[0].answers[0].below must be a number"},
            {"{ratio}", "{ration}", "steps[0].answers[0].explain holds"},
            {"\"devices\": 1", "\"source\": \"kernel\"", "cannot hold code"},
            {"\"status\":\"ok\"", "\"status\":\"fine\"", "steps[0].recordings[0].points[0].status"},
            {"\"version\": 1", "\"version\": 2", "newer Stridescope"},
        }};
        for (const auto& [good, bad, place] : faults) {
            QByteArray text = contentOf(dataPath("lesson-v1.json"));
            QVERIFY2(text.contains(good), good);
            scratchFile("broken.json", text.replace(text.indexOf(good),
                                                    static_cast<qsizetype>(qstrlen(good)), bad));
            const Outcome outcome = cli("lesson broken.json --check");
            QCOMPARE(outcome.code, 2);
            VERIFY_CONTAINS(outcome.err, "broken.json");
            VERIFY_CONTAINS(outcome.err, place);
        }
    }

    void anExplanationIsGivenOnlyForWhatTheFiguresShow() {
        LessonStep step = versionOne().steps.at(0);
        step.answers[0].below = 2;
        const StepOutcome shown = judge(step, recordWith(8, 0.01));
        QVERIFY(shown.showsEffect);
        QCOMPARE(shown.text, "80.00 GB/s against 10.00 GB/s on " +
                                 devicesText(recordWith(8, 0.01), readableName) + ".");
        const auto absent = judge(step, recordWith(1.1, 0.01));
        QVERIFY(absent.answer == 0U && !absent.showsEffect);
        QCOMPARE(absent.text, "Only 1.1.");
        const auto noisy = judge(step, recordWith(2.5, 0.3));
        QVERIFY(!noisy.answer && !noisy.showsEffect);
        VERIFY_CONTAINS(noisy.text.c_str(), "vary too much to decide");

        RunRecord broken = recordWith(8, 0.01);
        broken.points[1].status = Status::Wrong;
        VERIFY_CONTAINS(judge(step, broken).text.c_str(), "no result at gap 8");
        broken = recordWith(8, 0.01);
        broken.end.complete = false;
        QVERIFY(!judge(step, broken).answer);
    }

    void everyBuiltInStepHasItsThreeRecordingsAndOneShowsTheEffect() {
        const QFileInfoList files =
            QDir(SOURCE_DIR "/resources/lessons").entryInfoList(QDir::Files);
        QVERIFY(files.size() >= 8);
        for (const QFileInfo& file : files) {
            for (const LessonStep& step : loadLesson(file.filePath().toStdString()).steps) {
                QCOMPARE(step.recordings.size(), 3U);
                QVERIFY2(std::ranges::any_of(step.recordings,
                                             [&](const RunRecord& record) {
                                                 return judge(step, record).showsEffect;
                                             }),
                         step.title.c_str());
                for (const RunRecord& record : step.recordings) {
                    QCOMPARE(troubleIn(record), "");
                    // A step that is changed must be recorded again.
                    for (const auto& [key, values] : step.request.values) {
                        QCOMPARE(record.start.request.values.at(key), values);
                    }
                }
            }
        }
    }

    void theCommandRunsALessonAndRecordsIt() {
        Lesson bare = versionOne();
        bare.steps[0].recordings.clear();
        scratchFile("bare.json", lessonFileText(bare, *catalogue()).c_str());
        const Outcome outcome = cli("lesson bare.json --record recorded.json");
        QCOMPARE(outcome.code, 0);
        VERIFY_CONTAINS(outcome.out, "Measured on");
        QCOMPARE(loadLesson(scratchPath("recorded.json").toStdString())
                     .steps.at(0)
                     .recordings.at(0)
                     .points.size(),
                 2U);
    }
};

QTEST_GUILESS_MAIN(LessonFilesTest)
#include "test_lesson_files.moc"
