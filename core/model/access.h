#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace stridescope {

enum class Space { Global, Local };

/// One array, and what a kernel does to it.
struct ArrayUse {
    std::string array;
    Space space = Space::Global;
    bool writes = false;

    bool operator==(const ArrayUse&) const = default;
};

inline ArrayUse loadFrom(std::string array, Space space = Space::Global) {
    return {std::move(array), space, false};
}

inline ArrayUse storeTo(std::string array, Space space = Space::Global) {
    return {std::move(array), space, true};
}

/// Records the accesses of one work-item. Work-items that reach the same step make one request.
class Walk {
public:
    struct Touch {
        std::int64_t step = 0;
        ArrayUse use;
        std::int64_t word = 0;
        std::int64_t words = 1;
    };

    /// Each access is a step, even for a work-item that sits it out.
    void touchIf(bool active, const ArrayUse& use, std::int64_t word, std::int64_t words = 1) {
        if (active) {
            m_touches.push_back({m_step, use, word, words});
        }
        ++m_step;
    }

    void touch(const ArrayUse& use, std::int64_t word, std::int64_t words = 1) {
        touchIf(true, use, word, words);
    }

    /// The work-items that come this way run after the others, not with them.
    void diverge() { m_step += std::int64_t{1} << 32; }

    /// How many of a loop's rounds to walk. A long loop only repeats itself.
    std::int64_t rounds(std::int64_t count) {
        constexpr std::int64_t most = 64;
        m_cut = m_cut || count > most;
        return std::min(count, most);
    }

    const std::vector<Touch>& touches() const { return m_touches; }
    bool isCut() const { return m_cut; }

private:
    std::vector<Touch> m_touches;
    std::int64_t m_step = 0;
    bool m_cut = false;
};

/// Which words the work-items of one work-group touch, as a GPU would run the point.
struct AccessPattern {
    std::string kernel;
    std::int64_t groupSize = 1;
    /// The work-group to picture: the first, unless that one lies at an edge and is not typical.
    std::int64_t group = 0;
    std::string remark;
    /// Takes the work-item's number within its group.
    std::function<void(std::int64_t, Walk&)> walk;
};

} // namespace stridescope
