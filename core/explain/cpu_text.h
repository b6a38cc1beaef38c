#pragma once

#include "core/explain/cpu_diagnosis.h"

#include <string>

// A CPU's counts and the cause of a dip, in words.

namespace stridescope {

/// "cache-sets", as JSON has it.
const char* cpuCauseKey(CpuCause cause);
/// Names the cause and says how sure that is, or says why it names none.
std::string diagnosisText(const CpuDiagnosis& diagnosis);
/// "padding"
const char* remedyText(Remedy remedy);
/// What the test measures, and what would refute the cause.
std::string causeTestText(const CauseTest& test);
/// "L1 cache: 16 lines in 1 of 64 sets. The fullest set gets 16, and holds 12."
std::string setLoadsText(const CoreCounts& counts, const SetLoads& cache);
/// "TLB: 16 pages of 4 KiB, for 2,048 entries."
std::string tlbText(const CoreCounts& counts);

} // namespace stridescope
