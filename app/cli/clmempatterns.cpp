// The stride experiment with the arguments and output of Elias Konstantinidis's clmempatterns,
// for the course material and scripts that were written for that tool.

#include "app/cli/commands.h"
#include "app/cli/target.h"
#include "app/cli/terminal_run.h"
#include "core/execute/local_executor.h"
#include "core/model/errors.h"
#include "core/model/units.h"
#include "core/system/files.h"
#include "core/text/listings.h"
#include "core/text/run_text.h"

#include <fmt/format.h>

namespace stridescope::cli {
namespace {

constexpr std::string_view usage =
    "Usage: stridescope-cli clmempatterns [-H] [-t] [-o FILE] DEVICE [INDEX [GRID [WORKGROUP "
    "[VECTOR]]]]\n\n"
    "INDEX, GRID and WORKGROUP are base-2 logarithms. The defaults are 22, 18, 8 and 2.\n"
    "  -H, --host           put the buffer in host memory\n"
    "  -t, --use-os-timer   time with the host's clock\n"
    "  -o, --output FILE    write the results as CSV\n\n"
    "Devices:\n";

std::int64_t number(const Point& point, std::string_view key) {
    return std::get<std::int64_t>(point.params.at(key));
}

std::string summaryLine(const Point& point) {
    const std::int64_t stride = number(point, "stride");
    if (!point.ok()) {
        return fmt::format("Stride magnitude {:2}: {}: {}\n", stride, statusWord(point.status),
                           point.reason);
    }
    const bool serial = stride == 0 && number(point, "index") != number(point, "grid");
    return fmt::format(
        "Stride magnitude {:2}: Bandwidth {:7.3f} GB/sec (avg time {:10.6f} msecs){}{}{}\n", stride,
        point.metrics.at("gb_per_s"), point.medianSeconds * 1e3,
        stride == number(point, "grid") ? " *Grid striding" : "",
        stride == number(point, "workgroup") ? " *Workgroup striding" : "",
        serial ? " *Serial accesses" : "");
}

std::string summary(const RunRecord& record) {
    std::string text =
        fmt::format("Device    : {}\nParameters: {}\nMethod    : {}\n\nSummary:\n",
                    record.deviceNames(), fixedText(record, Naming::Terminal), methodText(record));
    for (const Point& point : record.points) {
        text += summaryLine(point);
    }
    return text;
}

std::string csv(const RunRecord& record) {
    std::string text = "workgroup size, vector width, index space (log2), grid space (log2), "
                       "workgroups, granularity, stride (log2), bandwidth (GB/sec), time (msecs)\n";
    for (const Point& point : record.points) {
        if (point.ok()) {
            const std::int64_t index = number(point, "index");
            const std::int64_t grid = number(point, "grid");
            const std::int64_t workgroup = number(point, "workgroup");
            text += fmt::format("{}, {}, {}, {}, {}, {}, {:2}, {:7.3f}, {:7.3f}\n", pow2(workgroup),
                                number(point, "vector"), index, grid, pow2(grid - workgroup),
                                pow2(index - grid), number(point, "stride"),
                                point.metrics.at("gb_per_s"), point.medianSeconds * 1e3);
        }
    }
    return text;
}

} // namespace

int clmempatterns(const SharedCatalogue& catalogue, const ClmempatternsArguments& arguments) {
    if (arguments.help || arguments.numbers.empty()) {
        const DeviceList list = makeLocalExecutor(catalogue)->devices();
        print(usage);
        print(list.devices.empty() ? noDeviceAdvice(list) + "\n" : devicesText(list.devices));
        return arguments.help ? exitDone : exitBadInput;
    }

    const Experiment& experiment = catalogue->named("stride");
    const Params defaults{{"index", 22}, {"grid", 18}, {"workgroup", 8}, {"vector", 2}};
    if (arguments.numbers.size() > 1 + defaults.size()) {
        throw InputError(
            "clmempatterns takes at most five numbers: DEVICE INDEX GRID WORKGROUP VECTOR.");
    }
    Request request{.experiment = experiment.id,
                    .devices = parseDevices(arguments.numbers.front()),
                    .settings = {{"timer", arguments.hostTimer ? "host" : "event"}}};
    std::size_t position = 1;
    for (const auto& [key, usual] : defaults) {
        const Parameter& parameter = *findParameter(experiment.parameters, key);
        request.values.set(key, {position < arguments.numbers.size()
                                     ? parseValue(parameter, arguments.numbers[position])
                                     : usual});
        ++position;
    }
    request.values.set("placement", {arguments.hostMemory ? "host" : "device"});
    checkDestinations({arguments.output});

    return runInTerminal(*catalogue, *makeLocalExecutor(catalogue), request,
                         [&](const RunRecord& record) {
                             if (arguments.output != "-") {
                                 print(summary(record));
                             }
                             printCaveats(record);
                             if (!arguments.output.empty()) {
                                 writeFile(arguments.output, csv(record));
                             }
                         });
}

} // namespace stridescope::cli
