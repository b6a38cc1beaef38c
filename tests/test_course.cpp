// A course in the window: writing a lesson, solving an exercise, and the report. There is no
// driver.
#include "core/system/system.h"
#include "core/teach/lesson_file.h"
#include "tests/support/lesson_walker.h"
#include "ui/state/terms_choice.h"

#include <QCheckBox>
#include <QListWidget>
#include <QMessageBox>
#include <QTableWidget>

using namespace stridescope;
using namespace stridescope::test;

class CourseTest : public QObject {
    Q_OBJECT

    static MainWindow::Options remembering(const QStringList& files = {}) {
        return {.preferencesPath = scratchPath("course.ini"), .files = files, .runAtOnce = false};
    }

    static QString workFolder() { return (system::stateFolder() / "course").c_str(); }

    static void fill(const Driver& window, const QString& box, const QString& text) {
        window.find<QPlainTextEdit>(box)->setPlainText(text);
    }

    static QString shownTask(const Driver& window) {
        return window.find<QTextBrowser>("task")->toPlainText();
    }

    static QString detailOf(const Driver& window, const QString& button) {
        return window.find<QWidget>(button)->accessibleDescription();
    }

    static void check(const Driver& window, const QString& source) {
        fill(window, "source", source);
        window.click("check-exercise");
        QVERIFY(window.waitUntilIdle());
    }

    static void addRunAsStep(const Driver& window) {
        window.press("save-step");
        fill(window, "step-explanation", "Only {ratio} of it.");
        window.find<QDialog>("step-dialog")->accept();
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    }

    static Lesson saveEdited(const Driver& window) {
        window.click("save-edited-lesson");
        QFile::remove(scratchPath("mine.json"));
        window.useFile(scratchPath("mine.json"));
        return loadLesson(scratchPath("mine.json").toStdString());
    }

    static QString reportText(const Driver& window) {
        window.find<QDialog>("report-dialog")->accept();
        QFile::remove(scratchPath("report.pdf"));
        window.useFile(scratchPath("report.pdf"));
        return runProgram("pdftotext", {"-layout", "report.pdf", "-"}).out.simplified();
    }

private Q_SLOTS:
    void init() {
        QFile::remove(scratchPath("course.ini"));
        std::filesystem::remove_all(system::stateFolder());
    }

    void cleanup() { TermsChoice::instance().set(Terms::OpenCl); }

    void everyLessonCanBeWalkedAndItsProgressIsFoundAfterARestart() {
        QStringList summaries;
        {
            Driver first(remembering());
            QVERIFY(first.waitFor([&] { return first.state().machines.hasLooked(); }));
            walkEveryLesson(first, false);
            for (int number = 1; number <= 14; ++number) {
                summaries << detailOf(first, QString("lesson-%1").arg(number));
            }
            first.close();
        }
        QCOMPARE(summaries.front(),
                 "Questions answered: 3 of 3. Predictions that matched: 1 of 3.");
        const Driver second(remembering());
        second.press("page-lessons");
        for (int number = 1; number <= 14; ++number) {
            QCOMPARE(detailOf(second, QString("lesson-%1").arg(number)), summaries[number - 1]);
            VERIFY_CONTAINS(summaries[number - 1], QRegularExpression(R"(answered: (\d) of \1\.)"));
        }
        second.click("lesson-10");
        QCOMPARE(second.find<QLineEdit>("number")->text(), "2");
        VERIFY_CONTAINS(second.textOf("result"), "Your prediction matches.</b> The result is 1.");
        QVERIFY(!second.plot().curves.empty());
        second.click("next");
        second.click("next");
        QCOMPARE(second.find<QPlainTextEdit>("written")->toPlainText(), "Low occupancy");

        second.click("restart-lesson");
        QVERIFY(second.lesson().index() == 0 && !second.lesson().progress().prediction);
        second.type("number", "eight");
        VERIFY_CONTAINS(second.textOf("result"), "Type a number above 0");
        second.type("number", "7,5");
        QVERIFY(second.waitUntilIdle());
        VERIFY_CONTAINS(second.textOf("result"), "Your prediction does not match.");
        second.press("report");
        second.waitForTasks();
        const QString text = reportText(second);
        QCOMPARE(text.count(" Lesson: "), 14);
        for (const QString& page : runProgram("pdftotext", {"report.pdf", "-"}).out.split('\f')) {
            QVERIFY2(page.count("Result: ") == page.count(QRegularExpression(R"(\(recording\)\n)")),
                     qPrintable(page));
        }
        // Starting again has cleared two of the 37. The last line of a page may be found twice.
        QVERIFY(text.count("Prediction: ") >= 35);
        for (const char* part : {"This is attempt 2.", "Prediction: 7.5 times. It did not match.",
                                 "Recorded on NVIDIA H100", "12. Lesson: The matrix product",
                                 "Coalescing on NVIDIA H100 80GB HBM3 (recording)",
                                 "Arithmetic intensity (FLOP/byte)"}) {
            VERIFY_CONTAINS(text, part);
        }
    }

