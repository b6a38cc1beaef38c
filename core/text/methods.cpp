#include "core/text/methods.h"

#include "core/model/settings.h"
#include "core/model/strings.h"
#include "core/model/units.h"
#include "core/text/run_text.h"

#include <fmt/format.h>

#include <set>

namespace stridescope {

namespace {

std::string deviceSentence(const DeviceInfo& device) {
    if (device.driver.empty()) {
        return fmt::format("The device was {}.", device.name);
    }
    return fmt::format("The device was {}{} ({}, {} {}, {} of memory), under {} with driver {}.",
                       device.name, device.host.empty() ? "" : " on " + device.host,
                       deviceKindWord(device.kind), device.computeUnits,
                       device.isCpu() ? "cores" : "⟦compute unit⟧s",
                       formatBytes(device.memoryBytes), device.platform, device.driver);
}

std::string samplingSentence(const RunRecord& record) {
    std::set<std::size_t> counts;
    std::set<std::string> clocks;
    for (const Point& point : record.points) {
        if (!point.samplesSeconds.empty()) {
            counts.insert(point.samplesSeconds.size());
            clocks.insert(Value(point.timer) == timerKey.word(Timer::Host)
                              ? "the CPU's clock"
                              : "the device's own timer (profiling events)");
        }
    }
    if (counts.empty()) {
        return "The file holds no samples, so nothing is known of their number, spread or timer.";
    }
    const Value* cache = record.start.request.settings.find(cacheKey.name);
    return fmt::format("After one untimed launch, each point was timed with {}{}. Its result comes "
                       "from the median of {} sample{}. Variation is the standard deviation of the "
                       "samples divided by their mean.",
                       joined({clocks.begin(), clocks.end()}, " or "),
                       cache ? ", with " + plainText(*cache) + " caches" : "",
                       counts.size() == 1
                           ? std::to_string(*counts.begin())
                           : fmt::format("{} to {}", *counts.begin(), *counts.rbegin()),
                       *counts.rbegin() == 1 ? "" : "s");
}

std::string sweepSentence(const RunRecord& record) {
    std::vector<std::string> keys = record.seriesKeys();
    keys.insert(keys.begin(), record.start.request.x);
    std::vector<std::string> parts;
    for (const std::string& key : keys) {
        const Values values = distinctValues(record.points, key);
        const Parameter parameter = describeParameter(record, key);
        const std::string name =
            labelInSentence(parameter) + (parameter.kind == Kind::Magnitude ? " (log₂)" : "");
        parts.push_back(values.size() > 12
                            ? fmt::format("{} from {} to {}", name,
                                          displayText(parameter, std::ranges::min(values)),
                                          displayText(parameter, std::ranges::max(values)))
                            : name + " " + valuesText(parameter, values));
    }
    const std::string fixed = fixedText(record);
    return fmt::format("The sweep covered {}{}.", joined(parts, " and "),
                       fixed.empty() ? "" : ", with " + fixed);
}

std::string tuningSentence(const Tuning& tuning) {
    const auto valueText = [](const Tuning::Entry& entry) {
        return fmt::format("{} {}", entry.first, entry.second);
    };
    return fmt::format("A short search on this device chose the fastest kernel's launch "
                       "configuration ({}).",
                       joined(listOf(tuning, valueText), ", "));
}

std::string predictionParagraph(const RunRecord& record) {
    const RunStarted& start = record.start;
    const DeviceInfo& device = start.devices.front();
    return fmt::format(
        "These times are predictions, and nothing was measured. Stridescope {} made them on {} "
        "with its timing model, for a simulated {} with {} ⟦compute unit⟧s. The GPU was described "
        "from {}. {} A range holds the true time for about four kernels in five, as far as the "
        "model has been checked. A time comes from a sample of the ⟦work-group⟧s, and does not "
        "show that the output is right.{}",
        start.programVersion, dateText(record), device.name, device.computeUnits,
        device.isFromPublicFigures ? "public figures" : "measurements of a real one",
        record.points.empty() ? "" : sweepSentence(record),
        start.labels.bytesCounted.empty() ? "" : " Bytes counted: " + start.labels.bytesCounted);
}

} // namespace

std::string methodsParagraph(const RunRecord& record) {
    const RunStarted& start = record.start;
    if (start.predicted && !start.devices.empty()) {
        return predictionParagraph(record);
    }
    std::vector<std::string> sentences;
    const auto add = [&](bool applies, const std::string& sentence) {
        if (applies) {
            sentences.push_back(sentence);
        }
    };
    add(record.start.recording,
        "This is a recording. The author of this report did not measure it.");
    add(!start.date.empty(), fmt::format("It was measured on {} with Stridescope {}.",
                                         dateText(record), start.programVersion));
    for (const DeviceInfo& device : start.devices) {
        add(true, deviceSentence(device));
    }
    add(start.devices.empty(), "The file does not name the device.");
    add(!record.points.empty(), sweepSentence(record));
    add(!start.tuning.empty(), tuningSentence(start.tuning));
    add(true, samplingSentence(record));
    add(!start.labels.bytesCounted.empty(),
        "One GB/s is 10⁹ bytes per second. Bytes counted: " + start.labels.bytesCounted);
    add(record.isEdited(),
        "The kernel was edited, but the bytes counted are those that the original kernel moves.");
    const auto verified = std::ranges::count_if(record.points, [](const Point& point) {
        return point.ok() && !point.has(flags::unverified);
    });
    add(true, fmt::format("The output was verified at {} of the {} points.", verified,
                          record.points.size()));
    return joined(sentences, " ");
}

} // namespace stridescope
