#include "core/model/settings.h"

#include "core/model/errors.h"
#include "core/model/limits.h"
#include "core/model/scope.h"
#include "core/model/strings.h"

namespace stridescope {

const Parameters& settingParameters() {
    static const Parameters parameters{
        {.key = effortKey.name,
         .label = "Effort",
         .help = "\"quick\" takes 16 samples per point. \"precise\" keeps taking samples until "
                 "their spread stops changing.",
         .kind = Kind::Choice,
         .choices = effortKey.choices()},
        {.key = timerKey.name,
         .label = "Timer",
         .help = "\"event\" uses the device's own timer. \"host\" uses the CPU's clock, which "
                 "includes the cost of launching the kernel.",
         .kind = Kind::Choice,
         .choices = timerKey.choices()},
        {.key = cacheKey.name,
         .label = "Cache",
         .help = "\"warm\" leaves data in the device's caches between samples. \"cold\" empties "
                 "the caches before each sample.",
         .kind = Kind::Choice,
         .choices = cacheKey.choices()},
        {.key = samplesKey.name,
         .label = "Samples",
         .help = "Takes exactly this many samples per point, whatever the effort, and does not "
                 "measure a noisy point again.",
         .kind = Kind::Count,
         .unit = "samples per point",
         .min = 1,
         .max = limits::samplesPerRun,
         .preset = always(0),
         .zeroWord = "auto"},
        {.key = seedKey.name,
         .label = "Seed",
         .help = "A different seed gives different input data.",
         .kind = Kind::Integer,
         .max = 0xFFFFFFFF,
         .preset = always(1)},
    };
    return parameters;
}

Params resolvedSettings(const Params& given) {
    Params checked;
    for (const auto& [key, value] : given) {
        const Parameter* parameter = findParameter(settingParameters(), key);
        if (!parameter) {
            throw InputError("There is no measuring setting " + inQuotes(key) + ".");
        }
        checked.set(key, checkedValue(*parameter, value));
    }
    const Devices none;
    return Scope(settingParameters(), none, checked).all();
}

Settings::Settings(const Params& given) {
    const Params all = resolvedSettings(given);
    samples = std::get<std::int64_t>(all.at(samplesKey.name));
    effort = effortKey.read(all.at(effortKey.name));
    timer = timerKey.read(all.at(timerKey.name));
    cache = cacheKey.read(all.at(cacheKey.name));
    seed = std::get<std::int64_t>(all.at(seedKey.name));
}

} // namespace stridescope
