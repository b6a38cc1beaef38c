#include "app/cli/commands.h"

#include "app/cli/terminal_run.h"
#include "core/experiments/catalogue.h"
#include "core/io/files.h"
#include "core/io/listings.h"
#include "core/io/run_file.h"
#include "core/io/tables.h"
#include "core/io/wording.h"
#include "core/model/errors.h"
#include "core/model/settings.h"
#include "core/model/text.h"

#include <fmt/format.h>

namespace stridescope::cli {
namespace {

void checkDestinations(const std::vector<std::string>& paths) {
    for (const std::string& path : paths) {
        if (path.empty()) {
            continue;
        }
        if (std::ranges::count(paths, path) > 1) {
            throw InputError(fmt::format("Two outputs cannot both go to {}.",
                                         path == "-" ? "standard output" : inQuotes(path)));
        }
        checkWritable(path);
    }
}

/// Tries every destination, so that one that fails costs none of the others.
void deliver(const RunRecord& record, const Destinations& to, bool outputIsTaken) {
    std::vector<std::string> failures;
    const auto write = [&](const std::string& path, std::string (*text)(const RunRecord&)) {
        try {
            if (!path.empty()) {
                writeFile(path, text(record));
            }
        } catch (const OutputError& error) {
            failures.emplace_back(error.what());
        }
    };
    write(to.json, runFileText);
    write(to.csv, csvText);
    write(outputIsTaken || to.json == "-" || to.csv == "-" ? "" : "-", terminalText);
    if (!failures.empty()) {
        throw OutputError(joined(failures, " "));
    }
}

Request requestFrom(const RunArguments& arguments) {
    if (arguments.experiment.empty() == arguments.requestFile.empty()) {
        throw InputError("Name either an experiment or --request FILE. `stridescope-cli "
                         "experiments` lists the experiments.");
    }
    Request request = arguments.requestFile.empty() ? Request{.experiment = arguments.experiment}
                                                    : loadRun(arguments.requestFile).start.request;
    const Experiment& experiment = experimentNamed(request.experiment);
    request.experiment = experiment.id;
    for (const auto& [key, text] : arguments.values) {
        request.values.set(key, parseValues(*findParameter(experiment.parameters, key), text));
    }
    for (const auto& [key, text] : arguments.settings) {
        request.settings.set(key, parseValue(*findParameter(settingParameters(), key), text));
    }
    if (!arguments.devices.empty()) {
        request.devices = parseDevices(arguments.devices);
    }
    request.x = arguments.x.empty() ? request.x : lowerCase(arguments.x);
    request.series = arguments.series.empty() ? request.series : lowerCase(arguments.series);
    request.dump = arguments.dump;
    request.tune = arguments.tune;
    return request;
}

} // namespace

void print(std::string_view text) {
    writeFile("-", text);
}

void printCaveats(const RunRecord& record) {
    for (const auto& notes : {flagNotes({&record}), record.notes}) {
        for (const std::string& note : notes) {
            fmt::print(stderr, "Note: {}\n", note);
        }
    }
}

std::vector<int> parseDevices(std::string_view text) {
    const Parameter device{.key = "device", .kind = Kind::Integer, .min = 1, .max = 1'000'000};
    std::vector<int> numbers;
    for (const Value& value : parseValues(device, text)) {
        numbers.push_back(static_cast<int>(std::get<std::int64_t>(value)));
    }
    return numbers;
}

int listDevices(bool json) {
    const DeviceList list = makeLocalExecutor()->devices();
    print(json ? devicesJson(list.devices) : devicesText(list.devices));
    if (list.devices.empty()) {
        throw DeviceError(noDeviceAdvice(list));
    }
    for (const std::string& problem : list.problems) {
        fmt::print(stderr, "stridescope-cli: {}\n", problem);
    }
    return exitDone;
}

int run(const RunArguments& arguments) {
    const Request request = requestFrom(arguments);
    const Destinations& to = arguments.destinations;
    checkDestinations({to.json, to.csv, arguments.dump});
    return runInTerminal(
        request, [&](const RunRecord& record) { deliver(record, to, arguments.dump == "-"); });
}

int show(const std::string& file, const Destinations& destinations) {
    const RunRecord record = loadRun(file);
    checkDestinations({destinations.json, destinations.csv});
    deliver(record, destinations, false);
    return exitDone;
}

} // namespace stridescope::cli
