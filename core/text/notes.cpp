#include "core/text/notes.h"
#include "core/model/strings.h"

#include <fmt/format.h>

namespace stridescope {
namespace {

std::string textOf(const PlainNote& note) {
    return note.text;
}

std::string textOf(const ReducedDefault& note) {
    const std::string wanted = displayText({.kind = note.kind}, note.wanted);
    const std::string used = displayText({.kind = note.kind}, note.used);
    return note.ofSweep
               ? fmt::format(
                     "The default sweep of {} was shortened, and ends at {} instead of {}: {}.",
                     note.key, used, wanted, note.reason)
               : fmt::format("The default {} was reduced from {} to {}: {}.", note.key, wanted,
                             used, note.reason);
}

std::string textOf(const HostClockUsed& note) {
    constexpr std::array faults{"missing", "zero", "reversed",
                                "longer than the CPU's clock measured",
                                "much shorter than the CPU's clock measured"};
    return fmt::format("The driver's event times were {}, so the CPU's clock was used instead.",
                       faults.at(static_cast<std::size_t>(note.fault)));
}

std::string textOf(const CorrectedFigures& note) {
    return fmt::format("At {} of its points, the file gave results that contradict the measured "
                       "times, so it has been changed or damaged. The results shown were worked "
                       "out again from the times, and are flagged as unverified.",
                       note.points);
}

std::string textOf(const FewerCores& note) {
    return fmt::format(
        "This run could use only {} of the {} cores, so it does not show the whole device's speed.",
        note.available, note.all);
}

std::string textOf(const PeakForgotten& /*note*/) {
    return "This run was much faster than the stored peak, which was probably measured on a busy "
           "machine. That peak has been forgotten. Run this again to measure it.";
}

std::string textOf(const SimulatedDevice& /*note*/) {
    return "This device is a simulator. Its results are checked, but its times say nothing about a "
           "real GPU.";
}

std::string textOf(const EmulatedFpga& /*note*/) {
    return "This device is an emulator. Its results are checked, but its times say nothing about a "
           "real FPGA.";
}

std::string textOf(const OfflineBinary& note) {
    return fmt::format("The kernels came from the binary {}, which was built offline. The device's "
                       "speed was not watched during the run.",
                       inQuotes(note.name));
}

std::string textOf(const NoReference& /*note*/) {
    return "The result was not checked, because the header has only one \"//@ run\" line and the "
           "simulator could not give the result to compare with. To check it, add a line above "
           "that "
           "one, for a simple kernel that you trust.";
}

std::string textOf(const NotAsSimulated& note) {
    return note.difference +
           " That need not be a fault, because this kernel's result can depend on the order of its "
           "⟦work-item⟧s or on the last digits of its arithmetic.";
}

std::string textOf(const DoublesNarrowed& note) {
    return fmt::format(
        "This device has no double precision, so it used floats where the kernel uses "
        "doubles, as on line {}. The times do not show what doubles cost.",
        note.line);
}

std::string textOf(const NotTraced& note) {
    return note.hasCompiler ? "The simulator could not check all of every point, so a race or a "
                              "read out of bounds may have been missed."
                            : "Clang was not found, so the kernel was not checked for races or "
                              "for reads out of bounds.";
}

} // namespace

std::string noteText(const Note& note) {
    return std::visit([](const auto& content) { return textOf(content); }, note);
}

std::vector<std::string> noteTexts(const std::vector<Note>& notes) {
    return listOf(notes, noteText);
}

} // namespace stridescope
