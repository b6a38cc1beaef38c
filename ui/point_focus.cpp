#include "ui/point_focus.h"

#include "core/model/errors.h"
#include "core/model/planner.h"
#include "core/teach/judge.h"
#include "core/text/run_text.h"
#include "ui/catalogue.h"

namespace stridescope {

namespace {

std::vector<Params> paramsIn(const Plan& plan) {
    std::vector<Params> all(plan.points.size());
    std::ranges::transform(plan.points, all.begin(), &PlannedPoint::params);
    return all;
}

Focus focusOn(const RunRecord& record, const Params& params) {
    return {windowCatalogue()->find(record.start.request.experiment),
            record.start.devices.empty() ? DeviceInfo{} : record.start.devices.front(), params,
            placeText(record, {.params = params})};
}

} // namespace

void PointFocus::adopt(const Experiment* experiment, const RunStarted& start,
                       std::vector<Params> points) {
    const bool same = experiment == m_experiment && !m_points.empty() &&
                      start.request.x == m_head.start.request.x;
    m_head = {.start = start};
    std::vector<std::string> axes = m_head.seriesKeys();
    axes.push_back(start.request.x);
    // The same place on every axis, or else on as many as may be.
    const auto likeness = [&](const Params& params) {
        return std::ranges::count_if(axes, [&](const std::string& key) {
            const Value* before = m_points[m_index].find(key);
            return before && *before == params.at(key);
        });
    };
    const auto best = same ? std::ranges::max_element(points, {}, likeness) : points.begin();
    const bool lost = same && best != points.end() && likeness(*best) == 0;
    m_index = lost ? std::min(m_index, points.size() - 1) : best - points.begin();
    m_experiment = experiment;
    m_points = std::move(points);
}

void PointFocus::followPlan(const Experiment& experiment, const Devices& devices,
                            const Request& request) {
    const Plan plan = planRun(experiment, devices, request);
    adopt(&experiment, {plan.request, devices}, paramsIn(plan));
    m_record = nullptr;
    Q_EMIT changed();
}

void PointFocus::followRun(const std::shared_ptr<const RunRecord>& record) {
    const bool isNew = record != m_record;
    m_record = record;
    if (record && (isNew || record->points.size() > m_points.size())) {
        std::vector<Params> points(record->points.size());
        std::ranges::transform(record->points, points.begin(), &Point::params);
        const RunStarted& start = record->start;
        const Experiment* experiment = windowCatalogue()->find(start.request.experiment);
        // A run that has just begun is the one that the sliders planned.
        const bool planned =
            points.empty() && experiment == m_experiment && start.request == m_head.start.request;
        if (!planned) {
            adopt(experiment, start, std::move(points));
        }
    }
    Q_EMIT changed();
}

void PointFocus::select(const std::shared_ptr<const RunRecord>& record, std::size_t point) {
    followRun(record);
    m_index = std::min(point, m_points.size() - 1);
    Q_EMIT changed();
}

void PointFocus::hover(const std::shared_ptr<const RunRecord>& record, std::size_t point) {
    m_hovered.reset();
    if (record) {
        m_hovered = focusOn(*record, record->points.at(point).params);
        m_hovered->record = record;
        m_hovered->point = point;
    }
    Q_EMIT changed();
}

void PointFocus::step(int points) {
    if (const std::int64_t count = std::ssize(m_points); count > 0) {
        m_index = (static_cast<std::int64_t>(m_index) + points % count + count) % count;
        Q_EMIT changed();
    }
}

Focus PointFocus::selected() const {
    if (m_points.empty()) {
        return {.experiment = m_experiment, .record = m_record};
    }
    Focus focus = focusOn(m_head, m_points[m_index]);
    focus.record = m_record;
    if (m_record && m_index < m_record->points.size() &&
        m_record->points[m_index].params == focus.params) {
        focus.point = m_index;
    }
    return focus;
}

} // namespace stridescope
