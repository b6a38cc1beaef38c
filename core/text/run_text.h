#pragma once

#include "core/model/experiment.h"
#include "core/text/device_names.h"

// A run in words, the same in the terminal, the window and an exported plot.
namespace stridescope {

/// The window and its figures name a parameter as its slider does. A terminal names it by its flag,
/// and gives a device's name in full.
enum class Naming { Window, Terminal };

std::string experimentTitle(const RunRecord& record);
/// "recording" and "edited kernel", where they apply.
std::vector<std::string> originWords(const RunRecord& record);
/// As statusWord, but a point that a recording lacks is "not recorded".
const char* statusText(const RunRecord& record, Status status);
std::string devicesText(const RunRecord& record,
                        std::string (*name)(const DeviceInfo&) = readableName);
/// "Stride on NVIDIA H100 (recording)"
std::string runTitle(const RunRecord& record, Naming naming = Naming::Window);
/// Why the run failed, or else its first wrong result. It is empty for neither.
std::string failureText(const RunRecord& record);
/// "Bandwidth (GB/s)"
std::string metricTitle(const Metric& metric);
/// "2^22" or "64 KiB"
std::string amountText(const Parameter& parameter, const Value& value);
/// "vector width 4", "2^22 work-items" or "read access". In a terminal, "vector 4" or "grid 2^22".
std::string parameterText(const Parameter& parameter, const Value& value,
                          Naming naming = Naming::Window);

/// "gap 8" or "pinned memory, size 1 GiB": where a point lies in its sweep.
std::string placeText(const RunRecord& record, const Point& point);

/// The series' keys, those that follow from the sweep, and last the x axis.
std::vector<std::string> varyingKeys(const RunRecord& record);
/// Each parameter that is not an axis, in words: its value, or how it varies with the sweep.
Keyed<std::string> fixedParameters(const RunRecord& record, Naming naming = Naming::Window);
/// The same for one of the run's curves.
Keyed<std::string> fixedParameters(const RunRecord& record, const Series& curve,
                                   Naming naming = Naming::Window);
std::string fixedText(const RunRecord& record, Naming naming = Naming::Window);
/// Samples, timer, cache state and driver.
std::string methodText(const RunRecord& record);
/// The same for several runs, with what they share said once.
std::string methodText(const std::vector<const RunRecord*>& records);

/// "noisy: the variation coefficient is above 10%", for each flag that these runs carry.
std::vector<std::string> flagNotes(const std::vector<const RunRecord*>& records);
/// Notes, findings, and whether the run ended early. A chart draws plateaus instead of telling
/// them.
std::vector<std::string> runRemarks(const RunRecord& record, bool withPlateaus = true);
/// The first two lines of the reason why a point has no figure, as one line.
std::string reasonLine(const Point& point);
std::vector<Marker> markersOf(const RunStarted& start, const Point& point);

/// "2026-01-31 09:30 UTC"
std::string dateText(const RunRecord& record);
/// The command that repeats a run, quoted for a POSIX shell. An edited kernel is named edited.cl.
std::string commandText(const RunRecord& record, const std::string& via = {},
                        const std::string& remoteProgram = {});

/// The same in parts: its start, then each option with its value.
std::vector<std::string> commandParts(const RunRecord& record, const std::string& via = {},
                                      const std::string& remoteProgram = {});

} // namespace stridescope
