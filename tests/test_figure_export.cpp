// Figures for reports and slides: the editor, the options of --export, and the figure file.

#include "core/formats/figure_file.h"
#include "core/formats/file_kind.h"
#include "tests/support/plots.h"
#include "tests/support/widgets.h"
#include "ui/chart/figure_pages.h"
#include "ui/chart/labels.h"
#include "ui/chart/marks.h"
#include "ui/chart/page_layout.h"
#include "ui/figure/figure_preview.h"

#include <QCheckBox>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QSpinBox>

#include <random>

using namespace stridescope;
using namespace stridescope::test;

class FigureExportTest : public QObject {
    Q_OBJECT

    static Outcome exported(const QString& words) {
        return runProgram("stridescope", QProcess::splitCommand("--export " + words),
                          {"QT_QPA_PLATFORM=", "DISPLAY="});
    }

    static Figure figureOf(const std::vector<RunRecord>& records) {
        Figure figure;
        for (const RunRecord& record : records) {
            figure.runs.push_back({std::make_shared<RunRecord>(record)});
        }
        return figure;
    }

    static void edit(const Driver& window, const QString& field, const QString& text) {
        auto* line = window.find<QLineEdit>("figure-" + field);
        line->selectAll();
        QTest::keyClick(line, Qt::Key_Delete);
        QTest::keyClicks(line, text);
        window.waitForTasks();
    }

    static QString pdfText(const QString& name, int page) {
        const QString number = QString::number(page);
        return runProgram("pdftotext", {"-f", number, "-l", number, name, "-"}).out;
    }

private Q_SLOTS:
    void initTestCase() {
        scratchFile(
            "widths.json",
            runFileText(runRecorded("h100", "stride --vector 1,2,4,8,16 --series vector")).c_str());
        scratchFile("xeon.json", runFileText(runRecorded("xeon", "stride")).c_str());
        scratchFile("live.json", runFileText(saved()).c_str());
        scratchFile("again.json", runFileText(saved()).c_str());
    }

    void eachPresetHasItsSize() {
        for (const auto& [options, size, dpi] :
             {std::tuple("", QSize(2400, 1575), 300),
              std::tuple("--preset report", QSize(1890, 1575), 300),
              std::tuple("--preset column", QSize(1050, 1140), 300),
              std::tuple("--preset SLIDE", QSize(1920, 1080), 144),
              std::tuple("--preset slide --size 3840x2160", QSize(3840, 2160), 288),
              std::tuple("--size 801x601", QSize(801, 601), 107)}) {
            QCOMPARE(exported(QString("size.png live.json ") + options).code, 0);
            const QImage image(scratchPath("size.png"));
            QCOMPARE(image.size(), size);
            QCOMPARE(qRound(image.dotsPerMeterX() * 0.0254), dpi);
            QCOMPARE(image.pixelColor(size.width() - 1, size.height() - 1), QColor(Qt::white));
        }
    }

    void sixCurvesGetHalfOfEveryPreset() {
        RunRecord gpu = loadRun(scratchPath("widths.json").toStdString());
        gpu.points.at(3).flags = {"noisy"};
        Figure figure = figureOf({gpu, runRecorded("xeon", "stride")});
        for (const FigurePreset& preset : figurePresets) {
            figure.settings.look = FigureLook(preset);
            const PlotSpec spec = figurePlot(figure, builtInCatalogue());
            const QSizeF size = figurePages(spec, figure.settings).at(0).format.layoutSize();
            const PageLayout layout(spec, size);
            const double share = layout.main().rect.height() / size.height();
            QVERIFY2(share >= 0.5 && layout.legend().isComplete(),
                     qPrintable(QString("%1: %2").arg(preset.word).arg(share)));
        }
    }

