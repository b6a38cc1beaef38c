#include "core/experiments/built_in.h"

#include "core/experiments/calibration.h"
#include "core/experiments/file/lab.h"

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
        catalogue->add(declare());
    }
    for (const char* id : {"matmul", "scan", "convolution", "spmv", "layout", "occupancy"}) {
        catalogue->add(labExperiment(id));
    }
    catalogue->add(calibrationExperiment(*catalogue));
    return catalogue;
}

} // namespace stridescope
