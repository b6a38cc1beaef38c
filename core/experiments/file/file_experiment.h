#pragma once

#include "core/experiments/file/file_workload.h"
#include "core/model/catalogue.h"

namespace stridescope {

using SharedExperiment = std::shared_ptr<const Experiment>;

/// The experiment that a kernel file's header declares. Its id is the file's name. Throws
/// SourceError, which for a file with no header proposes one.
SharedExperiment fileExperiment(const Source& source);

/// All that follows from the header alone. It has no id, and nothing stands in for words that the
/// header lacks.
Experiment declaredBy(const std::shared_ptr<const KernelFile>& file);

/// Stands in for a file while it has no header that can be read. None of its points can run.
SharedExperiment headerlessExperiment(const std::string& name);

/// The catalogue's, or else the one that the code declares. Throws InputError.
SharedExperiment declaredExperiment(const Catalogue& catalogue, const std::string& id,
                                    const Source& source);

} // namespace stridescope
