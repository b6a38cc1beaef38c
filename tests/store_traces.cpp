// Traces every point of the labs that the H100's recording holds, into
// resources/recordings/traces/.
//
//   store_traces [LAB...]    all labs by default

#include "core/execute/recorded_device.h"
#include "core/execute/simulator.h"
#include "core/explain/limit_model.h"
#include "core/formats/trace_json.h"
#include "core/system/files.h"
#include "core/text/diagnostic_text.h"
#include "tests/support/built_in.h"

#include <QByteArray>
#include <fmt/format.h>

#include <algorithm>

using namespace stridescope;

namespace {

void store(const Experiment& lab, const RecordedDevice& h100) {
    Simulator simulator(test::catalogue());
    TraceStore stored{traceRequestFor(h100.info())};
    stored.request.experiment = lab.id;
    stored.request.timeoutSeconds = 600;
    for (const Point& point : h100.pointsOf(lab).recorded().points) {
        TraceRequest request = stored.request;
        request.params = point.params;
        Trace trace = simulator.trace(request, {});
        if (!trace.failure.empty() || !trace.problems.empty()) {
            throw DeviceError(trace.failure.empty() ? whatText(trace.problems.front())
                                                    : trace.failure);
        }
        for (TracedAccess& access : trace.accesses) {
            access.examples.resize(std::min<std::size_t>(access.examples.size(), 4));
        }
        if (!trace.isShrunk) {
            stored.traces.push_back(std::move(trace));
        }
    }
    writeFile(fmt::format("{}/resources/recordings/traces/{}.json", SOURCE_DIR, lab.id),
              jsonRows(toJson(stored), "traces"));
    fmt::print("{}: {} of {} points\n", lab.id, stored.traces.size(),
               h100.pointsOf(lab).recorded().points.size());
}

} // namespace

int main(int argc, char** argv) {
    qputenv("STRIDESCOPE_CLI", BIN_DIR "/stridescope-cli");
    const std::vector<std::string> named(argv + 1, argv + argc);
    const RecordedDevice h100(test::catalogue(), std::string("h100"));
    for (const Experiment& lab : test::catalogue()->all()) {
        if (lab.file && (named.empty() || std::ranges::count(named, lab.id) > 0)) {
            store(lab, h100);
        }
    }
}
