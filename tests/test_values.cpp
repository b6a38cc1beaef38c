#include "core/model/commas.h"
#include "core/model/parameter.h"
#include "core/model/statistics.h"
#include "core/model/strings.h"
#include "core/model/units.h"
#include "tests/support/support.h"

#include <random>

using namespace stridescope;
using namespace stridescope::test;

class ValuesTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void readsQuantities() {
        const std::vector<std::pair<const char*, std::int64_t>> cases{
            {"4096", 4096},    {"2^20", 1048576},     {"64MiB", 67108864},  {"64 mib", 67108864},
            {"64M", 67108864}, {"1.5GB", 1500000000}, {"0.1GB", 100000000}, {"1.5k", 1536},
            {" 7 ", 7},        {"5GiB", 5368709120},  {"12B", 12}};
        for (const auto& [text, number] : cases) {
            QCOMPARE(parseQuantity(text), number);
        }
    }

    void refusesWhatIsNoQuantity() {
        for (const char* text :
             {"", "abc", "-1", "1.5", "2^63", "2^", "2^-1", "1e3", "1..2", "0x10", "5 XB", ".",
              "1.2.3", "9999999999999999999", "9000000TiB"}) {
            VERIFY_CONTAINS(refusal([&] { parseQuantity(text); }), QString("\"%1\"").arg(text));
        }
    }

    void rangesDoubleOrStep() {
        QCOMPARE(parseValues({.kind = Kind::Bytes}, "4KiB..32KiB"),
                 (Values{4096, 8192, 16384, 32768}));
        QCOMPARE(parseValues({.kind = Kind::Count}, "3..25"), (Values{3, 6, 12, 24}));
        QCOMPARE(parseValues({.kind = Kind::Magnitude}, "2..4,9"), (Values{2, 3, 4, 9}));
        QCOMPARE(parseValues({.kind = Kind::Choice, .choices = {"R1W0", "R1W1"}}, "r1w1, R1w0"),
                 (Values{"R1W1", "R1W0"}));
        VERIFY_CONTAINS(refusal([] { parseValues({.kind = Kind::Integer}, "5..2"); }), "backwards");
        VERIFY_CONTAINS(refusal([] { parseValues({.kind = Kind::Integer}, "0..2^40"); }), "10,000");
        VERIFY_CONTAINS(refusal([] { parseValues({.kind = Kind::Integer}, "1,5,5"); }), "twice");
    }

    void thousandsSeparatorsMakeOneNumber() {
        for (const char* text : {"1,048,576", "1 048 576", "1.048.576", "1'048'576", "1_048_576",
                                 "1\u00A0048\u00A0576", "1,024 KiB"}) {
            QCOMPARE(parseValues({}, text), Values{1048576});
        }
        QCOMPARE(parseValues({}, "1,024..4,096"), (Values{1024, 2048, 4096}));
        QCOMPARE(parseValues({}, "256,512,1,024,2,048"), (Values{256, 512, 1024, 2048}));
        QCOMPARE(parseValues({}, "4,194,304"), Values{4194304});
        QCOMPARE(parseValue({}, "1,500"), Value(1500));
        VERIFY_CONTAINS(refusal([] { parseValue({}, "1,5GB"); }), "with a point");
        VERIFY_CONTAINS(refusal([] { parseValue({}, "2.000"); }), "thousands separator");
    }

    void listsStayListsAndADoubtIsSaid() {
        QCOMPARE(parseValues({}, "64,128,256"), (Values{64, 128, 256}));
        QCOMPARE(parseValues({}, "0,8,192"), (Values{0, 8, 192}));
        QCOMPARE(parseValues({}, "8, 192"), (Values{8, 192}));
        QCOMPARE(parseValues({}, valuesText({}, {8, 192})), (Values{8, 192}));
        QCOMPARE(parseValues({.max = 1000}, "8,192"), (Values{8, 192}));
        QCOMPARE(parseValues({}, "1,500"), (Values{1, 500}));
        for (const char* clear : {"64,128,256", "1,048,576", "1,2,4", "4KiB,8KiB"}) {
            QCOMPARE(readCommas(clear, GiB).doubt, "");
        }
        VERIFY_CONTAINS(readCommas("16,384", GiB).doubt.c_str(), "16,384 is read as one number");
        VERIFY_CONTAINS(readCommas("1,500", GiB).doubt.c_str(), "separate several values");
        VERIFY_CONTAINS(readCommas("4,5GiB", GiB).doubt.c_str(), "separate several values");
    }

    void everyCountThatWePrintReadsBackOrRaisesADoubt() {
        std::mt19937_64 random(5);
        for (int round = 0; round < 2000; ++round) {
            const auto count =
                round < 40 ? pow2(round) : static_cast<std::int64_t>(random() % pow2(round % 40));
            const CommaReading reading = readCommas(formatCount(count), pow2(40));
            const bool isList =
                std::ranges::all_of(split(reading.list, ','), [](std::string_view part) {
                    return isPow2(parseQuantity(part));
                });
            QCOMPARE(parseQuantity(formatCount(count)), count);
            QVERIFY2(reading.list == std::to_string(count) ||
                         (round >= 40 && (isList || !reading.doubt.empty())),
                     reading.list.c_str());
        }
    }

    void writtenValuesReadBack() {
        std::mt19937_64 random(1);
        for (int round = 0; round < 3000; ++round) {
            const Parameter parameter{
                .kind = std::array{Kind::Bytes, Kind::Count, Kind::Integer}.at(round % 3)};
            Values values;
            for (auto number = static_cast<std::int64_t>(random() % 5);
                 values.size() < 12 && number < pow2(39);) {
                values.emplace_back(number);
                number =
                    std::array{number + 1, 2 * number + (number == 0 ? 1 : 0), 1024 * (number + 1)}
                        .at(random() % 5 % 3);
            }
            QCOMPARE(parseValues(parameter, valuesText(parameter, values)), values);
        }
    }

    void anyTextIsReadWithinItsLimitsOrRefused() {
        std::mt19937 random(2);
        const std::string_view letters = "0112234599..,,^^ kKMiBG-x";
        const Parameter parameter{.kind = Kind::Bytes, .min = 2, .max = GiB};
        int accepted = 0;
        for (int round = 0; round < 20000; ++round) {
            std::string text(1 + random() % 8, ' ');
            std::ranges::generate(text, [&] { return letters[random() % letters.size()]; });
            Values values;
            accepted +=
                refusal([&] { values = parseValues(parameter, text); }) == "(accepted)" ? 1 : 0;
            for (const Value& value : values) {
                QVERIFY2(value >= Value(2) && value <= Value(GiB), text.c_str());
            }
        }
        QVERIFY(accepted > 1000);
    }

    void statisticsHaveTheirTextbookValues() {
        const std::vector<double> values{9, 2, 4, 4, 4, 5, 5, 7};
        QCOMPARE(median(values), 4.5);
        QCOMPARE(variationCoefficient(values), 0.4);
        QCOMPARE(quantile(values, 1), 9.0);
        QCOMPARE(quantile(values, 0.1), 3.4);
    }

    void figuresAreReadable() {
        QCOMPARE(formatCount(4194304), "4,194,304");
        QCOMPARE(formatBytes(1536 * MiB), "1.5 GiB");
        QCOMPARE(formatSeconds(0.00247), "2.470 ms");
        QCOMPARE(formatFigure(3178.105), "3178");
    }
};

SUITE(values, ValuesTest, QCoreApplication)
#include "test_values.moc"
