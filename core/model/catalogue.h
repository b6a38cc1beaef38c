#pragma once

#include "core/model/experiment.h"

#include <memory>
#include <mutex>

namespace stridescope {

/// The experiments that a program knows. One can be added while other threads read. None is ever
/// removed or changed, so a reference stays valid for as long as the catalogue does.
class Catalogue {
public:
    /// Throws InputError if the id is taken, or the declaration has no axis or no metric.
    const Experiment& add(Experiment experiment);

    /// In the order in which they were added.
    std::vector<std::reference_wrapper<const Experiment>> all() const;
    /// Null for an unknown id.
    const Experiment* find(std::string_view id) const;
    /// Ignores letter case. Throws InputError, which lists the ids.
    const Experiment& named(std::string_view id) const;

    /// Gives a run the labels of its experiment, if that is known. Any others that it has stay.
    void label(RunStarted& start) const;

private:
    std::shared_ptr<const Experiment> shared(std::string_view id) const;

    mutable std::mutex m_guard;
    std::vector<std::shared_ptr<const Experiment>> m_experiments;
};

/// Shared, because a thread that hangs in a driver may outlive everything else.
using SharedCatalogue = std::shared_ptr<const Catalogue>;

} // namespace stridescope
