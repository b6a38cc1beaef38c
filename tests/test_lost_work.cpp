// What a user types survives a second window, a crash, a full disk and a name clash. There is no
// driver.

#include "core/store/history.h"
#include "tests/support/puppet.h"

#include <QDirIterator>
#include <QListWidget>
#include <QTextBrowser>

using namespace stridescope;
using namespace stridescope::test;

class LostWorkTest : public QObject {
    Q_OBJECT

    static MainWindow::Options withState(const QStringList& files = {}) {
        return {scratchPath("state/settings.ini"), files};
    }

    static bool isOnDisk(const QByteArray& text) {
        for (QDirIterator files(scratchPath("state"), QDir::Files, QDirIterator::Subdirectories);
             files.hasNext();) {
            if (contentOf(files.next()).contains(text)) {
                return true;
            }
        }
        return false;
    }

    static QString lessonWith(const QString& steps) {
        return scratchFile(
            "lesson.json",
            QString(
                "{'format': 'stridescope-lesson', 'version': 2, 'title': 'Mine', 'steps': [%1]}")
                .arg(steps)
                .replace('\'', '"')
                .toUtf8());
    }

    static QString writtenLesson() {
        return lessonWith("{'title': 'One', 'write': 'Why?'}, {'title': 'Two', 'write': 'How?'}");
    }

    static QString kernelFile() {
        return scratchFile("k.cu", contentOf(dataPath("kernels/saxpy.cu")));
    }

    static QString labOf(const QString& week, const QByteArray& title) {
        QDir().mkpath(scratchPath(week));
        const QByteArray text = contentOf(dataPath("exercise-v1.md"));
        return scratchFile(week + "/lab.md", "# " + title + text.mid(text.indexOf('\n')));
    }

    static QPlainTextEdit& editorOf(const Driver& window) {
        return *window.find<QPlainTextEdit>("source");
    }

private Q_SLOTS:
    void init() {
        QVERIFY(QDir(scratchPath("state")).removeRecursively());
        QVERIFY(QDir().mkpath(scratchPath("state")));
    }

    void play() { Puppet::play(); }

    void twoWindowsKeepEachOthersAnswersAndReportText() {
        Puppet first({writtenLesson()});
        Puppet second({writtenLesson()});
        second({"press", "report"});
        first({"type", "written", "The first window's answer"});
        first({"press", "report"});
        first({"type", "report-text", "The first window's text"});
        QCOMPARE(first({"close"}), "closed");
        second({"type", "report-text", "The second"});
        QTRY_VERIFY(isOnDisk("The second"));
        second({"type", "report-text", "window's text"});
        second({"click", "next"});
        second({"type", "written", "The second window's answer"});
        QCOMPARE(second({"close"}), "closed");

        Puppet third({writtenLesson()});
        QCOMPARE(third({"text", "written"}), "The first window's answer");
        third({"click", "next"});
        QCOMPARE(third({"text", "written"}), "The second window's answer");
        third({"press", "report"});
        QCOMPARE(third({"text", "report-text"}),
                 "The first window's text\n\nThe second\nwindow's text");
    }

    void afterAKillTheTextIsOffered_data() {
        QTest::addColumn<bool>("withFile");
        QTest::newRow("with the file") << true;
        QTest::newRow("without it") << false;
    }

    void afterAKillTheTextIsOffered() {
        QFETCH(bool, withFile);
        Puppet first({kernelFile()});
        first({"type", "source", "// my idea"});
        QTRY_VERIFY(isOnDisk("// my idea"));
        // It is not abandoned while its window lives.
        QCOMPARE(Puppet()({"take", "Restore it"}), "not offered");
        first.kill();

        Puppet second(withFile ? QStringList{scratchPath("k.cu")} : QStringList());
        QTRY_VERIFY(second({"said"}).contains("k.cu has changes that were never saved"));
        QCOMPARE(second({"take", "Restore it"}), "taken");
        VERIFY_CONTAINS(second({"text", "source"}), "// my idea");
        second({"click", "save-kernel"});
        VERIFY_CONTAINS(contentOf(scratchPath("k.cu")), "// my idea");
        QVERIFY(!isOnDisk("// my idea"));
    }

    void afterAKillTheLessonBeingWrittenIsOffered() {
        Puppet first;
        first({"press", "new-lesson"});
        first({"click", "add-text-step"});
        first({"type", "edit-text", "My introduction"});
        // A step that is not ready could not be saved as a lesson.
        first({"click", "add-written-step"});
        QTRY_VERIFY(isOnDisk("In your own words"));
        first.kill();
        Puppet second;
        QCOMPARE(second({"take", "Restore it"}), "taken");
        QCOMPARE(second({"text", "edit-text"}), "My introduction");
    }

