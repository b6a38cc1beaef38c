#pragma once

#include "core/simulate/block.h"
#include "core/watch/grid_uses.h"

namespace stridescope::watch {

/// Finds races by happens-before, with a few marks for each cell as in ThreadSanitizer. It throws
/// NeedsOrder where blocks that run at once use the same memory.
class Races {
public:
    Races(GridUses& grid, bool isOrdered)
        : m_order(isOrdered ? grid.releases : m_ownReleases), m_grid(grid), m_isOrdered(isOrdered) {
    }

    Order& order() { return m_order; }
    void begin(sim::Block& block);
    void add(const sim::Request& request);
    /// Shows other blocks what this one has used.
    void publish(bool pauses);

private:
    /// A read of shared memory that needs no marks unless its array is written before the next
    /// barrier.
    struct LateRead {
        sim::Row distances;
        sim::Mask lanes;
        sim::Request request;
        Time time;
    };
    struct SharedArray {
        Time written = 0;
        std::vector<LateRead> reads;
    };
    struct Access;

    void markReads(SharedArray& array);
    void mark(const sim::Request& request, Use use, Time time);
    bool markRegular(const Access& access, std::int64_t firstCell, int firstLane, int count);
    void markCell(const Access& access, Line& line, int cell, int lane, int byte);
    void checkOtherBlocks(const Access& access, const Line& line, int cell, int lane, int byte);
    void report(const Access& access, int lane, int byte, Use otherUse,
                std::optional<std::pair<std::int64_t, Mark>> other);

    Releases m_ownReleases;
    Order m_order;
    GridUses& m_grid;
    bool m_isOrdered;
    sim::Block* m_block = nullptr;
    bool m_hasPaused = false;
    Marks m_marks;
    std::vector<SharedArray> m_shared;
};

/// Tells a block's Races all that they need. Without a grid it does nothing.
class RaceObserver : public sim::Observer {
public:
    explicit RaceObserver(GridUses* grid = nullptr, bool isOrdered = true);

    void begins(sim::Block& block) override { m_races ? m_races->begin(block) : void(); }
    void accessed(const sim::Request& request) override {
        m_races ? m_races->add(request) : void();
    }
    void synchronised(bool shared, bool global) override {
        m_races ? m_races->order().synchronise(shared, global) : void();
    }
    void synchronised(int warp, sim::Mask lanes, bool areAll) override {
        m_races ? m_races->order().synchronise(warp, lanes, areAll) : void();
    }
    void waitedFor(sim::Mask waiting, sim::Mask arrived) override {
        m_races ? m_races->order().waitFor(waiting, arrived) : void();
    }
    void fenced(int warp, sim::Mask lanes, bool isForBlock) override {
        m_races ? m_races->order().fence(warp, lanes, isForBlock) : void();
    }
    void pauses() override { m_races ? m_races->publish(true) : void(); }
    void ends() override { m_races ? m_races->publish(false) : void(); }

protected:
    std::optional<Races> m_races;
};

/// Keeps one race for each line and array, and gives each the remedy that all of them suggest.
void sortOutRaces(std::vector<Diagnostic>& faults);

} // namespace stridescope::watch
