// The choice between OpenCL's terms and CUDA's.

#include "core/model/terms.h"
#include "tests/support/plots.h"
#include "tests/support/widgets.h"
#include "ui/state/library.h"
#include "ui/state/strings.h"
#include "ui/state/terms_choice.h"
#include "ui/why/why_panel.h"

#include <QRegularExpression>
#include <QTextBrowser>

#include <random>

using namespace stridescope;
using namespace stridescope::test;

class TermsTest : public QObject {
    Q_OBJECT

    static std::string cuda(std::string_view prose) {
        return inTerms(withPlaceholders(prose), Terms::Cuda);
    }

    /// With the words around it. A bare "group" is one that the translation would miss, but
    /// GROUP is a macro, and a lone "groups" is the key of a calibration probe.
    static QString firstOpenClTerm(const QString& text) {
        static const QRegularExpression term(
            R"(.{0,40}(⟦|[Ww]ork-item|[ -]groups?\b|\bGroups?\b|[Ll]ocal.memory|[Cc]ompute unit).{0,40})");
        return term.match(text).captured();
    }

    static QString textsOf(const QAbstractItemModel& model) {
        QStringList texts;
        for (int column = 0; column < model.columnCount(); ++column) {
            texts << model.headerData(column, Qt::Horizontal).toString();
            for (int row = 0; row < model.rowCount(); ++row) {
                texts << model.index(row, column).data().toString()
                      << model.index(row, column).data(Qt::ToolTipRole).toString();
            }
        }
        return texts.join('\n');
    }

    /// Everything that the window says, but for the two places that give both terms.
    static QString wordsIn(const Driver& window) {
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        QStringList texts{svgText(window.plot())};
        for (const QWidget* widget : window.centralWidget()->findChildren<QWidget*>()) {
            texts << widget->toolTip() << widget->accessibleName()
                  << widget->accessibleDescription();
            if (const auto* label = qobject_cast<const QLabel*>(widget)) {
                texts << label->text();
            } else if (const auto* page = qobject_cast<const QTextBrowser*>(widget)) {
                texts << page->toPlainText().section("OpenCL and CUDA terms", 0, 0);
            } else if (const auto* combo = qobject_cast<const QComboBox*>(widget)) {
                texts << textsOf(*combo->model());
            } else if (const auto* view = qobject_cast<const QAbstractItemView*>(widget)) {
                texts << textsOf(*view->model());
            }
        }
        if (const auto* why = window.find<WhyPanel>("why"); why->picture()) {
            exportPages({why->pages().front()}, scratchPath("picture.svg"));
            texts << svgText(scratchPath("picture.svg"));
        }
        return texts.join('\n');
    }

private Q_SLOTS:
    void cleanup() { TermsChoice::instance().set(Terms::OpenCl); }

    void proseIsTranslatedAndNamesAreNot() {
        QCOMPARE(cuda("Work-items of a work-group share local memory. A SIMD group's request."),
                 "Threads of a thread block share shared memory. A warp's request.");
        QCOMPARE(cuda("SIMD group size, 8 work-groups per compute unit"),
                 "Warp size, 8 thread blocks per multiprocessor");
        for (const char* name : {"The run \"64 work-items\"", "/tmp/work-items", "work-items.json",
                                 "my-work-group", "work-item_2", "--workgroup 8"}) {
            QCOMPARE(cuda(name), name);
        }
        QCOMPARE(inTerms("⟦Work-item⟧s of a ⟦SIMD group⟧"), "Work-items of a SIMD group");
        QCOMPARE(inTerms("A work-item, ⟦mine⟧ ⟦work-item", Terms::Cuda),
                 "A work-item, ⟦mine⟧ ⟦work-item");
    }

    void translatingTwiceChangesNothingMore() {
        const std::array pieces{"work-item", "Work-group", "SIMD group", "local memory",
                                " size",     "per ",       "s",          " ",
                                ". ",        "\"",         "-",          "é"};
        std::mt19937 random(14);
        for (int round = 0; round < 2000; ++round) {
            std::string prose;
            for (auto count = random() % 9; count > 0; --count) {
                prose += pieces.at(random() % pieces.size());
            }
            QCOMPARE(cuda(cuda(prose)), cuda(prose));
            QCOMPARE(inTerms(withPlaceholders(withPlaceholders(prose))), prose);
            QCOMPARE(std::ranges::count(cuda(prose), '"'), std::ranges::count(prose, '"'));
        }
    }

