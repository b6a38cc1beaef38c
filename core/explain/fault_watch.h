#pragma once

#include "core/model/trace.h"

#include <map>
#include <unordered_map>

namespace stridescope {

/// An array of a trace, as its user knows it.
struct WatchedArray {
    std::string name;
    std::int64_t elementBytes = 0; ///< It is 0 where that is not known.
    bool isInput = false;          ///< No kernel may write it, so it can have no race.
    bool startsEmpty = false;      ///< It has no values until a kernel writes them.
    bool countsAsGlobal = false;   ///< Even where a kernel takes it for constant memory.
};

/// Finds accesses out of bounds, races, divergent barriers and reads of what was never written. It
/// remembers the last writer and two readers of each word, so it misses a few races, and reports
/// none that the accesses do not have.
class FaultWatch {
public:
    explicit FaultWatch(std::int64_t lanes) : m_lanes(lanes) {}

    /// `followsSample` says that an earlier launch was only sampled, and so left data unwritten.
    void beginLaunch(std::int64_t groupSize, bool followsSample);
    void beginGroup(std::int64_t group);
    /// False for an access that is out of bounds.
    bool check(const probe::Access& access, int line, const WatchedArray& array);
    void markWritten(const probe::Array& array, std::int64_t byte, std::int64_t bytes);
    /// A quiet barrier stands for a function of a warp, and orders only that.
    void arrive(int line, const probe::Site& barrier);
    void openBarrier();
    /// A kernel with fences orders its work-groups in ways that cannot be followed here. Without an
    /// atomic operation, it still cannot let two of them write one element.
    void noteFence() { m_hasFence = true; }
    /// From now on data may be missing or wrong, because a loop did not finish.
    void noteCut() { m_isCut = true; }
    void add(int line, Diagnostic problem);

    /// One of each kind for a line, in the order of the lines.
    std::vector<Diagnostic> problems() const;
    std::int64_t badAccesses() const { return m_badAccesses; }
    std::int64_t memoryBytes() const;

private:
    struct Mark {
        std::uint32_t visit = 0; ///< Counts the work-groups of all launches, from 1.
        std::uint32_t barriers = 0;
        std::uint32_t meetings = 0; ///< As `barriers`, with those of SIMD groups.
        std::int32_t line = 0;
        std::uint16_t item = 0;
        std::uint8_t bytes = 0; ///< A bit for each byte of the word.
        bool isAtomic = false;
    };

    struct Word {
        Mark writer;
        std::array<Mark, 2> readers;
        std::uint8_t written = 0;
    };

    static constexpr std::int64_t chunkWords = 4;
    using Shadow = std::unordered_map<std::uint64_t, std::array<Word, chunkWords>>;

    Word& wordAt(const probe::Array& array, std::int64_t item, std::int64_t word);
    bool isUnordered(const Mark& earlier, const Mark& now, const probe::Access& access) const;
    void checkWord(const probe::Access& access, const WatchedArray& array, Mark now,
                   std::int64_t word);
    void reportBounds(const probe::Access& access, int line, const WatchedArray& array);
    void reportRace(const WatchedArray& array, const Mark& writer, const Mark& other,
                    bool otherWrites);

    std::int64_t m_lanes;
    std::int64_t m_groupSize = 0;
    std::vector<std::int64_t> m_groups; ///< The work-group of each visit.
    Mark m_now;
    std::uint32_t m_firstVisit = 1; ///< Of the present launch.
    Shadow m_global;
    Shadow m_ofGroup; ///< Local memory, and the work-items' own.
    std::map<const probe::Site*, std::pair<int, std::int64_t>> m_arrivals; ///< A line and a count.
    std::map<std::pair<int, ProblemKind>, Diagnostic> m_problems;
    std::int64_t m_badAccesses = 0;
    bool m_hasFence = false;
    bool m_hasAtomic = false; ///< On global memory, in the present launch.
    bool m_isCut = false;
    bool m_followsSample = false;
    bool m_isGuessing = false; ///< The group has read a number that the trace may have got wrong.
};

} // namespace stridescope