    void theOptionsChangeTheFigure() {
        QCOMPARE(exported("plain.svg live.json again.json").code, 0);
        const QString plain = svgText(scratchPath("plain.svg"));
        VERIFY_CONTAINS(plain, "live.json again.json");
        VERIFY_CONTAINS(plain, "Variation (%)");
        QCOMPARE(plain.count("medians of"), 1);

        QCOMPARE(
            exported("own.svg live.json --title \"<b>Mine</b> & more\" --normalise --no-method "
                     "--no-variation")
                .code,
            0);
        const QString own = svgText(scratchPath("own.svg"));
        VERIFY_CONTAINS(own, "<b>Mine</b> & more NVIDIA H100 80GB HBM3; 2²⁸ elements");
        VERIFY_CONTAINS(own, "Bandwidth (% of best)");
        QVERIFY(!own.contains("Variation") && !own.contains("Method"));

        QCOMPARE(exported("slide.svg xeon.json --preset slide --with-method --no-parameters "
                          "--normalise-to-peak")
                     .code,
                 0);
        const QString slide = svgText(scratchPath("slide.svg"));
        QVERIFY(slide.contains("Method") && slide.contains("% of peak") &&
                !slide.contains("Variation (%)") && !slide.contains("placement"));
    }

    void aRunCanComeThroughAPipe() {
        const QString command = "cat live.json | \"$0\" --export piped.svg /dev/stdin";
        QCOMPARE(runProgram("sh", {"-c", command, BIN_DIR "/stridescope"}).code, 0);
        VERIFY_CONTAINS(svgText(scratchPath("piped.svg")), "Stride on NVIDIA H100");
    }

    void aDarkThemeReachesFiguresAndReports() {
        QCOMPARE(exported("dark.png live.json again.json --theme dark --report dark.pdf").code, 0);
        QCOMPARE(
            runProgram("pdftoppm", {"-png", "-r", "20", "-singlefile", "dark.pdf", "page"}).code,
            0);
        for (const char* name : {"dark.png", "page.png"}) {
            QVERIFY2(QImage(scratchPath(name)).pixelColor(1, 1).lightness() < 60, name);
        }
        VERIFY_CONTAINS(pdfText("dark.pdf", 1), "Run B, again.json");
    }

    void aBadOptionIsRefusedAndNothingIsWritten() {
        for (const auto& [options, message] : {
                 std::pair("--preset poster", "The presets are standard, report, column, slide"),
                 std::pair("--size big", "such as 1600x900"),
                 std::pair("--size 0x0", "from 200 to 8000 pixels"),
                 std::pair("--size 999999999x999999999", "from 200 to 8000 pixels"),
                 std::pair("--size 8000x200", "at most three times"),
                 std::pair("--text-size nan", "from 5 to 18 points"),
                 std::pair("--preset column --text-size 20", "from 5 to 9 points"),
                 std::pair("--normalise-to-peak --metric gb_per_s unknown.json", "Run the streams"),
             }) {
            RunRecord unknown = saved();
            unknown.start.devices[0].peakGbPerS = 0;
            scratchFile("unknown.json", runFileText(unknown).c_str());
            const Outcome outcome = exported(QString("bad.png live.json ") + options);
            QCOMPARE(outcome.code, 2);
            VERIFY_CONTAINS(outcome.err, message);
        }
        QVERIFY(!QFile::exists(scratchPath("bad.png")));
        VERIFY_CONTAINS(runProgram("stridescope", {"--preset", "slide", "live.json"}).err,
                        "needs --export");
    }

    void noChoiceRemovesTheLabelsOfTheData() {
        RunRecord edited = saved();
        edited.start.request.source = {"stride", "kernel void k() {}"};
        RunRecord imported = saved();
        for (Point& point : imported.points) {
            point.flags = {flags::unverified.word};
        }
        const RunRecord recorded = runRecorded("h100", "stride");
        const auto textOf = [](const std::vector<RunRecord>& records) {
            Figure figure = figureOf(records);
            figure.settings = {.look = FigureLook(figurePresetNamed("slide")),
                               .title = "Mine",
                               .names = {{0, "A"}, {1, "B"}, {2, "C"}, {3, "D"}}};
            exportFigure(figure, builtInCatalogue(), scratchPath("labels.svg"));
            return svgText(scratchPath("labels.svg"));
        };
        VERIFY_CONTAINS(textOf({saved(), edited, imported, recorded}),
                        "A B (edited kernel) C (unverified) D (recording)");
        VERIFY_CONTAINS(textOf({recorded}), "Mine NVIDIA H100 80GB HBM3 (recording)");
        VERIFY_CONTAINS(textOf({edited}), "(edited kernel)");
        VERIFY_CONTAINS(textOf({imported}), "(unverified)");
    }