    void theSettingReachesEveryExperimentAtOnce() {
        const Driver window;
        QVERIFY(window.waitForDevices());
        window.press("page-lessons");
        window.press("page-explore");
        window.chooseRecorded("H100");
        for (const Experiment& experiment : portableExperiments()) {
            window.choose("experiment", qt(experiment.id));
            window.press("run");
            QVERIFY(window.waitUntilIdle());
            const std::string file = runFileText(window.selected());
            const QString before = wordsIn(window);
            VERIFY_CONTAINS(before, "work-item");
            QVERIFY(!(before + file.c_str()).contains("⟦"));
            window.press("cuda-terms");
            QVERIFY(window.waitUntilIdle());
            QCOMPARE(firstOpenClTerm(wordsIn(window)), "");
            QCOMPARE(runFileText(window.selected()), file);
            window.press("cuda-terms");
        }
        window.choose("experiment", "stride");
        QVERIFY(window.waitUntilIdle());
        VERIFY_CONTAINS(qt(window.plot().subtitle), "2²² work-items, work-group size 2⁸");
        window.press("cuda-terms");
        VERIFY_CONTAINS(qt(window.plot().subtitle), "2²² threads, block size 2⁸");
        QCOMPARE(window.textOf("meaning-workgroup"), "2⁸ = 256 threads");
    }

    void theSettingReachesEveryLesson() {
        for (const Lesson& lesson : builtInLessons(*catalogue())) {
            for (const LessonStep& step : lesson.steps) {
                std::string prose = lesson.summary + " " + step.title + " " + step.question;
                for (const Answer& answer : step.answers) {
                    prose +=
                        " " + answer.text + " " + answer.explanation + " " + answer.cpuExplanation;
                }
                QCOMPARE(firstOpenClTerm(QString::fromStdString(cuda(prose))), "");
            }
        }
        const Driver window;
        QVERIFY(window.waitForDevices());
        window.chooseRecorded("H100");
        window.press("page-lessons");
        window.click("lesson-1");
        window.click("answer-2");
        QVERIFY(window.waitUntilIdle());
        VERIFY_CONTAINS(window.textOf("result"), "32 work-items need");
        window.press("cuda-terms");
        VERIFY_CONTAINS(window.textOf("result"), "32 threads need");
        QCOMPARE(firstOpenClTerm(wordsIn(window)), "");
    }

    void theSettingIsRemembered() {
        const MainWindow::Options options{.preferencesPath = scratchPath("terms.ini"),
                                          .runAtOnce = false};
        {
            Driver window(options);
            window.press("cuda-terms");
            QVERIFY(window.close());
        }
        TermsChoice::instance().set(Terms::OpenCl);
        const Driver window(options);
        QVERIFY(window.find<QAction>("cuda-terms")->isChecked());
        QCOMPARE(chosenTerms(), Terms::Cuda);
    }

    void aFigureKeepsItsTermsAndTheUsersWords() {
        RunRecord named = saved();
        named.name = "Few work-items";
        scratchFile("named.json", runFileText(named).c_str());
        const auto exported = [](const QStringList& arguments) {
            const Outcome outcome =
                runProgram("stridescope", QStringList{"--export", "terms.svg"} + arguments);
            return outcome.code == 0 ? svgText(scratchPath("terms.svg")) : outcome.err;
        };
        const QString text = exported({"named.json", dataPath("run-v1.json"), "--terms", "cuda",
                                       "--title", "My work-groups", "--save-figure", "terms.json"});
        for (const char* words :
             {"2²² threads", "stride = block size", "Few work-items", "My work-groups"}) {
            VERIFY_CONTAINS(text, words);
        }
        QCOMPARE(exported({"terms.json"}), text);
        VERIFY_CONTAINS(exported({"terms.json", "--terms", "opencl"}), "2²² work-items");
        VERIFY_CONTAINS(exported({"named.json", "--terms", "hip"}), "must be opencl or cuda");
    }
};

SUITE(terms, TermsTest, QApplication)
#include "test_terms.moc"
