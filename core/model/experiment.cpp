#include "core/model/experiment.h"

namespace stridescope {

Labels labelsOf(const Experiment& experiment) {
    Labels labels{.title = experiment.title,
                  .summary = experiment.summary,
                  .bytesCounted = experiment.bytesCounted,
                  .metrics = experiment.metrics,
                  .defaultAxis = experiment.axes.front(),
                  .view = experiment.view,
                  .logarithmic = experiment.logarithmic,
                  .comparesWithPeak = experiment.peak != Peak::Unrelated};
    for (const Parameter& parameter : experiment.parameters) {
        labels.parameters.push_back({parameter.key, parameter.label, parameter.kind, parameter.unit,
                                     parameter.zeroWord, parameter.mirrors, parameter.unspoken});
    }
    return labels;
}

} // namespace stridescope