    void textThatWasNotSavedAtQuitIsOfferedWithItsFile() {
        Puppet first({kernelFile()});
        first({"type", "source", "// my idea"});
        QCOMPARE(first({"close"}), "closed");
        Puppet second({scratchPath("k.cu")});
        QCOMPARE(second({"take", "Restore it"}), "taken");
        VERIFY_CONTAINS(second({"text", "source"}), "// my idea");
    }

    void withAFullDiskTheUserIsAskedFirst_data() {
        QTest::addColumn<QString>("box");
        QTest::addColumn<QStringList>("begin");
        QTest::addColumn<QString>("leave");
        QTest::newRow("a solution") << "source" << QStringList{"exercise-1"} << "exercise-2";
        QTest::newRow("an edit") << "source" << QStringList{"edit"} << "stop-editing";
        QTest::newRow("an answer") << "written" << QStringList{"lesson-15"} << "";
    }

    void withAFullDiskTheUserIsAskedFirst() {
        QFETCH(QString, box);
        QFETCH(QStringList, begin);
        QFETCH(QString, leave);
        Puppet window({writtenLesson()});
        window({"click", "all-lessons"});
        window({"click", begin.front()});
        window({"fill-disk"});
        window({"type", box, "// my idea"});
        if (!leave.isEmpty()) {
            VERIFY_CONTAINS(window({"click", leave}), "would be lost");
            VERIFY_CONTAINS(window({"text", box}), "// my idea");
        }
        QCOMPARE(window({"close"}), "open");
        VERIFY_CONTAINS(window({"said"}), "would be lost");
        QCOMPARE(window({"take", "Quit and lose it"}), "taken");
    }

    void exercisesWithOneFileNameAreKeptApart() {
        const auto workOn = [](const QString& path, const QString& text, const QString& absent) {
            Driver window(withState({path}));
            QVERIFY(!editorOf(window).toPlainText().contains(absent));
            const QString task = window.find<QTextBrowser>("task")->toPlainText();
            QCOMPARE(task.contains("of 7.5 points"), editorOf(window).toPlainText().contains(text));
            editorOf(window).appendPlainText(text);
            window.click("check-exercise");
            QVERIFY(window.waitUntilIdle() && window.close());
        };
        workOn(labOf("week1", "First"), "// week 1", "// week 2");
        workOn(labOf("week2", "Second"), "// week 2", "// week 1");
        // The student has moved the first.
        QVERIFY(QDir().rename(scratchPath("week1"), scratchPath("done")));
        const Driver window(withState({scratchPath("done/lab.md")}));
        VERIFY_CONTAINS(editorOf(window).toPlainText(), "// week 1");
        window.press("report");
        window.waitForTasks();
        const auto* parts = window.find<QListWidget>("report-parts");
        QCOMPARE(parts->findItems("Exercise: ", Qt::MatchStartsWith).size(), 2);
    }

    void theDraftsAndScoresOfRelease11AreFound() {
        std::filesystem::copy(dataPath("release-1.1/state").toStdString(),
                              scratchPath("state").toStdString(),
                              std::filesystem::copy_options::recursive);
        {
            const Driver other(withState({labOf("week2", "Second")}));
            QVERIFY(!editorOf(other).toPlainText().contains("// solved with 1.1"));
        }
        const Driver window(withState({labOf("week1", "Scale an array")}));
        VERIFY_CONTAINS(editorOf(window).toPlainText(), "// solved with 1.1");
        VERIFY_CONTAINS(window.find<QTextBrowser>("task")->toPlainText(), "2 of 7.5 points");
        QVERIFY(take(window, "Restore it"));
        VERIFY_CONTAINS(editorOf(window).toPlainText(), "// typed in 1.1");
        window.choose("experiment", "stride");
        window.click("edit");
        VERIFY_CONTAINS(editorOf(window).toPlainText(), "// edited in 1.1");
    }

    void savingOverAnotherProgramsEditAsksFirst() {
        const Driver window({.files = {kernelFile()}});
        editorOf(window).appendPlainText("// mine");
        // There is no time to notice it before the save.
        scratchFile("k.cu", "// theirs\n");
        window.click("save-kernel");
        QCOMPARE(contentOf(scratchPath("k.cu")), "// theirs\n");
        QTest::qWait(400);
        window.click("save-kernel");
        QCOMPARE(contentOf(scratchPath("k.cu")), "// theirs\n");
        QVERIFY(take(window, "Replace it with mine"));
        VERIFY_CONTAINS(contentOf(scratchPath("k.cu")), "// mine");
        QVERIFY(!saidBy(window).contains("Another program"));
    }

