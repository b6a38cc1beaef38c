// The streams experiment with the arguments and output of Hamid Reza Zohouri's FPGAMemBench.

#include "app/cli/commands.h"
#include "app/cli/terminal_run.h"
#include "core/execute/child_executor.h"
#include "core/execute/local_executor.h"
#include "core/model/errors.h"
#include "core/model/limits.h"
#include "core/model/statistics.h"
#include "core/model/units.h"

#include <fmt/format.h>

namespace stridescope::cli {
namespace {

Request streamsRequest(const SharedCatalogue& catalogue, const Keyed<std::string>& options) {
    const Experiment& experiment = catalogue->named("streams");
    const auto read = [&](const Parameter& parameter, const char* name, const Value& usual) {
        const std::string* text = options.find(name);
        return text ? parseValue(parameter, *text) : usual;
    };
    const auto number = [&](const char* name, std::int64_t min, std::int64_t max,
                            std::int64_t usual) {
        return std::get<std::int64_t>(
            read({.key = std::string("-") + name, .kind = Kind::Integer, .min = min, .max = max},
                 name, usual));
    };
    const auto declared = [&](const char* key, const char* name, const Value& usual) {
        return Values{read(*findParameter(experiment.parameters, key), name, usual)};
    };
    const auto unspoken = [&](const char* key) {
        return *findParameter(experiment.parameters, key)->unspoken;
    };

    const Values vector = declared("vector", "vector", 1);
    const std::int64_t bytes = number("s", 1, MiB, 100) * MiB;
    const std::int64_t iterations = number("n", 1, limits::samplesPerRun, 1);
    const DeviceList list = makeLocalExecutor(catalogue)->devices();
    const std::int64_t id =
        list.devices.empty() ? 0 : number("id", 0, std::ssize(list.devices) - 1, 0);
    const DeviceInfo device = chooseDevices(list, {static_cast<int>(id) + 1}).front();
    const std::int64_t block = std::min<std::int64_t>(
        1024, floorPow2(device.maxWorkgroup) * std::get<std::int64_t>(vector.front()));
    return {.experiment = experiment.id,
            .devices = {device.number},
            .values = {{"kernel", {"R1W0", "R1W1", "R2W1", "R3W1", "R2W2"}},
                       {"size", {bytes}},
                       {"block", declared("block", "block", block)},
                       {"vector", vector},
                       {"pad", declared("pad", "pad", 0)},
                       {"halo", declared("halo", "hw", 0)},
                       {"model", declared("model", "model", "ndrange")},
                       {"depth", declared("depth", "depth", unspoken("depth"))},
                       {"banks", declared("banks", "banks", unspoken("banks"))}},
            .settings = {{"samples", iterations}, {"timer", "host"}},
            // That tool has no time limit, and loading a binary into a board is slow.
            .timeoutSeconds = 3600,
            .binary = options.contains("binary") ? options.at("binary") : ""};
}

std::string header(const RunRecord& record) {
    const auto value = [&](const char* key) { return record.start.request.values.at(key).front(); };
    const auto bytes = std::get<std::int64_t>(value("size"));
    const Keyed<std::string> lines{
        {"Device:", record.deviceNames()},
        {"Kernel model:", plainText(value("model"))},
        {"Array size:", fmt::format("{} indexes", bytes / wordBytes)},
        {"Buffer size:", fmt::format("{} MiB", bytes / MiB)},
        {"Total memory usage:", fmt::format("{} MiB", 4 * bytes / MiB)},
        {"Block size:", plainText(value("block"))},
        {"Vector size:", plainText(value("vector"))},
        {"Array padding:", plainText(value("pad"))},
        {"Halo width:", plainText(value("halo"))},
    };
    std::string text;
    for (const auto& [label, content] : lines) {
        text += fmt::format("{:<23}{}\n", label, content);
    }
    return text + "\n";
}

std::string results(const RunRecord& record, const FpgaMemBenchArguments& arguments) {
    std::string steps;
    std::string redundancy;
    std::string figures;
    for (const Point& point : record.points) {
        const std::string kernel = plainText(point.params.at("kernel"));
        if (arguments.verbose && point.ok()) {
            steps += fmt::format(
                "Executing \"{}\" kernel: 1 untimed launch, {} timed, then verification\n", kernel,
                point.samplesSeconds.size());
        }
        if (arguments.verify && (point.ok() || point.status == Status::Wrong)) {
            steps += fmt::format("Verifying \"{}\" kernel: {}\n", kernel,
                                 point.ok() ? "SUCCESS!" : "FAILURE!");
        }
        if (!point.ok()) {
            figures += fmt::format("{}: {}: {}\n", kernel, statusWord(point.status), point.reason);
            continue;
        }
        const double seconds = mean(point.samplesSeconds);
        const double rate = static_cast<double>(point.bytes) / seconds;
        redundancy = fmt::format("Redundancy: {:.2f}%\n", point.metrics.at("redundancy_percent"));
        figures += fmt::format("{}: {:.3f} GB/s ({:.3f} GiB/s) @{:.1f} ms\n", kernel, rate / 1e9,
                               rate / GiB, seconds * 1e3);
    }
    return steps + (steps.empty() ? "" : "\n") + redundancy + figures;
}

} // namespace

int fpgaMemBench(const SharedCatalogue& catalogue, const FpgaMemBenchArguments& arguments) {
    return runInTerminal(*catalogue, *makeGuardedExecutor(catalogue),
                         streamsRequest(catalogue, arguments.options),
                         [&](const RunRecord& record) {
                             print(header(record) + results(record, arguments));
                             printCaveats(record);
                         });
}

} // namespace stridescope::cli