    void savedWorkOfVersionOneOpensAndADamagedFileIsSetAside() {
        std::filesystem::create_directories(system::stateFolder());
        std::filesystem::copy(dataPath("course-v1").toStdString(), workFolder().toStdString());
        QFile damaged(workFolder() + "/lesson-0.json");
        QVERIFY(damaged.open(QFile::WriteOnly) && damaged.write("{\"format\"") > 0 &&
                damaged.flush());
        const Driver window(remembering());
        window.press("report");
        window.waitForTasks();
        QTRY_VERIFY(window.state().messages.text().contains("kept as lesson-0.json.unread"));
        QVERIFY(QFile::exists(damaged.fileName() + ".unread"));
        const QString text = reportText(window);
        for (const char* part : {"=Ada <L>", "A work-item <i>stays</i> one.", "Lesson: The scan",
                                 "Prediction: 2 times. It did not match.", "My caption.",
                                 "Exercise: Transpose a matrix", "Figure: My stride"}) {
            VERIFY_CONTAINS(text, part);
        }
    }

    void anExerciseIsShownOnlyBesideItsOwnCode() {
        const Driver window;
        window.press("page-lessons");
        window.click("exercise-1");
        window.click("lesson-1");
        window.press("page-code");
        const auto* editor = window.find<QPlainTextEdit>("source");
        VERIFY_CONTAINS(editor->toPlainText(), "gap");
        QCOMPARE(window.find<QTabWidget>("views")->indexOf(window.find<QWidget>("exercise")), -1);
        window.press("check");
        QVERIFY(window.find<QWidget>("exercise")->isVisible());
        VERIFY_CONTAINS(window.find<QPlainTextEdit>("source")->toPlainText(), "//@ exercise copy");
    }

    void aLecturerAddsEditsReordersAndDeletesSteps() {
        const Driver window(remembering({dataPath("run-v1.json")}));
        window.press("new-lesson");
        window.click("add-text-step");
        window.click("save-edited-lesson");
        VERIFY_CONTAINS(window.textOf("editor-status"), "Step 1 is not ready. It is empty.");
        fill(window, "edit-text", "Read **this** <img src=x> ![a](/etc/passwd)");
        fill(window, "edit-listing", "a[i] = b[i];\n```");
        window.click("add-written-step");
        fill(window, "edit-written", "Why?");
        addRunAsStep(window);
        auto* answers = window.find<QTableWidget>("edit-answers");
        answers->item(1, 1)->setText("0,5");
        window.click("save-edited-lesson");
        VERIFY_CONTAINS(window.textOf("editor-status"),
                        "Step 3 is not ready. Each limit of the ratio must be above");
        answers->item(1, 1)->setText("1,5");
        answers->item(0, 1)->setText("0.01");
        VERIFY_CONTAINS(window.textOf("editor-status"), "No recording of it gives an intended");
        answers->item(0, 1)->setText("0.8");
        QCOMPARE(window.textOf("editor-status"), "");
        window.click("step-up");
        window.click("delete-step");
        QCOMPARE(saveEdited(window).steps.size(), 2U);
        window.click("undelete-step");
        window.click("step-up");

        const Lesson lesson = saveEdited(window);
        QCOMPARE(lesson.steps.size(), 3U);
        QCOMPARE(lesson.steps[0].listing, "a[i] = b[i];\n```");
        QCOMPARE(lesson.steps[1].answers.at(1).below, 1.5);
        QCOMPARE(lesson.steps[2].writtenQuestion, "Why?");
        VERIFY_CONTAINS(judge(lesson.steps[1], lesson.steps[1].recordings.at(0)).text.c_str(),
                        "Only 0.32");
        QCOMPARE(cli("lesson mine.json --check").code, 0);

        window.click("step-up");
        window.click("close-editor");
        window.findChild<QMessageBox*>()->button(QMessageBox::Cancel)->click();
        window.click("step-down");
        window.find<QListWidget>("steps")->setCurrentRow(0);
        window.click("try-lesson");
        QCOMPARE(window.lesson().lesson(), lesson);
        VERIFY_CONTAINS(window.find<QTextBrowser>("reading")->toPlainText(),
                        "Read this <img src=x>");
        VERIFY_CONTAINS(window.find<QTextBrowser>("reading")->toPlainText(), "a[i] = b[i];\n```");
    }

    void aLessonIsListedOnceHoweverOftenItIsSaved() {
        {
            Driver first(remembering({dataPath("run-v1.json")}));
            for (std::size_t steps = 1; steps <= 3; ++steps) {
                addRunAsStep(first);
                QCOMPARE(saveEdited(first).steps.size(), steps);
            }
            first.press("page-lessons");
            QVERIFY(first.findChild<QWidget*>("lesson-15") &&
                    !first.findChild<QWidget*>("lesson-16"));
            QVERIFY(first.close());
        }
        const Driver second(remembering({scratchPath("mine.json")}));
        QCOMPARE(second.lesson().lesson().steps.size(), 3U);
        second.click("all-lessons");
        QVERIFY(second.findChild<QWidget*>("lesson-15") &&
                !second.findChild<QWidget*>("lesson-16"));
    }

