#include "ui/plot/figure_plot.h"

#include "core/model/strings.h"
#include "ui/plot/notes.h"
#include "ui/state/terms_choice.h"

#include <fmt/format.h>

namespace stridescope {
namespace {

constexpr std::size_t mostSteps = 40;

/// A run that has no curve left must not be named in the title, the method or the notes.
void dropHiddenRuns(std::vector<PlotSource>& sources, std::size_t& selected,
                    const std::set<int>& hidden) {
    const auto isShown = [&](const PlotSource& source) { return !isHidden(source, hidden); };
    const auto canLead = [&](const PlotSource& source) {
        return !source.previous && isShown(source);
    };
    const auto leader = canLead(sources[selected])
                            ? sources.begin() + static_cast<std::ptrdiff_t>(selected)
                            : std::ranges::find_if(sources, canLead);
    if (leader != sources.end()) {
        selected = static_cast<std::size_t>(std::count_if(sources.begin(), leader, isShown));
        std::erase_if(sources, std::not_fn(isShown));
    }
}

/// The user's words replace ours, except those that say where the data comes from.
void relabel(PlotSpec& spec, const FigureSettings& settings) {
    if (!trimmed(settings.title).empty()) {
        spec.title = settings.title;
        spec.subtitle = spec.subject + (spec.subtitle.empty() ? "" : "; ") + spec.subtitle;
    }
    for (Curve& curve : spec.curves) {
        const auto name = settings.names.find(curve.key());
        if (name != settings.names.end() && !trimmed(name->second).empty()) {
            const bool labelled = name->second.find(curve.origin) != std::string::npos;
            curve.name = name->second + (labelled ? "" : " (" + curve.origin + ")");
        }
    }
}

} // namespace

Figure chartFigure(const RunListModel& runs, const PlotOptionsModel& options) {
    const auto [sources, selected] = plottedSources(runs);
    Figure figure{.selected = selected,
                  .settings = {.plot = options.options(),
                               .viewport = options.viewport(),
                               .showsPrediction = options.showsPrediction()}};
    figure.settings.plot.terms = chosenTerms();
    for (const PlotSource& source : sources) {
        figure.runs.push_back({source.record, source.label, source.previous, source.colours});
    }
    return figure;
}

std::vector<PlotSource> sourcesOf(const Figure& figure) {
    std::vector<PlotSource> sources;
    sources.reserve(figure.runs.size());
    for (const FigureRun& run : figure.runs) {
        sources.push_back({.record = run.record,
                           .previous = run.previous,
                           .label = run.label,
                           .colours = run.colours});
    }
    return sources;
}

PlotSpec figurePlot(const Figure& figure, const SharedCatalogue& catalogue) {
    const FigureSettings& settings = figure.settings;
    std::vector<PlotSource> sources = sourcesOf(figure);
    std::size_t selected = figure.selected;
    const PlotOptions options = settledOptions(sources, selected, settings.plot);
    if (options.view == View::Curves || options.view == View::Roofline) {
        dropHiddenRuns(sources, selected, options.hidden);
    }
    if (settings.showsPrediction) {
        addPredictions(sources, catalogue);
    }
    PlotSpec spec = buildPlot(sources, selected, options);
    std::erase_if(spec.curves, std::mem_fn(&Curve::hidden));
    if (!settings.look.showsParameters) {
        spec.subtitle.clear();
    }
    relabel(spec, settings);
    if (!settings.look.showsVariation) {
        spec.variation = {};
    }
    if (!settings.look.showsMethod) {
        spec.method.clear();
        explainBands(spec);
    }
    return spec;
}

std::vector<PlotSpec> buildUp(const PlotSpec& spec) {
    std::vector<int> keys;
    for (const Curve& curve : spec.curves) {
        if (spec.form != PlotSpec::Form::HeatMap && (keys.empty() || keys.back() != curve.key())) {
            keys.push_back(curve.key());
        }
    }
    if (keys.size() > mostSteps) {
        throw InputError(fmt::format("This figure has {} curves, and at most {} can be added one "
                                     "page at a time.",
                                     keys.size(), mostSteps));
    }
    std::vector<PlotSpec> steps{spec};
    for (; keys.size() > 1; keys.pop_back()) {
        PlotSpec step = steps.front();
        step.withheld.insert(keys.back());
        std::set<std::size_t> shown;
        for (Curve& curve : step.curves) {
            if (step.withheld.contains(curve.key())) {
                curve.points.clear();
            } else {
                shown.insert(curve.source);
            }
        }
        std::erase_if(step.absent,
                      [&](const PlotPoint& point) { return !shown.contains(point.ref.source); });
        steps.insert(steps.begin(), std::move(step));
    }
    return steps;
}

} // namespace stridescope