    void theTextDescribesOnlyTheCurvesThatAreShown() {
        RunRecord record = runRecorded("h100", "stride --index 26 --vector 1,2,4 --series vector");
        for (Point& point : record.points) {
            point.flags.assign(point.params.at("vector") == Value(1) ? 1 : 0, flags::noisy.word);
        }
        Figure figure = figureOf({record});
        const PlotSpec all = figurePlot(figure, catalogue());
        VERIFY_CONTAINS(all.subtitle.c_str(), "buffer size 256 MiB to 1 GiB");
        VERIFY_CONTAINS(all.notes.at(0).c_str(), "noisy");

        figure.settings.plot.hidden = {0, 1};
        const PlotSpec part = figurePlot(figure, catalogue());
        VERIFY_CONTAINS(part.subtitle.c_str(), "buffer size 1 GiB,");
        QVERIFY(part.notes.empty());
        QCOMPARE(part.curves.size(), 1U);
        QCOMPARE(part.curves[0].name, all.curves[2].name);
        QCOMPARE(part.curves[0].style, all.curves[2].style);
        QCOMPARE(part.curves[0].points.at(5).y, all.curves[2].points.at(5).y);
    }

    void eachPageAddsOneCurveAndNothingMoves() {
        QCOMPARE(exported("steps.pdf widths.json xeon.json --build-up").code, 0);
        VERIFY_CONTAINS(runProgram("pdfinfo", {"steps.pdf"}).out, QRegularExpression("Pages: +6"));
        QVERIFY(pdfText("steps.pdf", 2).contains("H100, vector width 2") &&
                !pdfText("steps.pdf", 2).contains("H100, vector width 4"));
        QVERIFY(!pdfText("steps.pdf", 5).contains("Xeon memory") &&
                pdfText("steps.pdf", 6).contains("Xeon memory"));
        QCOMPARE(exported("steps.svg widths.json --build-up").code, 0);
        QCOMPARE(
            QDir(scratchPath("")).entryList({"steps*.svg"}).join(' '),
            "steps-step-01.svg steps-step-02.svg steps-step-03.svg steps-step-04.svg steps.svg");

        const PlotSpec whole =
            figurePlot(figureOf({saved(), runRecorded("xeon", "stride")}), builtInCatalogue());
        const PlotSpec first = buildUp(whole).at(0);
        QVERIFY(first.curves[0].points.size() == 23 && first.curves[1].points.empty());
        QCOMPARE(PageLayout(first, pageSize).main().rect, PageLayout(whole, pageSize).main().rect);
    }

    void theAddressPictureHasAPageForEachAccess() {
        const Driver window({.files = {scratchPath("live.json")}});
        window.press("export-accesses");
        window.useFile(scratchPath("accesses"));
        VERIFY_CONTAINS(pdfText("accesses.pdf", 3), "Access 3 of 64");
        VERIFY_CONTAINS(runProgram("pdfinfo", {"accesses.pdf"}).out,
                        QRegularExpression("Pages: +64"));
    }

    void aQuickExportShowsWhatTheChartShows() {
        const Driver window({.files = {scratchPath("live.json"), scratchPath("xeon.json")}});
        auto* chart = window.find<ChartView>("chart");
        QTest::mouseClick(chart, Qt::LeftButton, {}, chart->legendRectOf(1)->center().toPoint());
        chart->showPart({0, 0, 0.25, 1});
        window.press("export-svg");
        window.useFile(scratchPath("quick.svg"));
        const QString text = svgText(scratchPath("quick.svg"));
        QVERIFY2(text.contains("serial") && !text.contains("striding") && !text.contains("Xeon"),
                 qPrintable(text));
        QVERIFY(!QFile::exists(scratchPath("quick.svg.figure.json")));
    }

