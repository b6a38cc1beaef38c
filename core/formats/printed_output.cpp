#include "core/formats/csv_reader.h"
#include "core/formats/imported_runs.h"
#include "core/formats/record_checks.h"
#include "core/model/strings.h"
#include "core/model/units.h"

#include <cmath>
#include <fmt/format.h>
#include <regex>

namespace stridescope {
namespace {

constexpr std::size_t longestLine = 300;
constexpr std::size_t mostLines = 100'000;

/// Both tools print their settings as "label: value", and then one line for each result.
class PrintedReader {
public:
    explicit PrintedReader(const Catalogue& catalogue) : m_catalogue(catalogue) {}

    void read(std::size_t number, std::string_view line) {
        static const std::regex stride(
            R"(^stride magnitude\s+(\d{1,2}):\s+bandwidth\s+(\S+)\s+gb/sec\s+\(avg time\s+(\S+)\s+msecs\))");
        static const std::regex stream(R"(^(r\dw\d):\s+(\S+)\s+gb/s\s.*@\s*(\S+)\s+ms)");
        static const std::regex result(R"(^(stride magnitude\s+\d+:\s*(b|$)|r\dw\d:\s*(\d|$)))");
        m_line = number;
        const std::string lower = lowerCase(line);
        std::smatch found;
        if (!(lower.starts_with('s') || lower.starts_with('r')) ||
            !std::regex_search(lower, result)) {
            keepSetting(line);
        } else if (std::regex_search(lower, found, stride)) {
            add("stride", stridePoint(std::stoi(found.str(1))), figure(found.str(2)),
                figure(found.str(3)));
        } else if (std::regex_search(lower, found, stream)) {
            add("streams", streamPoint(found.str(1)), figure(found.str(2)), figure(found.str(3)));
        } else {
            refuse("this result lacks its bandwidth or its time, so the text may be cut short");
        }
    }

    std::vector<RunRecord> finish() {
        finishRuns(m_runs, m_catalogue);
        return m_runs;
    }

private:
    [[noreturn]] void refuse(const std::string& cause) const { throw RowError(m_line, cause); }

    void keepSetting(std::string_view line) {
        // Some versions of FPGAMemBench leave out this one colon.
        const std::size_t end = line.starts_with("Halo width ") ? 10 : line.find(':');
        const std::string label = lowerCase(trimmed(line.substr(0, end)));
        if (end == std::string_view::npos || std::ranges::count(labels, label) == 0) {
            return;
        }
        if (std::exchange(m_inResults, false)) {
            m_settings = {};
        }
        m_settings.set(label, std::string(trimmed(line.substr(end + 1))));
    }

    std::string setting(std::string_view label) const {
        const std::string* value = m_settings.find(label);
        return value ? *value : "";
    }

    /// The number that a setting starts with.
    std::int64_t count(std::string_view label) const {
        const std::string value = setting(label);
        if (value.empty()) {
            refuse(fmt::format("no line above it gives the {}. Save the whole output, with the "
                               "settings at its top",
                               label));
        }
        try {
            return std::min(parseQuantity(split(value, ' ').front()), pow2(50));
        } catch (const InputError& error) {
            refuse(fmt::format("the {} {}", label, error.what()));
        }
    }

    std::int64_t magnitude(std::string_view label) const {
        if (!isPow2(count(label))) {
            refuse(fmt::format("the {} {} is not a power of two", label, count(label)));
        }
        return floorLog2(count(label));
    }

    RoundedFigure figure(std::string text) const {
        std::ranges::replace(text, ',', '.');
        const std::optional<double> value = spreadsheetNumber(text, '.');
        if (!value || *value > 1e30) {
            refuse(inQuotes(text) + " is not a number");
        }
        const std::size_t decimals = text.size() - std::min(text.find('.'), text.size() - 1) - 1;
        return {*value, std::pow(10, -static_cast<double>(decimals)) / 2};
    }

