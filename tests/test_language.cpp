// The header, and how it is held against the kernels. None of it needs a device.

#include "core/compile/file_builds.h"
#include "core/experiments/file/file_experiment.h"
#include "core/language/contents.h"
#include "core/language/proposal.h"
#include "core/model/scope.h"
#include "core/model/strings.h"
#include "tests/support/kernel_files.h"

#include <fmt/format.h>

#include <random>

using namespace stridescope;
using namespace stridescope::test;

namespace {

QString refusalOf(const QByteArray& source, const std::string& name = "mine.cu") {
    return refusal([&] {
        try {
            checkWithCompiler(*fileExperiment({name, source.toStdString()})->file);
        } catch (const BuildFailure& failure) {
            throw InputError(failure.what());
        }
    });
}

std::int64_t valueOf(const std::string& text) {
    return Formula(tokenize(text), 1, {"n", "j"})(std::array<std::int64_t, 2>{7, 7});
}

/// A random expression without brackets, with its value by C's rules for sums, products and <.
std::pair<std::string, std::int64_t> randomSum(std::mt19937& random, int depth) {
    std::string text;
    std::int64_t sum = 0;
    for (std::size_t term = 0, terms = 1 + random() % 3; term < terms; ++term) {
        const bool subtracts = random() % 2 == 0;
        text += subtracts ? " - " : " + ";
        std::int64_t product = 1;
        for (std::size_t factor = 0, factors = 1 + random() % 3; factor < factors; ++factor) {
            auto [part, value] =
                depth > 0 && random() % 3 == 0
                    ? randomSum(random, depth - 1)
                    : std::pair<std::string, std::int64_t>(random() % 2 == 0 ? "n" : "j", 7);
            part = fmt::format("({0} < 5 ? 3 : min({0}, 9))", part);
            value = value < 5 ? 3 : std::min<std::int64_t>(value, 9);
            const char sign = factor == 0 ? ' ' : "*/%"[random() % 3];
            product = sign == '/'   ? product / value
                      : sign == '%' ? product % value
                                    : product * value;
            text += sign + part;
        }
        sum += subtracts ? -product : product;
    }
    return {text, sum};
}

} // namespace

class LanguageTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void expressionsFollowC() {
        QCOMPARE(valueOf("1 << 2 + 1 | 1 ^ 3 & n"), 10);
        QCOMPARE(valueOf("-n / 2 + ~0 + !n + 0x10"), 12);
        QCOMPARE(valueOf("n == 7 || 1 / 0"), 1);
        std::mt19937 random(3);
        for (int trial = 0; trial < 500; ++trial) {
            const auto [text, value] = randomSum(random, 1);
            QCOMPARE(valueOf(text), value);
        }
        VERIFY_CONTAINS(refusal([] { valueOf("n % (n - 7)"); }), "divides by zero");
        VERIFY_CONTAINS(refusal([] { valueOf("n << 61"); }), "overflows");
        VERIFY_CONTAINS(refusal([] { valueOf(std::string(300, '(')); }), "nested");
    }

    void theQuickFormsOfAFormulaGiveTheSame() {
        std::mt19937 random(9);
        for (int trial = 0; trial < 500; ++trial) {
            const std::string text = randomSum(random, 1).first;
            const Formula whole(tokenize(text), 1, {"n", "j"});
            const std::array<std::int64_t, 2> values{static_cast<int>(random() % 12),
                                                     static_cast<int>(random() % 12)};
            QCOMPARE(whole.withValues(std::span(values).first(1))(values), whole(values));
            const std::array<Formula::Column, 2> columns{{{values[0], 3}, {values[1], 8}}};
            QCOMPARE(whole.ofEach(columns, 2),
                     (Formula::Column{whole(values), whole(std::array<std::int64_t, 2>{3, 8})}));
        }
        const std::array<Formula::Column, 1> column{{{0, 4, -8}}};
        QCOMPARE(Formula(tokenize("n ? -7 % n + 9 / n : 5"), 1, {"n"}).ofEach(column, 3),
                 (Formula::Column{5, -1, -8}));
        VERIFY_CONTAINS(refusal([&] { Formula(tokenize("1 / n"), 1, {"n"}).ofEach(column, 3); }),
                        "divides by zero");
    }

    void aLetStandsForItsWholeExpression() {
        const Header header = parseHeader("//@ param n = 5 in 1..9\n"
                                          "//@ let more = n + 1\n"
                                          "//@ let up(a, b) = (a + b - 1)\n"
                                          "//@     / b\n"
                                          "//@ let WIDE = 2 * more\n"
                                          "//@ run a: f<<<up(WIDE * 3, 2 + 3), 1>>>()");
        const FilePoint point = filePointOf(header, {{"n", 5}});
        QCOMPARE(point.launches.at(0).groups.at(0), 8);
        QCOMPARE(header.macros.at("WIDE")(point.values), 12);
    }

    void aHeaderCanFollowTheDeviceAndAChoice() {
        const Header header =
            parseHeader("//@ param n as row-count = DEVICE_IS_CPU ? 2 : 8 in 1..9\n"
                        "//@ param order = up in up,down\n"
                        "//@ in a: int[n] = order == down ? n - i : i\n"
                        "//@ out b: int[n]\n"
                        "//@ expect b = 2 * a[i]\n"
                        "//@ run only if DEVICE_IS_CPU: f<<<1, 1>>>(a, b)\n"
                        "//@ run only: g<<<DEVICE_UNITS, 1>>>(a, b)");
        const Devices gpu{paperGpu()};
        QCOMPARE(Scope(header.parameters, gpu, {}).value("row-count"), Value(8));
        const Params params{{"row-count", 3}, {"order", "down"}};
        QCOMPARE(filePointOf(header, params, {.isCpu = true}).run->line, 6);
        const FilePoint point = filePointOf(header, params, {.computeUnits = 7});
        QCOMPARE(point.launches.at(0).groups.at(0), 7);
        std::array<int, 3> right{};
        Content::expected(point, 1, 0).write(0, std::as_writable_bytes(std::span(right)));
        QCOMPARE(right, (std::array{6, 4, 2}));
    }

    void aHeaderMeansTheSameInAnyOrderAndSpacing() {
        std::mt19937 random(5);
        for (int trial = 0; trial < 200; ++trial) {
            const int usual = 2 + static_cast<int>(random() % 400);
            const int most = usual + static_cast<int>(random() % 200);
            QStringList lines{
                QString("param~ n~=~%1 in 2~..~%2").arg(usual).arg(most), "param~ T~=~8 in 16~,~8",
                "in a~:~unsigned~ short~[~n~*~T~]~=~i~%~3", "inout b~:~double[n]",
                "run 2-pass:~f<int,~T>~<<<~(n,~2)~,~T~,~T~*~4~>>>~(~a,~-1.5f~)~;~g<<<1,1>>>()"};
            std::shuffle(lines.begin(), lines.end(), random);
            QString text =
                "//@ " + lines.join(random() % 2 == 0 ? " // why\r\n\t//@" : "\nint x;\n//@ ");
            while (text.contains('~')) {
                text.replace(text.indexOf('~'), 1,
                             QString(random() % 3, random() % 2 == 0 ? ' ' : '\t'));
            }
            const Header header = parseHeader(text.toStdString());
            const Parameter& n = *findParameter(header.parameters, "n");
            QCOMPARE(n.max, most);
            QCOMPARE(n.doubles(), most - 1 > 256);
            QCOMPARE(findParameter(header.parameters, "T")->listed, (Values{8, 16}));
            const FilePoint point =
                filePointOf(header, {{"n", usual}, {"T", 16}, {"variant", "2-pass"}});
            QCOMPARE(point.bytes, usual * (16 * 2 + 2 * 8));
            QCOMPARE(point.launches.size(), 2U);
            QCOMPARE(point.launches[0].groups, (Extent{usual, 2, 1}));
            QCOMPARE(point.launches[0].localBytes, 64);
            QCOMPARE(std::get<double>(point.run->launches[0].arguments[1]), -1.5);
        }
    }

    void aPermutationHoldsEveryIndexOnce() {
        const Header header = parseHeader(
            "//@ param n = 1 in 1..9999\n//@ in p: int[n] = permutation\n//@ run a: f<<<1, 1>>>()");
        std::mt19937 random(7);
        for (int trial = 0; trial < 100; ++trial) {
            std::vector<int> indices(trial < 4 ? trial + 1 : 20 + random() % 3000);
            Content::initial(filePointOf(header, {{"n", std::ssize(indices)}}), 0, trial)
                .write(0, std::as_writable_bytes(std::span(indices)));
            QVERIFY(trial < 4 || !std::ranges::is_sorted(indices));
            std::ranges::sort(indices);
            QVERIFY(indices.front() == 0 && indices.back() + 1 == std::ssize(indices) &&
                    std::ranges::adjacent_find(indices) == indices.end());
        }
    }

    void aBadHeaderIsRefusedWithItsLine_data() {
        QTest::addColumn<QByteArray>("right");
        QTest::addColumn<QByteArray>("wrong");
        QTest::addColumn<QString>("message");
        const auto row = [](const char* right, const char* wrong, const char* message) {
            QTest::newRow(wrong) << QByteArray(right) << QByteArray(wrong) << message;
        };
        row("param n", "parm n", "Line 2: \"n\" is not a parameter|Line 1: \"parm\" is not a word");
        row("= 128", "= 12", "Line 1: The default of n must be from 64");
        row(" in 64..2^28", " ", "Line 1: A parameter needs its values");
        row("64..2^28", "2^28..64", "Line 1: A range must begin with its smaller end");
        row("param n = 128", "param seed = 128", "Line 1: \"seed\" already has a meaning");
        row("in: int[n]", "in: bool[n]", "Line 2: \"bool\" is not a type");
        row("in: int[n]", "in: int[m]", "Line 2: \"m\" is not a parameter");
        row("in: int[n]", "in: int[n", "Line 2: The bracket");
        row("in: int[n]", "in: int[2^20]", "Line 2: .*write 1 << 20");
        row("in: int[n]", "in: int[n - 128]", "Line 2: The length of in must be from 1");
        row("in: int[n]", "in: int[n / (n - 128)]", "Line 2: .*divides by zero");
        row("out out", "out in", "Line 3: \"in\" is declared twice");
        row("in: int[n]", "in: int[random(1)]", "Line 2: Only the content of a buffer can use");
        row("out: int[n]", "out: int[n]\n//@ expect out = in[i + 1]", "Line 4: .*with the index i");
        row("out: int[n]", "out: int[n]\n//@ expect in = 1", "Line 4: .* is not an out or inout");
        row("out: int[n]", "out: int[self]\n//@ let self = self", "Line 4: \"self\" is not a");
        row("out: int[n]", "out: int[up(1)]\n//@ let up(a, b) = a",
            "Line 3: up must be written as");
        row("out: int[n]",
            "out: int[n]\n//@ let a(x) = x + x + x + x\n//@ let b = a(a(a(a(a(a(a(a(1))))))))",
            "Line 5: An expression may have at most");
        row("out: int[n]", "out: int[n]\n//@ sweep m", "Line 4: \"m\" is not a parameter");
        row("out: int[n]", "out: int[n]\n//@ about n: Size", "Line 4: An about line is written");
        row("run plain:", "run plain if n > 1:", "Line 4: The last run line of .* no condition");
        row("run plain:", "run", "Line 4: A run line begins");
        row("f<<<", "g<<<", "Line 4: There is no kernel named \"g\". The file has f");
        row("64>>>", "16, 16, 4>>>", "Line 4: A launch is written as");
        row("64>>>", "(64, 64)>>>", "Line 4: The size of a work-group may be at most 1,024");
        row("(in, out, n)\n", "(in, out)\n",
            "Line 4: f takes 3 arguments \\(in, out, n\\), and this line gives 2");
        row("(in, out, n)\n", "(in, n, n)\n", "Line 4: The argument \"out\" .* it is a pointer");
        row("(in, out, n)\n", "(in, out, in)\n", "Line 4: The argument \"n\" .* it is a number");
        row("(in, out, n)\n", "(in, out, 0.5)\n", "Line 4: .* it is a whole number");
        row("(in, out, n)\n", "(in, out, n << 30)\n", "Line 4: .* cannot hold");
        row("in: int[n]", "in: float[n]",
            "Line 4: .* it points to int, and the buffer \"in\" holds float");
        row("//@ run",
            "//@ param N = 1 in 1..2\n__global__ void g(int N) {}\n//@ run g: g<<<1, 1>>>(N)\n//@ "
            "run",
            "Line 5, column 23: ");
        row("__global__", "#if 1\n__global__", "Line 5, column 2: unterminated conditional");
    }

    void aBadHeaderIsRefusedWithItsLine() {
        QFETCH(QByteArray, right);
        QFETCH(QByteArray, wrong);
        QFETCH(QString, message);
        QCOMPARE(refusalOf(kernelWith("")), "(accepted)");
        VERIFY_CONTAINS(refusalOf(kernelWith("").replace(right, wrong)),
                        QRegularExpression(message));
    }

    void openClIsCheckedToo() {
        const QByteArray heat = contentOf(dataPath("kernels/more/heat.cl"));
        QCOMPARE(refusalOf(heat, "heat.cl"), "(accepted)");
        VERIFY_CONTAINS(
            refusalOf(QByteArray(heat).replace("before: float", "before: int"), "heat.cl"),
            "Line 5: The argument \"before\"");
    }

    void anErrorKeepsItsLineWhateverStandsAboveIt() {
        const std::array<QByteArray, 7> fillers{"\n",
                                                "\r\n",
                                                "/* a\n b */",
                                                "// c \\\n d\n",
                                                "\n#define E(x) \\\n x\n",
                                                "\n#if 0\n it's\n#endif\n",
                                                "t +=\n 1;"};
        std::mt19937 random(11);
        for (int trial = 0; trial < 12; ++trial) {
            QByteArray body;
            for (unsigned part = random() % 8; part > 0; --part) {
                body += fillers.at(random() % fillers.size());
            }
            VERIFY_CONTAINS(refusalOf(kernelWith(body + "out[i] = oops;")),
                            QString("Line %1, column").arg(6 + body.count('\n')));
        }
    }

    void aFileWithoutMainGetsAHeaderThatFits() {
        const std::string program = contentOf(dataPath("kernels/homework.cu"))
                                        .replace("int main", "int start")
                                        .toStdString();
        const std::string header = proposeHeader({"k.cu", program}).text();
        QCOMPARE(header,
                 "//@ param n = 504 in 32..8192\n//@ in A: float[n * n]\n//@ in B: float[n * "
                 "n]\n//@ out C: float[n * n]\n"
                 "//@ run matMul: matMul<<<((n + 31) / 32, (n + 7) / 8), (32, 8)>>>(A, B, C, n)\n"
                 "// This header is a guess. Delete this line when you have checked it.\n");
        VERIFY_CONTAINS(refusalOf(program.c_str()), header.c_str());
        VERIFY_CONTAINS(refusalOf("int start() {}"), "There is no kernel in this file");
        VERIFY_CONTAINS(refusalOf("__global__ void f(int* a) {}\n__global__ void g(float* b) {}"),
                        QRegularExpression("(?s)run f: .*run g: "));
    }

    void everySampleGetsAProposalThatIsAccepted() {
        for (const char* file : {"gather.cu", "grey.cu", "matmul.cu", "particles.cu", "reduce.cu",
                                 "saxpy.cu", "wide.cu", "more/blur.cu", "more/heat.cl",
                                 "more/sweep.cl", "more/volume.cu", "more/warps.cu"}) {
            const QByteArray bare =
                contentOf(dataPath(QString("kernels/") + file)).replace("//@", "//");
            const std::string header = proposeHeader({file, bare.toStdString()}).text();
            QCOMPARE(refusalOf(header.c_str() + bare, file), "(accepted)");
        }
        const std::string reduce =
            proposeHeader({"k.cu", contentOf(dataPath("kernels/reduce.cu")).toStdString()}).text();
        VERIFY_CONTAINS(reduce.c_str(),
                        "out sums: int[(n + 255) / 256]\n//@ run interleaved: interleaved<<<(n + "
                        "255) / 256, 256, 256 * 4>>>(values, sums)");
    }
};

SUITE(language, LanguageTest, QCoreApplication)
#include "test_language.moc"