    void theEditorsFigureCanBeMadeAgain() {
        {
            const Driver window({.files = {scratchPath("widths.json"), scratchPath("xeon.json")}});
            window.press("edit-figure");
            window.waitForTasks();
            edit(window, "title", "Wider loads");
            QCOMPARE(window.find<QWidget>("figure-preview")->accessibleDescription(),
                     "Wider loads");
            window.choose("figure-preset", "slide");
            window.choose("figure-theme", "Dark");
            window.find<QSpinBox>("figure-width")->setValue(1600);
            window.click("figure-method");
            window.click("figure-show-1");
            edit(window, "name-5", "Our server");
            edit(window, "x-to", "2^3");
            edit(window, "y-from", "50");
            window.click("figure-save");
            window.useFile(scratchPath("talk"));
            VERIFY_CONTAINS(window.textOf("figure-status"), "talk.png");
        }
        const QImage made(scratchPath("talk.png"));
        QCOMPARE(made.size(), QSize(1600, 1080));
        QCOMPARE(exported("remade.png talk.png.figure.json").code, 0);
        QCOMPARE(QImage(scratchPath("remade.png")), made);
        QCOMPARE(exported("remade.svg talk.png.figure.json").code, 0);
        VERIFY_CONTAINS(svgText(scratchPath("remade.svg")),
                        "H100, vector width 1 H100, vector width 4 H100, vector width 8 H100, "
                        "vector width 16 Our server");

        const Driver window({.files = {scratchPath("talk.png.figure.json")}});
        QCOMPARE(window.find<QLineEdit>("figure-title")->text(), "Wider loads");
        QCOMPARE(window.find<QLineEdit>("figure-x-to")->text(), "2^3");
        QVERIFY(!window.find<QCheckBox>("figure-show-1")->isChecked());
        QVERIFY(window.runs().runs().empty());
        window.click("figure-save");
        QCOMPARE(window.find<QLineEdit>("fileNameEdit")->text(), "talk.png");
    }

    void theEditorLeavesOutThePreviousRunAndKeepsItsEdits() {
        const Driver window;
        QVERIFY(window.waitForDevices());
        for (const char* workgroup : {"6", "7"}) {
            window.type("field-workgroup", workgroup);
            QVERIFY(window.waitUntilIdle());
        }
        window.press("edit-figure");
        window.waitForTasks();
        QVERIFY(!window.find<QCheckBox>("figure-show--1")->isChecked());
        edit(window, "title", "Not saved yet");
        edit(window, "y-to", "5000");
        window.click("figure-close");
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        window.press("edit-figure");
        window.waitForTasks();
        QCOMPARE(window.find<QLineEdit>("figure-title")->text(), "Not saved yet");
        QCOMPARE(window.find<QLineEdit>("figure-y-to")->text(), "5000");
    }

    void theEditorSaysWhyItCannotSave() {
        const Driver window({.files = {scratchPath("live.json"), scratchPath("xeon.json")}});
        window.press("edit-figure");
        window.waitForTasks();
        for (const auto& [field, text, message] :
             {std::tuple("y-from", "0", "must start above 0"),
              std::tuple("x-from", "40", "must end above its start"),
              std::tuple("x-to", "soon", "Type a number")}) {
            edit(window, field, text);
            VERIFY_CONTAINS(window.textOf("figure-status"), message);
            QVERIFY(!window.find<QWidget>("figure-save")->isEnabled());
            edit(window, field, "");
            QVERIFY(window.find<QWidget>("figure-save")->isEnabled());
        }
        const QSize least = window.find<QDialog>("figure-dialog")->minimumSizeHint();
        QVERIFY(least.width() <= 940 && least.height() <= 480);
    }