    void savingKeepsEveryOtherByte_data() {
        QTest::addColumn<QByteArray>("bytes");
        for (const char* name : {"gbk", "big5", "shift-jis", "windows-1250", "colab"}) {
            QTest::newRow(name) << contentOf(dataPath(QString("input/%1.cu").arg(name)));
        }
        const QByteArray plain = contentOf(dataPath("kernels/saxpy.cu"));
        QTest::newRow("Windows") << "\xEF\xBB\xBF" + QByteArray(plain).replace("\n", "\r\n");
        QTest::newRow("odd blanks") << "// a\u00A0b\u2028c\n" + plain;
    }

    void savingKeepsEveryOtherByte() {
        QFETCH(QByteArray, bytes);
        const Driver window({.files = {scratchFile("k.cu", bytes)}});
        QTextCursor end(editorOf(window).document());
        end.movePosition(QTextCursor::End);
        end.insertText("// more");
        window.click("save-kernel");
        QCOMPARE(contentOf(scratchPath("k.cu")), bytes + "// more");
    }

    void textThatAFileCannotHoldIsNotSavedIntoIt_data() {
        QTest::addColumn<QByteArray>("bytes");
        QTest::newRow("a letter that it lacks") << contentOf(dataPath("input/shift-jis.cu"));
        QTest::newRow("two encodings") << contentOf(dataPath("input/gbk.cu")) + "// \xFF\n";
    }

    void textThatAFileCannotHoldIsNotSavedIntoIt() {
        QFETCH(QByteArray, bytes);
        const Driver window({.files = {scratchFile("k.cu", bytes)}});
        editorOf(window).appendPlainText("// 한글");
        window.click("save-kernel");
        QCOMPARE(contentOf(scratchPath("k.cu")), bytes);
        QVERIFY(take(window, "Save a copy in UTF-8…"));
        QFile::remove(scratchPath("copy.cu"));
        window.useFile(scratchPath("copy.cu"));
        VERIFY_CONTAINS(contentOf(scratchPath("copy.cu")), "// 한글");
    }

    void theHistoryKeepsRunsThatWereOpenedOrPinned() {
        // A recorded device's runs are not in the history, so this one test needs PoCL.
        const QByteArray none = qgetenv("OCL_ICD_VENDORS");
        qputenv("OCL_ICD_VENDORS", QByteArray(none).replace("-none", ""));
        const auto restore = qScopeGuard([&] { qputenv("OCL_ICD_VENDORS", none); });
        RunRecord record = loadRun(dataPath("run-edited.json").toStdString());
        const auto add = [&](const char* date) {
            record.start.date = date;
            return addToHistory(record);
        };
        add("unwanted");
        QCOMPARE(runProgram("stridescope-cli", {"show", add("shown").c_str()}).code, 0);
        add("opened");
        const Driver window;
        window.showTab("details", "Runs");
        window.waitForTasks();
        auto* list = window.find<QListView>("history");
        list->setCurrentIndex(list->model()->index(0, 0));
        window.click("overlay");
        window.waitForTasks();
        QVERIFY(window.waitForDevices());
        window.choose("experiment", "stride");
        QVERIFY(window.runSmall());
        window.press("pin");
        const std::string pinned = window.selected().start.date;
        for (std::size_t i = 0; i < limits::historyRuns; ++i) {
            add("later");
        }
        std::multiset<std::string> dates;
        for (const std::filesystem::path& path : historyFiles()) {
            dates.insert(loadRun(path).start.date);
        }
        QCOMPARE(dates.erase("later"), limits::historyRuns);
        QCOMPARE(joined({dates.begin(), dates.end()}, " "), pinned + " opened shown");
    }

    void aLessonShowsOnlyPicturesThatItHolds() {
        QImage red(80, 80, QImage::Format_RGB32);
        red.fill(Qt::red);
        QVERIFY(red.save(scratchPath("red.png")));
        const auto showsRed = [](const QString& address) {
            const Driver window(
                {.files = {lessonWith("{'title': 'S', 'text': '![a](" + address + ")'}")}});
            QTest::qWait(50);
            const QImage page = window.find<QTextBrowser>("reading")->grab().toImage();
            return page.pixelColor(50, 50) == Qt::red;
        };
        QVERIFY(!showsRed(scratchPath("red.png")));
        QVERIFY(!showsRed("file://" + scratchPath("red.png")));
        QVERIFY(!showsRed(QDir().relativeFilePath(scratchPath("red.png"))));
        QVERIFY(showsRed("data:image/png;base64," + contentOf(scratchPath("red.png")).toBase64()));
    }
};

SUITE(lost_work, LostWorkTest, QApplication)
#include "test_lost_work.moc"
