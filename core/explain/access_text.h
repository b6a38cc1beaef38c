#pragma once

#include "core/explain/access_model.h"
#include "core/explain/cpu_diagnosis.h"
#include "core/explain/limit_model.h"
#include "core/model/terms.h"
#include "core/text/run_text.h"

// The access model in words and as JSON.

namespace stridescope {

/// "reads data" or "writes tile (local memory)"
std::string useText(const ArrayUse& use);
/// "4 sectors in 1 line, 100% used" or "2-way bank conflict"
std::string costText(const AccessPicture& picture, const AccessCost& cost, Space space);
/// Says that it is a model, and what it assumes.
std::string assumptionsText(const AccessPicture& picture, Space space);

/// "gap 8, buffer size 1 GiB"
std::string parametersText(const AccessPicture& picture, Naming naming = Naming::Window);

/// What the limit model says of a point on a named device.
struct LimitReport {
    DeviceInfo device;
    std::optional<Prediction> prediction;
    std::optional<double> recordedSeconds;
    std::optional<CpuDiagnosis> cpu;
};

std::string limitsText(const LimitReport& report, Terms terms = Terms::OpenCl);
std::string explanationText(const AccessPicture& picture,
                            const std::optional<LimitReport>& limits = {});
std::string explanationJson(const AccessPicture& picture,
                            const std::optional<LimitReport>& limits = {});

} // namespace stridescope
