#include "core/formats/trace_store.h"

#include "core/formats/trace_json.h"
#include "core/model/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

namespace stridescope {
namespace {

constexpr std::size_t mostExamples = 4;

/// The size of an access, and then each run of lanes that are evenly spaced: its first lane, its
/// first byte, its step and its length. As objects, the examples would take fifty times the room.
std::string packed(const Json& lanes) {
    const auto number = [&](std::size_t place, const char* key) {
        return lanes[place][key].get<std::int64_t>();
    };
    std::string text = std::to_string(number(0, "bytes"));
    for (std::size_t first = 0, end = 1; first < lanes.size(); first = end++) {
        const std::int64_t step =
            end < lanes.size() ? number(end, "byte") - number(first, "byte") : 0;
        while (end < lanes.size() && number(end, "lane") == number(end - 1, "lane") + 1 &&
               number(end, "byte") == number(end - 1, "byte") + step) {
            ++end;
        }
        text += fmt::format(" {} {} {} {}", number(first, "lane"), number(first, "byte"), step,
                            end - first);
    }
    return text;
}

Json unpacked(const std::string& text) {
    std::istringstream numbers(text);
    Json lanes = Json::array();
    std::int64_t bytes = 0;
    numbers >> bytes;
    for (std::int64_t lane = 0, byte = 0, step = 0, count = 0;
         numbers >> lane >> byte >> step >> count;) {
        for (std::int64_t i = 0; i < count; ++i) {
            lanes.push_back({{"lane", lane + i}, {"byte", byte + i * step}, {"bytes", bytes}});
        }
    }
    return lanes;
}

} // namespace

std::string traceStoreText(const TraceStore& store) {
    Json json{{"request", toJson(store.request)}, {"traces", Json::array()}};
    for (Trace trace : store.traces) {
        for (TracedAccess& access : trace.accesses) {
            access.examples.resize(std::min(access.examples.size(), mostExamples));
        }
        Json entry = toJson(trace);
        for (Json& access : entry["accesses"]) {
            for (Json& example : access["examples"]) {
                example = packed(example);
            }
        }
        json["traces"].push_back(std::move(entry));
    }
    return jsonRows(json, "traces");
}

TraceStore parseTraceStore(std::string_view text) {
    if (text.empty()) {
        return {};
    }
    Json json = parseJson(text);
    TraceStore store{traceRequestFrom(Field(json)["request"])};
    for (Json& entry : json["traces"]) {
        for (Json& access : entry["accesses"]) {
            for (Json& example : access["examples"]) {
                example = unpacked(example.get<std::string>());
            }
        }
        store.traces.push_back(traceFrom(Field(entry)));
    }
    return store;
}

} // namespace stridescope