    void anyFigureSurvivesItsFile() {
        std::mt19937 random(14);
        const auto flip = [&] { return random() % 2 == 0; };
        const auto maybe = [&](auto value) { return flip() ? std::optional(value) : std::nullopt; };
        Figure figure = figureOf({saved(), saved()});
        for (int round = 0; round < 40; ++round) {
            FigureSettings& settings = figure.settings;
            settings = {.look = FigureLook(figurePresets.at(random() % figurePresets.size())),
                        .plot = {"gb_per_s",
                                 maybe(static_cast<View>(random() % 4)),
                                 maybe(flip()),
                                 maybe(flip()),
                                 static_cast<Normalise>(random() % 3),
                                 {previousRunKey, round}},
                        .viewport = {{maybe(round / 7.0), maybe(9.1)}, {maybe(1e-7), maybe(3e12)}},
                        .showsPrediction = flip(),
                        .title = "“Größe” \"a\"\n" + std::to_string(round),
                        .names = {{previousRunKey, "old"}, {round, "=1+1"}},
                        .buildsUp = flip(),
                        .xTitle = flip() ? "" : "Across",
                        .yTitle = flip() ? "" : "Up",
                        .notes = {{1, 22, "Here", maybe(PanelPlace{0.25, round / 40.0})}}};
            settings.look.width += round;
            settings.look.typePoints = maybe(6.5);
            settings.look.dark = flip();
            settings.look.showsParameters = flip();
            settings.look.showsMethod = flip();
            settings.look.showsVariation = flip();
            figure.selected = 1;
            figure.runs[0].previous = flip();
            figure.runs[1].colours = {round};
            const Figure read = parseFigure(figureFileText(figure), *builtInCatalogue());
            QVERIFY(read.settings == settings && read.selected == 1);
            QVERIFY(read.runs[0].previous == figure.runs[0].previous &&
                    read.runs[1].colours == figure.runs[1].colours);
            QCOMPARE(*read.runs[1].record, *figure.runs[1].record);
        }
    }

    void versionOneOfTheFigureFileOpensAndItsFaultsAreNamed() {
        const QByteArray text = contentOf(dataPath("figure-v1.json"));
        const Figure figure = parseFigure(text.toStdString(), *builtInCatalogue());
        QCOMPARE(figure.settings.title, "Three strides");
        QVERIFY(figure.settings.look.dark && figure.settings.plot.normalise == Normalise::Best);
        QCOMPARE(figurePlot(figure, builtInCatalogue()).curves.size(), 2U);
        const QByteArray format = R"("format": "stridescope-figure",)";
        const QByteArray moved =
            QByteArray(text).replace(format, "").replace("\"runs\":", format + "\"runs\":");
        QCOMPARE(kindOf(contentOf(scratchFile("moved.json", moved)).toStdString()),
                 FileKind::Figure);
        QCOMPARE(kindOf(contentOf(scratchPath("live.json")).toStdString()), FileKind::Runs);
        for (const auto& [right, wrong, message] : {
                 std::tuple("\"version\": 1", "\"version\": 2", "newer Stridescope"),
                 std::tuple("\"width\":1920", "\"width\":-5", "from 200 to 8000"),
                 std::tuple("\"selected\": 0", "\"selected\": 2", "selected must be"),
                 std::tuple("\"names\":[]", R"("notes":[{"point":999}])",
                            "settings.notes[0] must name a run"),
                 std::tuple("\"names\":[]", R"("notes":[{"point":0,"place":{"x":2,"y":0}}])",
                            "settings.notes[0].place.x must be from 0"),
                 std::tuple("\"colours\":[]", "\"colours\":[-3]",
                            "runs[0].colours[0] must be from 0"),
                 std::tuple("\"from\":null,\"to\":null", "\"from\":2,\"to\":1",
                            "settings.x.to must be above"),
             }) {
            const std::string changed = QByteArray(text).replace(right, wrong).toStdString();
            VERIFY_CONTAINS(refusal([&] { parseFigure(changed, *builtInCatalogue()); }), message);
        }
    }

