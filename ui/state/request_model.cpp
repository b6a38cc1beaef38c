#include "ui/state/request_model.h"

#include "core/model/commas.h"
#include "core/model/planner.h"
#include "core/model/settings.h"
#include "ui/state/preferences.h"
#include "ui/state/strings.h"

namespace stridescope {

RequestModel::RequestModel(SharedCatalogue catalogue)
    : m_catalogue(std::move(catalogue)), m_choices(&choicesOf(m_catalogue->all().at(0))),
      m_measuring(resolvedSettings({})) {}

ParameterChoices& RequestModel::choicesOf(const Experiment& experiment) {
    return m_all.try_emplace(experiment.id, experiment).first->second;
}

Request RequestModel::request() const {
    Request request = m_choices->request(m_devices);
    request.settings = m_measuring;
    return request;
}

std::string RequestModel::defaultSweep(const Parameter& parameter) const {
    ParameterChoices untyped = *m_choices;
    untyped.sweeps = {};
    try {
        const Plan plan = planRun(experiment(), m_devices, untyped.request(m_devices));
        return valuesText(parameter, distinctValues(plan.points, parameter.key));
    } catch (const InputError&) {
        return {};
    }
}

void RequestModel::switchTo(const Experiment& experiment) {
    if (const ParameterChoices* before = std::exchange(m_choices, &choicesOf(experiment));
        before != m_choices) {
        Q_EMIT experimentChanged();
    }
    Q_EMIT changed();
}

void RequestModel::announceEdit() {
    Q_EMIT changed();
    Q_EMIT edited();
}

void RequestModel::setExperiment(const Experiment& experiment) {
    switchTo(experiment);
    Q_EMIT edited();
}

void RequestModel::setValue(const std::string& key, const Value& value, bool typed) {
    try {
        m_choices->choose(m_devices, key, value, typed);
    } catch (const InputError& error) {
        refuse(qt(error.what()));
        return;
    }
    announceEdit();
}

void RequestModel::setSweep(const std::string& key, const std::string& text) {
    m_choices->sweeps.set(key, text);
    announceEdit();
    if (const std::string doubt =
            readCommas(text, findParameter(experiment().parameters, key)->max).doubt;
        !doubt.empty()) {
        Q_EMIT remarked(qt(doubt));
    }
}

void RequestModel::setAxes(const std::string& x, const std::string& series) {
    m_choices->setAxes(m_devices, x, series);
    announceEdit();
}

void RequestModel::setMeasuring(const std::string& key, const Value& value) {
    m_measuring.set(key, value);
    announceEdit();
}

void RequestModel::reset() {
    *m_choices = ParameterChoices(experiment());
    announceEdit();
}

void RequestModel::refuse(const QString& reason) {
    Q_EMIT changed();
    Q_EMIT refused(reason);
}

void RequestModel::setLive(bool live) {
    if (std::exchange(m_live, live) != live) {
        Q_EMIT liveChanged(live);
    }
}

void RequestModel::setDevices(const Devices& devices) {
    if (std::exchange(m_devices, devices) != devices) {
        Q_EMIT changed();
    }
}

void RequestModel::adopt(const Request& request) {
    if (const Experiment* known = m_catalogue->find(request.experiment)) {
        choicesOf(*known).adopt(request);
        switchTo(*known);
    }
}

void RequestModel::adoptAxes(const Request& request) {
    if (const Experiment* known = m_catalogue->find(request.experiment)) {
        choicesOf(*known).adoptAxes(request);
        switchTo(*known);
    }
}

void RequestModel::adoptLaunchShape(const Request& request) {
    if (const Experiment* known = m_catalogue->find(request.experiment)) {
        choicesOf(*known).adoptLaunchShape(m_devices, request);
        Q_EMIT changed();
    }
}

void RequestModel::restore(const Preferences& preferences) {
    setLive(preferences.get(preference::live));
    m_measuring = resolvedSettings(preferences.measuring());
    for (const Experiment& each : m_catalogue->all()) {
        preferences.read(choicesOf(each));
    }
    const Experiment* last =
        m_catalogue->find(preferences.get(preference::experiment).toStdString());
    switchTo(last ? *last : experiment());
}

void RequestModel::save(Preferences& preferences) const {
    preferences.set(preference::live, m_live);
    preferences.set(preference::experiment, qt(experiment().id));
    preferences.setMeasuring(m_measuring);
    for (const auto& [id, choices] : m_all) {
        preferences.write(choices);
    }
}

} // namespace stridescope
