#pragma once

// What an experiment's file needs, and the declarations that several of them share.

#include "core/model/experiment.h"
#include "core/model/pattern.h"
#include "core/model/scope.h"
#include "core/model/units.h"
#include "core/run/workload.h"

namespace stridescope {

enum class Access { Read, Write };
constexpr ChoiceKey<Access, 2> accessKey{"access", {"read", "write"}};
constexpr NumberKey vectorKey{"vector"};
constexpr NumberKey sizeKey{"size"};
constexpr NumberKey workgroupKey{"workgroup"};

Parameter accessParameter();
Metric bandwidthMetric();

/// The most bytes that each of `arrays` equal arrays can have on every device of the point.
Limit arrayLimit(const Scope& scope, std::int64_t arrays);

} // namespace stridescope