    void aStudentSolvesAnExerciseAndHandsInAReport() {
        const QString solution = contentOf(dataPath("solutions/transpose.cu"));
        {
            Driver first(remembering());
            first.press("page-lessons");
            first.click("exercise-4");
            QVERIFY(first.find<QWidget>("task")->isVisible());
            VERIFY_CONTAINS(shownTask(first), "6 points. Coalesce both the reads and the writes.");
            const QString starter = first.find<QPlainTextEdit>("source")->toPlainText();
            const QString head = starter.left(starter.indexOf("//@ run"));
            check(first, head + QString(solution).remove("__syncthreads();"));
            VERIFY_CONTAINS(shownTask(first), "0 of 10 points");
            VERIFY_CONTAINS(shownTask(first),
                            "The case rows = 33, cols = 47 failed. Line 13: There is a race");
            check(first, head + QString(solution).replace("[33]", "[32]"));
            QVERIFY(shownTask(first).contains("6 of 10 points") &&
                    !shownTask(first).contains("Hint"));
            first.click("hints");
            VERIFY_CONTAINS(shownTask(first), "Hint: Shared memory has 32 banks.");
            fill(first, "source", head + solution);
            VERIFY_CONTAINS(shownTask(first), "The code has changed since this check.");
            QTest::keyClicks(first.find<QLineEdit>("student"), "=Ada <L>");
            first.close();
        }
        const Driver window(remembering({dataPath("run-v1.json")}));
        window.press("edit-figure");
        window.type("figure-title", "My stride");
        QVERIFY(window.waitUntilIdle());
        window.click("figure-report");
        window.click("figure-close");
        window.press("page-lessons");
        QCOMPARE(detailOf(window, "exercise-4"), "Your last check gave 6 of 10 points.");
        window.click("exercise-4");
        window.press("check");
        QVERIFY(window.waitUntilIdle());
        VERIFY_CONTAINS(shownTask(window), "10 of 10 points");
        window.click("hand-in");
        window.useFile(scratchPath("handed-in.cu"));
        VERIFY_CONTAINS(cli("grade transpose handed-in.cu --csv -").out,
                        "handed-in.cu,'=Ada <L>,10,10,yes");
        window.click("restart-exercise");
        VERIFY_CONTAINS(contentOf(window.message().section("kept in ", 1).chopped(1)),
                        "tile[32][33]");
        QVERIFY(!window.find<QPlainTextEdit>("source")->toPlainText().contains("tile"));

        window.press("report");
        window.waitForTasks();
        QCOMPARE(window.find<QLineEdit>("report-author")->text(), "=Ada <L>");
        fill(window, "report-text", "A work-item <i>stays</i> one.");
        window.find<QListWidget>("report-parts")->setCurrentRow(1);
        fill(window, "report-comment", "My caption.");
        const QString text = reportText(window);
        for (const char* part :
             {"=Ada <L>,", "A work-item <i>stays</i> one.", "1. Exercise: Transpose a matrix",
              "10 of 10 points", "tile[32][33]", "2. Figure: My stride", "Bandwidth (GB/s)",
              "My caption."}) {
            VERIFY_CONTAINS(text, part);
        }
        QCOMPARE(runProgram("pdfimages", {"-list", "report.pdf"}).out.count('\n'), 2);
    }

    void aLecturersExerciseStaysInTheList() {
        {
            Driver first(remembering({dataPath("exercise-v1.md")}));
            first.click("check-exercise");
            QVERIFY(first.waitUntilIdle());
            VERIFY_CONTAINS(shownTask(first), "2 of 7.5 points");
            VERIFY_CONTAINS(shownTask(first), "It was not timed, because that needs a real GPU.");
            first.close();
        }
        const Driver second(remembering());
        second.press("page-lessons");
        QCOMPARE(detailOf(second, "exercise-16"), "Your last check gave 2 of 7.5 points.");
        const Driver other({.files = {scratchFile("theirs.cu", "//@ exercise theirs.md\n")}});
        VERIFY_CONTAINS(shownTask(other), "first open the file that your lecturer gave you");
    }

    void theTablesOfAReportAreOptional() {
        for (const bool hasTables : {false, true}) {
            const Driver window({.files = {dataPath("run-v1.json")}});
            window.press("report");
            window.waitForTasks();
            window.find<QCheckBox>("report-tables")->setChecked(hasTables);
            QCOMPARE(reportText(window).contains("Median time"), hasTables);
        }
    }
};

SUITE(course, CourseTest, QApplication)
#include "test_course.moc"
