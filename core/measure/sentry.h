#pragma once

#include "core/measure/secret.h"
#include "core/opencl/session.h"

#include <optional>

namespace stridescope {

/// Watches the memory that an edited kernel must leave alone: the point's inputs, and the guard
/// zones before and after each of its arrays.
class Sentry {
public:
    /// Poisons the guard zones of the buffers that the point has claimed, and remembers their
    /// state.
    explicit Sentry(const std::vector<Session*>& sessions);

    /// Says, as a sentence, where something has been written since. Nothing means nowhere.
    std::optional<std::string> trespass() const;

private:
    enum class Zone { Before, Input, After };

    struct Watched {
        Session* session = nullptr;
        std::string name;
        Zone zone = Zone::Input;
        Array words;
        std::uint32_t digest = 0;
    };

    void watch(Watched watched);
    std::uint32_t digestOf(const Watched& watched) const;

    std::uint32_t m_key = secretWord();
    std::vector<Watched> m_watched;
};

} // namespace stridescope
