#pragma once

#include "core/measure/workload.h"

#include <filesystem>

namespace stridescope {

/// Poisons the outputs, so that no launch can use an earlier one's work, and chooses its gate.
void makeReady(const Workload& workload, Pass pass);
/// Makes one untimed launch, and waits. Gives the kernels that it launched.
std::vector<KernelUse> launchUntimed(const Workload& workload, Pass pass);

/// Compares every word of the outputs. Nothing means that all are right.
std::optional<Mismatch> verify(const Workload& workload);
/// Compares a secret sample, and every word only once the sample has shown a wrong one.
std::optional<Mismatch> spotCheck(const Workload& workload);
/// A sentence on what is wrong at a position that counts through all the outputs.
std::string faultAt(const Workload& workload, std::int64_t position);

/// Writes the outputs of one more launch, made so that they are the same every time. Throws
/// OutputError.
void dumpOutputs(const Workload& workload, const std::filesystem::path& path);

} // namespace stridescope
