// A note's kind and values as JSON.

#include "core/formats/json.h"

namespace stridescope {
namespace {

constexpr const char* reducedDefault = "reduced-default";
constexpr const char* hostClock = "host-clock";
constexpr const char* correctedFigures = "corrected-figures";
constexpr const char* fewerCores = "fewer-cores";
constexpr const char* peakForgotten = "peak-forgotten";
constexpr const char* simulator = "simulator";
constexpr const char* emulator = "emulator";
constexpr const char* offlineBinary = "offline-binary";
constexpr const char* noReference = "no-reference";
constexpr const char* notTraced = "not-traced";
constexpr std::array faultWords{"missing", "zero", "reversed", "too-long", "too-short"};

} // namespace

Json detailsJson(const Note& note) {
    if (const auto* reduced = std::get_if<ReducedDefault>(&note)) {
        return {{"kind", reducedDefault},
                {"key", reduced->key},
                {"key_kind", kindWords.at(static_cast<std::size_t>(reduced->kind))},
                {"sweep", reduced->ofSweep},
                {"wanted", reduced->wanted},
                {"used", reduced->used},
                {"reason", reduced->reason}};
    }
    if (const auto* clock = std::get_if<HostClockUsed>(&note)) {
        return {{"kind", hostClock},
                {"fault", faultWords.at(static_cast<std::size_t>(clock->fault))}};
    }
    if (const auto* corrected = std::get_if<CorrectedFigures>(&note)) {
        return {{"kind", correctedFigures}, {"points", corrected->points}};
    }
    if (const auto* cores = std::get_if<FewerCores>(&note)) {
        return {{"kind", fewerCores}, {"available", cores->available}, {"all", cores->all}};
    }
    if (std::holds_alternative<PeakForgotten>(note)) {
        return {{"kind", peakForgotten}};
    }
    if (std::holds_alternative<EmulatedFpga>(note)) {
        return {{"kind", emulator}};
    }
    if (const auto* binary = std::get_if<OfflineBinary>(&note)) {
        return {{"kind", offlineBinary}, {"name", binary->name}};
    }
    if (std::holds_alternative<NoReference>(note)) {
        return {{"kind", noReference}};
    }
    if (const auto* untraced = std::get_if<NotTraced>(&note)) {
        return {{"kind", notTraced}, {"has_tracer", untraced->hasTracer}};
    }
    return std::holds_alternative<SimulatedDevice>(note) ? Json{{"kind", simulator}} : Json();
}

Note noteFrom(const Field& text, const Field& details) {
    const std::string kind = details["kind"].text();
    if (kind == reducedDefault) {
        return ReducedDefault{
            details["key"].text(),     details["key_kind"].oneOf(kindWords, Kind::Integer),
            details["sweep"].flag(),   details["wanted"].integer(),
            details["used"].integer(), details["reason"].text()};
    }
    if (const auto* fault = std::ranges::find(faultWords, details["fault"].text());
        kind == hostClock && fault != faultWords.end()) {
        return HostClockUsed{static_cast<ClockFault>(fault - faultWords.begin())};
    }
    if (kind == correctedFigures) {
        return CorrectedFigures{details["points"].integer()};
    }
    if (kind == fewerCores) {
        return FewerCores{details["available"].integer(), details["all"].integer()};
    }
    if (kind == peakForgotten) {
        return PeakForgotten{};
    }
    if (kind == simulator) {
        return SimulatedDevice{};
    }
    if (kind == emulator) {
        return EmulatedFpga{};
    }
    if (kind == offlineBinary) {
        return OfflineBinary{details["name"].text()};
    }
    if (kind == noReference) {
        return NoReference{};
    }
    if (kind == notTraced) {
        return NotTraced{details["has_tracer"].flag()};
    }
    return PlainNote{text.text()};
}

} // namespace stridescope
