#pragma once

#include "core/model/parameter.h"

namespace stridescope {

enum class Effort { Quick, Precise };
enum class Timer { Events, Host };
enum class CacheState { Warm, Cold };

constexpr NumberKey samplesKey{"samples"};
constexpr ChoiceKey<Effort, 2> effortKey{"effort", {"quick", "precise"}};
constexpr ChoiceKey<Timer, 2> timerKey{"timer", {"event", "host"}};
constexpr ChoiceKey<CacheState, 2> cacheKey{"cache", {"warm", "cold"}};
constexpr NumberKey seedKey{"seed"};

/// The measuring settings, which every experiment shares.
const Parameters& settingParameters();

/// Checks the given settings and adds the defaults of the others. Throws InputError.
Params resolvedSettings(const Params& given);

struct Settings {
    Settings() : Settings(Params{}) {}
    explicit Settings(const Params& given);

    std::int64_t samples; ///< 0 leaves the number to `effort`.
    Effort effort;
    Timer timer;
    CacheState cache;
    std::int64_t seed;
};

} // namespace stridescope
