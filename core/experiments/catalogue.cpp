#include "core/experiments/catalogue.h"

#include "core/model/errors.h"
#include "core/model/strings.h"

#include <fmt/format.h>

namespace stridescope {

Experiment strideExperiment();
Experiment streamsExperiment();
Experiment transferExperiment();
Experiment vectorAddExperiment();
Experiment randomExperiment();
Experiment coalescingExperiment();
Experiment banksExperiment();
Experiment workingSetExperiment();
Experiment latencyExperiment();
Experiment mountainExperiment();
Experiment mapExperiment();
Experiment transposeExperiment();
Experiment rowSumsExperiment();
Experiment stencilExperiment();
Experiment reduceExperiment();
Experiment histogramExperiment();

const std::vector<Experiment>& catalogue() {
    static const std::vector<Experiment> experiments{
        strideExperiment(),  streamsExperiment(),    transferExperiment(), vectorAddExperiment(),
        randomExperiment(),  coalescingExperiment(), banksExperiment(),    workingSetExperiment(),
        latencyExperiment(), mountainExperiment(),   mapExperiment(),      transposeExperiment(),
        rowSumsExperiment(), stencilExperiment(),    reduceExperiment(),   histogramExperiment(),
    };
    return experiments;
}

const Experiment* findExperiment(std::string_view id) {
    const auto found = std::ranges::find(catalogue(), id, &Experiment::id);
    return found == catalogue().end() ? nullptr : &*found;
}

const Experiment& experimentNamed(std::string_view id) {
    if (const Experiment* experiment = findExperiment(lowerCase(id))) {
        return *experiment;
    }
    std::vector<std::string> ids;
    for (const Experiment& experiment : catalogue()) {
        ids.push_back(experiment.id);
    }
    throw InputError(
        fmt::format("There is no experiment {}. Choose from {}.", inQuotes(id), joined(ids, ", ")));
}

double peakGbPerS(const RunRecord& record) {
    const Experiment* experiment = findExperiment(record.start.request.experiment);
    const bool related = experiment && experiment->peak != Peak::Unrelated;
    return related && record.start.devices.size() == 1 ? record.start.devices.front().peakGbPerS
                                                       : 0;
}

Parameter describeParameter(const RunRecord& record, std::string_view key) {
    const Experiment* experiment = findExperiment(record.start.request.experiment);
    if (const Parameter* known =
            experiment ? findParameter(experiment->parameters, key) : nullptr) {
        return *known;
    }
    return {.key = std::string(key), .label = std::string(key), .kind = Kind::Integer};
}

Metric describeMetric(const RunRecord& record, std::string_view key) {
    if (const Experiment* experiment = findExperiment(record.start.request.experiment)) {
        const auto found = std::ranges::find(experiment->metrics, key, &Metric::key);
        if (found != experiment->metrics.end()) {
            return *found;
        }
    }
    return {
        .key = std::string(key), .label = std::string(key), .follows = Metric::Follows::Nothing};
}

} // namespace stridescope
