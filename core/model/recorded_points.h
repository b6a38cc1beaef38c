#pragma once

#include "core/model/experiment.h"
#include "core/model/recording.h"

#include <map>

namespace stridescope {

/// The curves that someone would like to see.
struct Wish {
    /// The axes, with x last. An axis with no values takes whichever were recorded.
    Keyed<Values> axes;
    Params fixed;
    /// Those of the fixed values that must stay as near as they can. The others make way.
    std::vector<std::string> firm;
    /// Whether the others also make way so that more of the curves can be drawn.
    bool wantsAllCurves = true;
};

/// Finds points among those recorded for one experiment.
class RecordedPoints {
public:
    /// There must be a point, and the experiment must outlive it.
    RecordedPoints(const Experiment& experiment, RecordedExperiment recorded);

    const Experiment& experiment() const { return *m_experiment; }
    const RecordedExperiment& recorded() const { return m_recorded; }

    /// Null unless exactly these values were recorded.
    const Point* find(const Params& params) const;
    /// The values that a parameter takes in the points that agree with `fixed`, in order.
    Values valuesOf(const std::string& key, const Params& fixed = {}) const;
    /// The fixed values of the recorded curves that come nearest to the wish.
    Params nearestCurves(const Wish& wish) const;
    /// For the one or two nearest points, the values in which each differs from these.
    std::vector<Params> nearestPoints(const Params& params) const;

private:
    /// One parameter's distinct values, and which of them each point has.
    struct Column {
        const Parameter* parameter = nullptr;
        Values values;
        std::vector<std::uint32_t> places;

        const Value& at(std::size_t point) const { return values[places[point]]; }
    };

    using Fullness = std::pair<std::size_t, std::size_t>;

    const Column& column(std::string_view key) const;
    /// How far each point lies from these values.
    std::vector<double> distancesFrom(const Params& params) const;
    /// For each point, a number that it shares with those that have the same values of these keys.
    std::vector<std::uint64_t> groupsBy(const std::vector<std::string>& keys) const;
    /// For each group, how well its points fill the wish's axes: its longest curve, then them all.
    std::map<std::uint64_t, Fullness> fullness(const Wish& wish,
                                               const std::vector<std::uint64_t>& groups,
                                               std::vector<bool> unwanted) const;

    const Experiment* m_experiment;
    RecordedExperiment m_recorded;
    std::vector<Column> m_columns;
    std::vector<std::size_t> m_sorted; ///< The points, by one column after another.
};

} // namespace stridescope
