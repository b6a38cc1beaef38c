#include "core/trace/ready_launch.h"

#include "core/model/coordinates.h"
#include "core/model/work.h"
#include "core/simulate/grid.h"
#include "core/watch/races.h"

namespace stridescope {
namespace {

class WriterFinder final : public watch::RaceObserver {
public:
    WriterFinder(const Cell& cell, std::optional<std::int64_t>& writer)
        : m_cell(cell), m_writer(writer) {}

    void begins(sim::Block& block) override { m_block = block.number; }
    void accessed(const sim::Request& request) override {
        if (request.site->motion != Motion::Read && !request.array->isShared() &&
            request.array->number == m_cell.array && request.lanesAt(m_cell.byte) != 0) {
            m_writer = m_block;
        }
    }

private:
    Cell m_cell;
    std::optional<std::int64_t>& m_writer;
    std::int64_t m_block = 0;
};

} // namespace

LaunchSource atCoordinates(LaunchSource source, std::vector<std::int64_t> block,
                           std::vector<std::int64_t> thread, std::shared_ptr<int> threadNumber) {
    return [source = std::move(source), block = std::move(block), thread = std::move(thread),
            threadNumber = std::move(threadNumber)](const Whereabouts& where,
                                                    const Attendance& attendance) {
        std::optional<ReadyLaunch> ready = source(where, attendance);
        if (ready) {
            ready->block = numberOf(block, ready->launch.groups, "The block");
            *threadNumber =
                static_cast<int>(numberOf(thread, ready->launch.groupSize, "The thread"));
        }
        return ready;
    };
}

std::optional<std::int64_t> lastWriter(const sim::Program& program, sim::Memory& memory,
                                       const Whereabouts& where,
                                       const std::function<void(double)>& check) {
    const Cell cell = where.writerOf.value_or(Cell());
    if (cell.array >= memory.size() || !program.useOf(memory.at(cell.array)).isWritten) {
        return std::nullopt;
    }
    const std::int64_t blocks =
        std::min(volumeOf(program.launch.groups),
                 program.launch.number < where.launch ? INT64_MAX : where.block);
    std::optional<std::int64_t> writer;
    memory.keepChanges();
    try {
        sim::Grid grid(program, memory,
                       {.isOrdered = true,
                        .mostOfBlock = limits::blockInstructions,
                        .check = [&](std::int64_t ended) { check(amount(ended) / amount(blocks)); },
                        .observer = [&] { return std::make_unique<WriterFinder>(cell, writer); }});
        grid.run(0, blocks);
        if (blocks == volumeOf(program.launch.groups)) {
            grid.finish();
        }
    } catch (const sim::Halt&) {
        // The whole launch has ended there too.
    }
    memory.undoChanges();
    return writer;
}

} // namespace stridescope
