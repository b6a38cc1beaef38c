#include "core/model/catalogue.h"

#include "core/model/errors.h"
#include "core/model/scope.h"
#include "core/model/strings.h"

#include <fmt/format.h>

namespace stridescope {
namespace {

template <class Label>
void addMissing(std::vector<Label>& labels, const std::vector<Label>& others) {
    for (const Label& other : others) {
        if (std::ranges::count(labels, other.key, &Label::key) == 0) {
            labels.push_back(other);
        }
    }
}

std::vector<Marker> markersOf(const Experiment& experiment, const Devices& devices,
                              const Params& params) {
    // A file need not hold every parameter, nor enough of its device to work out the others.
    const bool whole = std::ranges::all_of(experiment.parameters, [&](const Parameter& parameter) {
        return params.contains(parameter.key) || !parameter.mirrors.empty() || parameter.unspoken;
    });
    return whole ? experiment.markers({experiment.parameters, devices, params})
                 : std::vector<Marker>{};
}

} // namespace

const Experiment& Catalogue::add(Experiment experiment) {
    experiment.id = lowerCase(experiment.id);
    if (experiment.axes.empty() || experiment.metrics.empty()) {
        throw InputError(
            fmt::format("The experiment {} needs a parameter to sweep and a metric to plot.",
                        inQuotes(experiment.id)));
    }
    const std::scoped_lock lock(m_guard);
    if (std::ranges::count(m_experiments, experiment.id, &Experiment::id) > 0) {
        throw InputError("There is already an experiment " + inQuotes(experiment.id) + ".");
    }
    return *m_experiments.emplace_back(std::make_shared<Experiment>(std::move(experiment)));
}

std::vector<std::reference_wrapper<const Experiment>> Catalogue::all() const {
    const std::scoped_lock lock(m_guard);
    return listOf(m_experiments, [](const auto& experiment) { return std::cref(*experiment); });
}

std::shared_ptr<const Experiment> Catalogue::shared(std::string_view id) const {
    const std::scoped_lock lock(m_guard);
    const auto found = std::ranges::find(m_experiments, id, &Experiment::id);
    return found == m_experiments.end() ? nullptr : *found;
}

const Experiment* Catalogue::find(std::string_view id) const {
    return shared(id).get();
}

const Experiment& Catalogue::named(std::string_view id) const {
    if (const Experiment* experiment = find(lowerCase(id))) {
        return *experiment;
    }
    throw InputError(fmt::format("There is no experiment {}. Choose from {}.", inQuotes(id),
                                 joined(listOf(all(), &Experiment::id), ", ")));
}

void Catalogue::label(RunStarted& start) const {
    const std::shared_ptr<const Experiment> experiment = shared(start.request.experiment);
    if (!experiment) {
        return;
    }
    // Our own labels come first, so that a corrected one also reaches older files.
    Labels labels = labelsOf(*experiment);
    addMissing(labels.parameters, start.labels.parameters);
    addMissing(labels.metrics, start.labels.metrics);
    if (experiment->markers) {
        labels.markers = [experiment](const Devices& devices, const Params& params) {
            return markersOf(*experiment, devices, params);
        };
    }
    start.labels = std::move(labels);
}

} // namespace stridescope
