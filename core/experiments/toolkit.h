#pragma once

// What an experiment's file needs, and the declarations that several of them share.

#include "core/measure/reading.h"
#include "core/model/experiment.h"
#include "core/model/pattern.h"
#include "core/model/scope.h"
#include "core/model/tuning.h"
#include "core/model/units.h"

namespace stridescope {

enum class Access { Read, Write };
constexpr ChoiceKey<Access, 2> accessKey{"access", {"read", "write"}};
constexpr NumberKey vectorKey{"vector"};
constexpr NumberKey sizeKey{"size"};
constexpr NumberKey lengthKey{"length"};
constexpr NumberKey gapKey{"gap"};
constexpr NumberKey workgroupKey{"workgroup"};

// What several listings say of their arguments and macros.
constexpr const char* gateMeaning =
    "A kernel that only reads stores its sum only if (sum & mask) == key. Keep this test in your "
    "edit. The few sums that pass it prove that a timed launch really made its loads.";
constexpr const char* widthMeaning = "How many components the vector types uintv and floatv have.";
constexpr const char* groupMeaning = "The ⟦work-group size⟧.";

Parameter accessParameter();
Parameter intVectorParameter(std::function<Value(const Scope&)> preset);
Metric bandwidthMetric();

/// A size in bytes for each of `arrays` equal arrays. By default it leaves the caches.
Parameter sizeParameter(std::string help, std::int64_t arrays);
/// A count of 4-byte elements for each of `arrays` equal arrays. By default it leaves the caches.
Parameter lengthParameter(std::int64_t arrays);

/// The step between neighbouring work-items.
Parameter gapParameter(std::string help, std::string unit, Values sweep);

/// Without a preset, the default is the first choice.
template <class Key>
Parameter choiceParameter(const Key& key, const char* label, const char* help,
                          const std::function<Value(const Scope&)>& preset = {}) {
    return {.key = key.name,
            .label = label,
            .help = help,
            .kind = Kind::Choice,
            .choices = key.choices(),
            .preset = preset};
}

/// The same parameter with another default.
Parameter withPreset(Parameter parameter, std::function<Value(const Scope&)> preset);
Parameter withSweep(Parameter parameter, std::function<Values(const Scope&)> sweep);

/// Names the problem if `size` is not a whole number of 4-byte words.
std::string checkWholeWords(const Scope& scope);
Limit workgroupLimit(const DeviceInfo& device);
/// The largest power of two up to `wanted` that the device allows as a work-group.
std::int64_t groupSizeFor(const DeviceInfo& device, std::int64_t wanted);
/// The same for each of these.
std::vector<std::int64_t> groupSizesFor(const DeviceInfo& device,
                                        const std::vector<std::int64_t>& wanted);
/// Names the problem if a work-group needs more local memory than the device has.
std::string checkLocalMemory(const DeviceInfo& device, std::int64_t bytes, const std::string& user);
/// The ints or floats in the widest access that the device makes well.
std::int64_t bestWidth(const DeviceInfo& device);
std::int64_t lineBytes(const DeviceInfo& device);
/// The size of the distinct cache lines that evenly spaced accesses touch.
std::int64_t spacedFootprint(const DeviceInfo& device, std::int64_t accesses,
                             std::int64_t accessBytes, std::int64_t gap);
/// A footprint for copies between host and device. Only in shared memory can a cache serve them.
std::int64_t copyFootprint(const DeviceInfo& device, std::int64_t bytes);

/// The most elements that each of `arrays` equal arrays can have on every device of the point.
Limit arrayLimit(const Scope& scope, std::int64_t arrays, std::int64_t elementBytes = 1);

} // namespace stridescope
