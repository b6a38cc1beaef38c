#include "core/experiments/built_in.h"

#include "core/experiments/calibration.h"
#include "core/experiments/file/lab.h"
#include "core/experiments/rehearsal.h"

namespace stridescope {

Experiment strideExperiment();
Experiment streamsExperiment();
Experiment transferExperiment();
Experiment vectorAddExperiment();
Experiment overlapExperiment();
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

std::shared_ptr<Catalogue> builtInCatalogue() {
    auto catalogue = std::make_shared<Catalogue>();
    for (const auto declare :
         {strideExperiment, streamsExperiment, transferExperiment, vectorAddExperiment,
          overlapExperiment, randomExperiment, coalescingExperiment, banksExperiment,
          workingSetExperiment, latencyExperiment, mountainExperiment, mapExperiment,
          transposeExperiment, rowSumsExperiment, stencilExperiment, reduceExperiment,
          histogramExperiment}) {
        Experiment experiment = declare();
        // The others count their own instructions, which is quick enough for thousands of points.
        if (isAmong(experiment.id,
                    std::array{"random", "working-set", "mountain", "reduce", "histogram"})) {
            experiment.glance = keptGlances([experiment](const TraceRequest& request) {
                return rehearsedTrace(experiment, request, {});
            });
        }
        catalogue->add(std::move(experiment));
    }
    // Reading their headers takes most of the time, and the window makes two catalogues.
    static const std::vector<Experiment> labs =
        listOf(std::array{"matmul.cl", "scan.cl", "convolution.cl", "spmv.cl", "layout.cl",
                          "occupancy.cl", "divergence.cl", "tensor.cu"},
               labExperiment);
    for (const Experiment& lab : labs) {
        catalogue->add(lab);
    }
    catalogue->add(calibrationExperiment(*catalogue));
    return catalogue;
}

} // namespace stridescope
