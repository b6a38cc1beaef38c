#include "core/formats/run_file.h"
#include "core/teach/course_work.h"
#include "core/teach/judge.h"
#include "core/teach/lesson_file.h"
#include "core/teach/step_from_run.h"
#include "core/text/run_text.h"
#include "tests/support/support.h"

#include <QDir>
#include <random>

using namespace stridescope;
using namespace stridescope::test;

class LessonFilesTest : public QObject {
    Q_OBJECT

    static Lesson versionOne() { return loadLesson(dataPath("lesson-v1.json").toStdString()); }

    /// Strictly, so that a step that is changed must be recorded again.
    static std::vector<Lesson> builtIn() {
        std::vector<Lesson> lessons;
        for (const QFileInfo& file :
             QDir(SOURCE_DIR "/resources/lessons").entryInfoList(QDir::Files)) {
            lessons.push_back(
                loadLesson(file.filePath().toStdString(), *catalogue(), Scrutiny::Strict));
        }
        return lessons;
    }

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
        const std::array<std::array<const char*, 3>, 17> faults{{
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
            {"\"version\": 1", "\"version\": 4", "newer Stridescope"},
            {"\"effect\"", "\"efect\"", "steps[0].answers[0].efect is not one of text, below"},
            {"\"summary\"", "\"sumary\"", "sumary is not one of"},
            {"\"question\"", "\"gpu\": true, \"question\"", "steps[0].gpu needs \"version\": 2"},
            {"\"64KiB\"", "\"128KiB\"",
             "steps[0].recordings[0] was made with other values of size"},
            {"\"samples\": \"3\"", "\"samples\": 4", "was made with another setting of samples"},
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

    void whatVersionOneToleratedStillOpensAndRuns() {
        scratchFile("loose.json",
                    contentOf(dataPath("lesson-v1.json"))
                        .replace("\"question\"", "\"text\": 1, \"note\": 2, \"question\"")
                        .replace("\"64KiB\"", "\"128KiB\""));
        const Outcome outcome = cli("lesson loose.json");
        QCOMPARE(outcome.code, 0);
        VERIFY_CONTAINS(outcome.out, "Measured on");
        VERIFY_CONTAINS(lessonFileText(versionOne(), *catalogue()).c_str(), "\"version\": 2,");
    }

    void versionTwoOpensWholeAndItsCodeNeedsTrust() {
        const QString path = dataPath("lesson-v2.json");
        const Lesson lesson = loadLesson(path.toStdString());
        QCOMPARE(lesson.steps.at(0).text, "Read **this**.\n\nThen go on.");
        QVERIFY(!lesson.steps[0].measures() && lesson.steps.at(1).holdsCode());
        QCOMPARE(lesson.steps[1].number, (NumberQuestion{"times", 1.5}));
        QVERIFY(lesson.steps.at(2).needsGpu && !lesson.steps[2].writtenQuestion.empty());
        QCOMPARE(parseLesson(lessonFileText(lesson, *catalogue())), lesson);
        VERIFY_CONTAINS(refusal([&] {
                            parseLesson(
                                contentOf(path).replace("\"write\"", "\"wrote\"").toStdString());
                        }),
                        "steps[2].wrote is not one of");

        const Outcome refused = cli("lesson " + path);
        QCOMPARE(refused.code, 2);
        VERIFY_CONTAINS(refused.err, "--trust-source");
        const Outcome walked = cli("lesson " + path + " --trust-source --record walked.json");
        VERIFY_CONTAINS(walked.out, "Measured on");
        // It has no recording of its own, and this machine has no GPU.
        VERIFY_CONTAINS(walked.out, "Recorded on NVIDIA H100");
        QCOMPARE(cli("lesson walked.json --check").code, 0);
    }

    void versionThreeOpensWholeAndItsBlocksAreChecked() {
        const QByteArray text = contentOf(dataPath("lesson-v3.json"));
        const Lesson lesson = parseLesson(text.toStdString());
        QCOMPARE(lesson.steps.at(1).watch.value().launch, 2);
        QCOMPARE(parseLesson(lessonFileText(lesson, *catalogue())), lesson);
        const std::vector<std::array<const char*, 3>> faults{
            {"\"version\": 3", "\"version\": 2", "watch needs \"version\": 3"},
            {"[63]", "[64]", "the thread is 64, and its x must be from 0 to 63"},
            {"\"launch\": 3", "\"launch\": 4", "its launch must be at most 3"},
            {"\"scan\"", "\"stride\"", "must be a lab"},
            {"\"by\"", "\"bye\"", "steps[0].watch.bye is not one of"}};
        for (const auto& fault : faults) {
            VERIFY_CONTAINS(refusal([&] {
                                parseLesson(
                                    QByteArray(text).replace(fault[0], fault[1]).toStdString());
                            }),
                            fault[2]);
        }
    }

    void aStepFromARunLeavesTheDefaultSizesToEachDevice() {
        const RunRecord own = runRecorded("h100", "stride --vector 2");
        const LessonStep step = stepFrom(own, 0, own.points.size() - 1, "", *catalogue());
        QCOMPARE(step.request.values, (Keyed<Values>{{"vector", {2}}}));
        QVERIFY(step.request.settings.empty() && step.needsGpu && step.answers.size() == 3);
        QCOMPARE(step.b->at.at("stride"), Value("largest"));
        const RunRecord elsewhere = runRecorded("xeon", "stride --vector 4");
        QVERIFY(elsewhere.points.size() != own.points.size());
        QVERIFY(!judge(step, elsewhere).figures.empty());
        QCOMPARE(stepFrom(recordWith(8, 0.01), 0, 1, "", *catalogue()).request.values.at("size"),
                 Values{65536});
    }

    void aStepAboutGpusPrefersAGpuOfTheSameMachine() {
        LessonStep step = versionOne().steps.at(0);
        Devices all{paperGpu(), paperGpu()};
        all[0].kind = DeviceKind::Cpu;
        QCOMPARE(deviceFor(step, all.data(), all), all.data());
        step.needsGpu = true;
        QCOMPARE(deviceFor(step, all.data(), all), &all[1]);
        QCOMPARE(deviceFor(step, all.data(), {all[0]}), nullptr);
    }

    void aStepOnTensorCoresRunsOnNoOtherMakersGpu() {
        DeviceInfo gpu = paperGpu();
        gpu.platform = "Intel(R) OpenCL Graphics";
        const LessonStep step =
            loadLesson(SOURCE_DIR "/resources/lessons/14-tensor.json").steps.at(0);
        QCOMPARE(deviceFor(step, &gpu, {gpu}), nullptr);
        gpu.platform = "NVIDIA CUDA";
        QCOMPARE(deviceFor(step, &gpu, {gpu}), &gpu);
    }

    void aPredictionInTheWordsOfRelease11IsKept() {
        const Lesson lesson = loadLesson(SOURCE_DIR "/resources/lessons/10-occupancy.json");
        LessonWork work = fittedTo(lesson, {});
        work.steps.at(1).prediction = std::size_t{0};
        work.steps[1].predictionText = "It rises by less than 15%";
        QCOMPARE(fittedTo(lesson, work).steps.at(1).predictionText, "It stays about the same");
    }

    void aPredictionThatHoldsForAGpuCountsOnACpu() {
        LessonStep step = versionOne().steps.at(0);
        step.answers[0].below = 2;
        step.recordings = {recordWith(8, 0.01)};
        const RunRecord flat = recordWith(1, 0.01);
        QVERIFY(isFromCpu(flat));
        QCOMPARE(matchOf(step, 1UL, flat), Match::No);
        step.recordings[0].start.devices[0].kind = DeviceKind::Gpu;
        QCOMPARE(matchOf(step, 1UL, flat), Match::OnGpu);
        QCOMPARE(matchOf(step, 0UL, flat), Match::Yes);
        step.number = {"times", 1.25};
        for (const auto& [guess, match] :
             {std::pair(6.3, Match::No), std::pair(6.5, Match::Yes), std::pair(9.9, Match::Yes),
              std::pair(10.1, Match::No)}) {
            QCOMPARE(matchOf(step, guess, step.recordings[0]), match);
        }
    }

    void workFollowsItsStepWhenALessonChanges() {
        Lesson lesson = loadLesson(dataPath("lesson-v2.json").toStdString());
        LessonWork work = fittedTo(lesson, {});
        work.steps[1].prediction = 2.0;
        work.steps[2].written = "Because.";
        std::swap(lesson.steps[0], lesson.steps[1]);
        lesson.steps.pop_back();
        const LessonWork fitted = fittedTo(lesson, work);
        QVERIFY(fitted.steps.at(0).prediction == StepPrediction(2.0) &&
                fitted.steps.at(1).isEmpty());
        LessonWork kept = work;
        merge(kept, fitted, fitted);
        QCOMPARE(kept.steps.at(2).written, "Because.");
        lesson.steps[0].number.reset();
        QVERIFY(!fittedTo(lesson, work).steps.at(0).prediction);
    }

    void noHabitOfGuessingAnswersMostQuestions() {
        std::map<std::string, int> hits;
        int questions = 0;
        for (const Lesson& lesson : builtIn()) {
            for (const LessonStep& step : lesson.steps) {
                if (!step.measures() || step.number) {
                    continue;
                }
                QVERIFY2(step.answers.size() >= 3, step.title.c_str());
                const auto length = [](const Answer& answer) { return answer.text.size(); };
                const std::size_t right = judge(step, step.recordings.at(0)).answer.value();
                const auto longest = std::ranges::max_element(step.answers, {}, length);
                const auto shortest = std::ranges::min_element(step.answers, {}, length);
                ++questions;
                ++hits[std::to_string(right)];
                hits["last"] += right + 1 == step.answers.size() ? 1 : 0;
                hits["longest"] += &*longest == &step.answers[right] ? 1 : 0;
                hits["shortest"] += &*shortest == &step.answers[right] ? 1 : 0;
            }
        }
        for (const auto& [habit, count] : hits) {
            QVERIFY2(
                2 * count < questions,
                qPrintable(QString("%1: %2 of %3").arg(habit.c_str()).arg(count).arg(questions)));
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

    void everyBuiltInStepIsRecordedAndTheH100ShowsItsEffect() {
        QCOMPARE(builtIn().size(), 14U);
        for (const Lesson& lesson : builtIn()) {
            for (const LessonStep& step : lesson.steps) {
                if (!step.measures()) {
                    continue;
                }
                QCOMPARE(step.recordings.size(), step.needsGpu ? 2U : 3U);
                const auto h100 =
                    std::ranges::find_if(step.recordings, [](const RunRecord& record) {
                        return record.deviceNames().starts_with("NVIDIA H100");
                    });
                QVERIFY2(h100 != step.recordings.end() && judge(step, *h100).showsEffect,
                         step.title.c_str());
                for (const RunRecord& record : step.recordings) {
                    QCOMPARE(troubleIn(record), "");
                }
            }
        }
    }

    void howeverTwoWindowsTakeTurnsBothTextsAreKeptOnce() {
        std::mt19937 random(26);
        for (int round = 0; round < 500; ++round) {
            std::string kept;
            std::array<std::string, 2> shown;
            for (int edit = 0; edit < 30; ++edit) {
                const std::size_t window = random() % 2;
                const std::string before = shown.at(window);
                // Each begins with a letter of its own, which it never deletes.
                shown.at(window) = before.empty() ? std::string(1, "AB"[window])
                                   : before.size() > 1 && random() % 4 == 0
                                       ? before.substr(0, before.size() - 1)
                                       : before + "ab \n"[random() % 4];
                merge(kept, before, shown.at(window));
            }
            QVERIFY2(kept == shown[0] + "\n\n" + shown[1] || kept == shown[1] + "\n\n" + shown[0],
                     kept.c_str());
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

SUITE(lesson_files, LessonFilesTest, QCoreApplication)
#include "test_lesson_files.moc"