    void theAxesTakeTheUsersTitlesAndKeepTheirScale() {
        const Driver window({.files = {scratchPath("live.json"), scratchPath("xeon.json")}});
        window.press("edit-figure");
        window.waitForTasks();
        VERIFY_CONTAINS(window.find<QLineEdit>("figure-y-title")->placeholderText(), "Bandwidth");
        QCOMPARE(window.find<QLineEdit>("figure-x-from")->placeholderText(), "2^0");
        edit(window, "x-title", "Step, up to 2^22");
        edit(window, "y-title", "Speed");
        window.click("figure-save");
        window.useFile(scratchPath("titled"));
        QCOMPARE(exported("titled.svg titled.png.figure.json").code, 0);
        const QString text = svgText(scratchPath("titled.svg"));
        VERIFY_CONTAINS(text, "Speed, log scale Step, up to 2²²");
        QVERIFY(!text.contains("Bandwidth (GB/s)"));
        // The title was about other values.
        QCOMPARE(exported("titled.svg titled.png.figure.json --normalise").code, 0);
        VERIFY_CONTAINS(svgText(scratchPath("titled.svg")), "(% of best) Step, up to");
    }

    void threeFlagsTakeOneLineOfASlide() {
        RunRecord record = saved();
        record.points.at(1).flags = {flags::noisy.word};
        record.points.at(2).flags = {flags::cache.word, flags::brief.word};
        Figure figure = figureOf({record});
        VERIFY_CONTAINS(figurePlot(figure, catalogue()).notes.at(0).c_str(), flags::cache.meaning);
        figure.settings.look = FigureLook(figurePresetNamed("slide"));
        exportFigure(figure, catalogue(), scratchPath("flags.pdf"));
        VERIFY_CONTAINS(pdfText("flags.pdf", 1),
                        "Points marked “noisy” vary by over 10%; “cache” may come from a cache; "
                        "“short” include launch overhead.");
    }

    void aChartOfVariantsBuildsUpBarByBar() {
        const RunRecord record = runRecorded("h100", "transpose");
        const std::vector<PlotSpec> steps = buildUp(figurePlot(figureOf({record}), catalogue()));
        QVERIFY(record.points.size() > 3 && steps.size() == record.points.size());
        for (std::size_t page = 0; page < steps.size(); ++page) {
            QCOMPARE(steps[page].curves.at(0).points.size(), page + 1);
        }
        scratchFile("bars.json", runFileText(record).c_str());
        QCOMPARE(exported("bars.pdf bars.json --build-up").code, 0);
        VERIFY_CONTAINS(runProgram("pdfinfo", {"bars.pdf"}).out,
                        QRegularExpression(QString("Pages: +%1").arg(steps.size())));
    }

    void aFigureOfReleaseOnePointOneLosesNothing() {
        const QByteArray old = contentOf(dataPath("course-v1/figure-1798596424330.json"));
        // The same file with every setting that the release could write.
        QByteArray full = old;
        for (const auto& [usual, chosen] :
             {std::pair(R"("type_points":null)", R"("type_points":8.5)"),
              {R"("metric":"","view":null)", R"("metric":"gb_per_s","view":"curves")"},
              {R"("prediction":false)", R"("prediction":true)"},
              {R"("from":null,"to":null,"logarithmic":null)",
               R"("from":1,"to":9,"logarithmic":true)"},
              {R"("names":[],"build_up":false)",
               R"("names":[{"curve":0,"name":"Ours"}],"build_up":true)"}}) {
            QVERIFY2(full.contains(usual), usual);
            full.replace(usual, chosen);
        }
        for (const QByteArray& text : {old, full}) {
            const Figure figure = parseFigure(text.toStdString(), *builtInCatalogue());
            const QByteArray again = QByteArray::fromStdString(figureFileText(figure));
            QCOMPARE(QJsonDocument::fromJson(again)["settings"].toObject(),
                     QJsonDocument::fromJson(text)["settings"].toObject());
            QCOMPARE(figurePlot(figure, builtInCatalogue()).curves.at(0).points.size(), 23U);
        }
    }

