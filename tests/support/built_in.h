#pragma once

#include "core/experiments/built_in.h"
#include "core/formats/run_file.h"
#include "core/teach/lesson_file.h"

#include <functional>

// Short forms of the calls that take a catalogue, for tests that need only the built-in one.

namespace stridescope::test {

inline const SharedCatalogue& catalogue() {
    static const SharedCatalogue builtIn = builtInCatalogue();
    return builtIn;
}

/// Those that any device can run.
inline const std::vector<Experiment>& portableExperiments() {
    static const std::vector<Experiment> portable = [] {
        std::vector<Experiment> all(catalogue()->all().begin(), catalogue()->all().end());
        std::erase_if(all, std::mem_fn(&Experiment::needsNvidia));
        return all;
    }();
    return portable;
}

/// Whether the manual says that a built-in recording has it.
inline bool isHeldBy(std::string_view recording, const Experiment& experiment) {
    return recording != "xeon" || !(experiment.needsNvidia || experiment.id == "divergence");
}

inline const Experiment& experimentNamed(std::string_view id) {
    return catalogue()->named(id);
}

inline RunRecord parseRun(std::string_view bytes) {
    return parseRun(bytes, *catalogue());
}

inline std::vector<RunRecord> parseRuns(std::string_view bytes) {
    return parseRuns(bytes, *catalogue());
}

inline RunRecord loadRun(const std::filesystem::path& path) {
    return loadRun(path, *catalogue());
}

inline Lesson parseLesson(std::string_view bytes) {
    return parseLesson(bytes, *catalogue());
}

inline Lesson loadLesson(const std::filesystem::path& path) {
    return loadLesson(path, *catalogue());
}

} // namespace stridescope::test
