#include "core/experiments/file/stored_traces.h"

#include "core/formats/trace_json.h"
#include "core/language/parameter_lines.h"
#include "resources/recordings/embedded.h"

#include <algorithm>
#include <cmath>
#include <future>

namespace stridescope {
namespace {

/// Another variant is another kernel, and another choice is other data.
double distanceBetween(const Params& a, const Params& b) {
    double distance = 0;
    for (const auto& [key, value] : a) {
        const Value* other = b.find(key);
        if (other && numberIn(value) && numberIn(*other)) {
            distance +=
                std::abs(std::log2(amount(*numberIn(value) + 1) / amount(*numberIn(*other) + 1)));
        } else if (other && *other != value) {
            distance += key == variantKeyName ? 1e6 : 1e3;
        }
    }
    return distance;
}

bool launchesAlike(const Header& header, const Params& params, const DeviceFacts& a,
                   const DeviceFacts& b) {
    const FilePoint first = filePointOf(header, params, a);
    const FilePoint second = filePointOf(header, params, b);
    return first.run == second.run &&
           std::ranges::equal(first.launches, second.launches, {}, &PlannedLaunch::groups,
                              &PlannedLaunch::groups);
}

} // namespace

std::function<std::optional<Trace>(const TraceRequest&)>
storedTracesOf(const std::string& id, std::shared_ptr<const KernelFile> file) {
    const std::shared_future<TraceStore> stored = std::async(std::launch::deferred, [id] {
        const std::string_view text = embeddedRecording("traces/" + id);
        return text.empty() ? TraceStore() : readFrom<TraceStore>(Field(parseJson(text)));
    });
    return [stored, file = std::move(file)](const TraceRequest& request) -> std::optional<Trace> {
        const TraceStore& store = stored.get();
        if (store.traces.empty() || !request.source.empty() || request.whole) {
            return std::nullopt;
        }
        Trace trace = *std::ranges::min_element(store.traces, {}, [&](const Trace& each) {
            return distanceBetween(each.params, request.params);
        });
        trace.isStored = true;
        trace.placeIn(file->source.name());
        trace.isShrunk = distanceBetween(trace.params, request.params) > 0;
        const TraceRequest& made = store.request;
        if (trace.isShrunk || made.assumed != request.assumed ||
            !launchesAlike(file->header, trace.params, made.facts, request.facts)) {
            trace.demands.clear();
        }
        return trace;
    };
}

} // namespace stridescope