    Point stridePoint(std::int64_t stride) {
        // Our own command gives them on one line: "index 2^22, grid 2^18, ...".
        static const std::regex ours(
            R"(index (\S+), grid (\S+), workgroup (\S+), vector (\d+),.* placement (\w+))");
        const std::string parameters = setting("parameters");
        if (std::smatch found; std::regex_search(parameters, found, ours)) {
            std::size_t group = 0;
            for (const char* label : {"index space", "grid space", "workgroup size", "vector width",
                                      "allocated buffer"}) {
                m_settings.set(label, found.str(++group));
            }
        }
        const std::int64_t bytes =
            count("index space") * std::min<std::int64_t>(count("vector width"), 16) * wordBytes;
        return {.params = {{"index", magnitude("index space")},
                           {"grid", magnitude("grid space")},
                           {"workgroup", magnitude("workgroup size")},
                           {"vector", count("vector width")},
                           {"size", bytes},
                           {"stride", stride},
                           {"placement",
                            setting("allocated buffer").starts_with("host") ? "host" : "device"},
                           {"access", "read"}},
                .bytes = bytes};
    }

    Point streamPoint(const std::string& kernel) const {
        if (const std::string type = setting("kernel type"); !type.empty() && type != "Standard") {
            refuse(fmt::format("the kernel type is {}, and only FPGAMemBench's Standard type "
                               "matches an experiment of Stridescope",
                               inQuotes(type)));
        }
        const std::int64_t size = count("array size") * wordBytes;
        const std::string model = lowerCase(setting("kernel model"));
        const double redundancy =
            figure(setting("redundancy").empty()
                       ? "0"
                       : std::string(split(setting("redundancy"), '%').front()))
                .value;
        const int arrays = (kernel[1] - '0') + (kernel[3] - '0');
        return {.params = {{"kernel", kernel},
                           {"size", size},
                           {"block",
                            count(setting(groupSizeLabel).empty() ? "block size" : groupSizeLabel)},
                           {"vector", count("vector size")},
                           {"pad", count("array padding")},
                           {"halo", count("halo width")},
                           {"model", model.starts_with("single") ? "single" : model}},
                .bytes = std::llround(static_cast<double>(arrays * size) /
                                      (1 - std::min(redundancy, 99.0) / 100)),
                .metrics = {{"redundancy_percent", redundancy}}};
    }

    void add(const std::string& id, Point point, RoundedFigure gbPerS, RoundedFigure milliseconds) {
        const Experiment& experiment = m_catalogue.named(id);
        try {
            for (const auto& [key, value] : Params(point.params)) {
                point.params.set(key,
                                 checkedValue(*findParameter(experiment.parameters, key), value));
            }
        } catch (const InputError& error) {
            refuse(error.what());
        }
        const auto bytes = static_cast<double>(point.bytes);
        if (gbPerS.value < 1e-9 || !figuresAgree(bytes, gbPerS, milliseconds, 1e-3)) {
            refuse(fmt::format(
                "its bandwidth and time do not fit the {} bytes that the settings above it give",
                formatCount(point.bytes)));
        }
        // The printed time has fewer digits.
        point.medianSeconds = bytes / gbPerS.value / 1e9;
        point.metrics.set(figures::bandwidth, gbPerS.value);
        if (experiment.derive) {
            experiment.derive(point);
        }
        point.addFlag(flags::unverified);

        if (!std::exchange(m_inResults, true) || m_runs.back().start.request.experiment != id) {
            beginRun(m_runs, m_line, id,
                     setting(setting("device").empty() ? "selected device" : "device"));
        }
        checkPointCount(++m_points);
        m_runs.back().points.push_back(std::move(point));
    }

    static constexpr const char* groupSizeLabel = "work-group\\block size";
    static constexpr std::array labels{
        "device",         "selected device", "parameters",       "index space", "grid space",
        "workgroup size", "vector width",    "allocated buffer", "kernel type", "kernel model",
        "array size",     "block size",      groupSizeLabel,     "vector size", "array padding",
        "halo width",     "redundancy"};

    const Catalogue& m_catalogue;
    Keyed<std::string> m_settings;
    std::vector<RunRecord> m_runs;
    std::size_t m_line = 0;
    std::size_t m_points = 0;
    bool m_inResults = false; ///< The next setting then begins another run.
};

} // namespace

std::vector<RunRecord> importPrinted(std::string_view text, const Catalogue& catalogue) {
    PrintedReader reader(catalogue);
    for (CsvReader lines(text); !lines.atEnd(); lines.skipLine()) {
        if (lines.line() > mostLines) {
            return {};
        }
        reader.read(lines.line(), trimmed(lines.peekLine().substr(0, longestLine)));
    }
    return reader.finish();
}

} // namespace stridescope