    void aNoteFollowsItsPointAndComesWithItsCurve() {
        Figure figure = figureOf({loadRun(scratchPath("widths.json").toStdString())});
        const std::size_t point = figure.runs[0].record->series().at(2).points.at(6);
        figure.settings.notes = {{0, point, "Best at 2^6"}};
        figure.settings.plot.hidden = {0};
        figure.settings.plot.normalise = Normalise::Best;
        const PlotSpec spec = figurePlot(figure, catalogue());
        const PageLayout layout(spec, pageSize);
        const PlacedLabel note = placeLabels(spec, layout.main()).at(0);
        const Curve& curve = spec.curves.at(1);
        QCOMPARE(note.target, markRect(spec, layout.main(), curve, curve.points.at(6)).center());
        QVERIFY(layout.main().rect.contains(note.rect) && !note.rect.contains(note.target));

        figure.settings.buildsUp = true;
        exportFigure(figure, catalogue(), scratchPath("noted.pdf"));
        QVERIFY(!pdfText("noted.pdf", 1).contains("Best at"));
        VERIFY_CONTAINS(pdfText("noted.pdf", 2), "Best at 2⁶");
        figure.settings.plot.hidden = {2};
        QVERIFY(!svgText(figurePlot(figure, catalogue())).contains("Best at"));
    }

    void notesAreAddedMovedAndRemovedInTheEditor() {
        const Driver window({.files = {scratchPath("live.json"), scratchPath("xeon.json")}});
        window.press("edit-figure");
        window.waitForTasks();
        auto* preview = window.find<FigurePreview>("figure-preview");
        const auto frame = [&] {
            return PageLayout(preview->plot(), preview->layoutSize()).main();
        };
        const auto onScreen = [&](QPointF place) {
            return preview->fromPage().map(place).toPoint();
        };
        const PlotPoint point = preview->plot().curves.at(1).points.at(4);
        QTest::mouseClick(preview, Qt::LeftButton, {}, onScreen(frame().at(point.x, point.y)));
        VERIFY_CONTAINS(window.find<QComboBox>("figure-note-point")->currentText(),
                        QRegularExpression("Xeon.*stride 2⁴"));
        edit(window, "note-text", "The dip");

        const QPoint from = onScreen(placeLabels(preview->plot(), frame()).at(0).rect.center());
        const QPoint to = onScreen(frame().rect.center());
        QTest::mousePress(preview, Qt::LeftButton, {}, from);
        QMouseEvent move(QEvent::MouseMove, to, preview->mapToGlobal(to), {}, Qt::LeftButton, {});
        QApplication::sendEvent(preview, &move);
        QTest::mouseRelease(preview, Qt::LeftButton, {}, to);

        window.find<QComboBox>("figure-note-point")->setCurrentIndex(0);
        edit(window, "note-text", "A mistake");
        window.click("figure-note-next");
        QCOMPARE(window.find<QLineEdit>("figure-note-text")->text(), "The dip");
        window.click("figure-note-next");
        edit(window, "note-text", "");
        window.click("figure-save");
        window.useFile(scratchPath("noted"));

        const std::vector<ArrowNote> notes =
            parseFigure(contentOf(scratchPath("noted.png.figure.json")).toStdString(), *catalogue())
                .settings.notes;
        QVERIFY(notes.size() == 1 && notes[0].run == 1 && notes[0].point == 4);
        const PanelPlace place = notes[0].place.value_or(PanelPlace{});
        QVERIFY(std::abs(place.x - 0.5) < 0.02 && std::abs(place.y - 0.5) < 0.02);
        QCOMPARE(exported("noted.svg noted.png.figure.json").code, 0);
        VERIFY_CONTAINS(svgText(scratchPath("noted.svg")), "The dip");
    }
};

SUITE(figure_export, FigureExportTest, QApplication)
#include "test_figure_export.moc"
