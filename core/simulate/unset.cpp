// Follows unset bits through registers, as Valgrind's Memcheck does through a processor's.

#include "core/simulate/block.h"

#include <algorithm>
#include <span>

namespace stridescope::sim {
namespace {

/// The rows of up to four operands or results.
using Rows = std::array<std::array<Row, 2>, 4>;

template <class Visit>
void forEachRow(std::span<const Ref> refs, const Visit& visit) {
    for (std::size_t place = 0; place < refs.size(); ++place) {
        for (int row = 0; row < refs[place].rows; ++row) {
            visit(refs[place], place, row);
        }
    }
}

std::span<const Ref> sourcesOf(const Op& op) {
    return std::span(op.in).first(op.ins);
}

std::span<const Ref> resultsOf(const Op& op) {
    return std::span(op.out).first(op.outs);
}

/// The latest read that any operand's unset bits came from.
Row latestReadOf(const Warp& warp, const Op& op) {
    Row latest{};
    forEachRow(sourcesOf(op), [&](const Ref& ref, std::size_t, int row) {
        const Row& more = warp.originsOf(ref, row);
        latest = rowOf([&](int lane) { return std::max(latest[lane], whole(more[lane])); });
    });
    return latest;
}

/// Gives the results these unset bits in these lanes. In the others they are wholly unset, or set.
template <class Bits>
void mark(Warp& warp, const Op& op, const Row& reads, Mask lanes, const Bits& bitsOf) {
    forEachRow(resultsOf(op), [&](const Ref& ref, std::size_t place, int row) {
        Row origins = reads;
        forEachLane(lanes, [&](int lane) {
            const Word bits = bitsOf(place, row, lane);
            origins[lane] = warp.block->patterns.with(
                reads[lane], ref.bytes == 0 ? predicateOf(bits != 0) : bits,
                ref.bytes == 0 ? 4 : ref.bytes);
        });
        warp.setOrigins(ref, row, origins);
    });
}

void mix(Warp& warp, const Op& op) {
    Mask partial = 0;
    Row bits{};
    forEachRow(sourcesOf(op), [&](const Ref& ref, std::size_t, int row) {
        const Row& origins = warp.originsOf(ref, row);
        partial |= lanesWhere([&](int lane) { return origins[lane] > neverWritten; });
    });
    partial &= warp.active;
    forEachRow(sourcesOf(op), [&](const Ref& ref, std::size_t, int row) {
        forEachLane(partial, [&](int lane) {
            const Word own = warp.block->patterns.bitsOf(warp.originsOf(ref, row)[lane]);
            bits[lane] |= row == 0 ? own : predicateOf(own != 0);
        });
    });
    const Row reads = latestReadOf(warp, op);
    mark(warp, op,
         rowOf([&](int lane) { return reads[lane] | (reads[lane] != 0 ? computedMark : 0); }),
         partial, [&](std::size_t, int row, int lane) {
             return row == 0 ? bits[lane] | -bits[lane] : ~Word{0};
         });
}

/// What the instruction gives with its operands' unset bits as in `filling`.
Rows resultsWith(Warp& warp, const Op& op, Mask lanes, Word filling) {
    Rows saved;
    Rows results;
    forEachRow(sourcesOf(op), [&](const Ref& ref, std::size_t place, int row) {
        saved.at(place)[row] = warp.read(ref)[row];
    });
    forEachRow(sourcesOf(op), [&](const Ref& ref, std::size_t, int row) {
        forEachLane(ref.isInFrame ? lanes : 0, [&](int lane) {
            const Word bits = warp.block->patterns.bitsOf(warp.originsOf(ref, row)[lane]);
            Word& value = warp.frame[ref.row + row][lane];
            value = (value & ~bits) | (filling & bits);
        });
    });
    op.run(warp, op);
    forEachRow(resultsOf(op), [&](const Ref& ref, std::size_t place, int row) {
        results.at(place)[row] = warp.read(ref)[row];
    });
    forEachRow(sourcesOf(op), [&](const Ref& ref, std::size_t place, int row) {
        if (ref.isInFrame) {
            warp.write(ref, row, saved[place][row]);
        }
    });
    return results;
}

/// A bit of the result is unset if it changes when the unset bits of the operands do.
void tryBothWays(Warp& warp, const Op& op) {
    Row reads = latestReadOf(warp, op);
    const Mask lanes = nonZeroLanes(reads) & warp.active;
    forEachLane(op.spread == Spread::Shifts ? lanes : 0, [&](int lane) {
        reads[lane] |= (warp.block->patterns.bitsOf(warp.originsOf(op.in[0])[lane]) & 1) != 0
                           ? computedMark
                           : 0;
    });
    if (lanes == 0) {
        mark(warp, op, reads, 0, [](auto...) { return Word{0}; });
        return;
    }
    const Rows low = resultsWith(warp, op, lanes, 0);
    const Rows high = resultsWith(warp, op, lanes, ~Word{0});
    mark(warp, op, reads, lanes, [&](std::size_t place, int row, int lane) {
        return low[place][row][lane] ^ high[place][row][lane];
    });
}

/// A move may join two registers into one, or split one.
void copy(Warp& warp, const Op& op) {
    std::array<Row, 2> origins{};
    std::size_t done = 0;
    forEachRow(sourcesOf(op), [&](const Ref& ref, std::size_t, int row) {
        if (done < origins.size()) {
            origins[done++] = warp.originsOf(ref, row);
        }
    });
    done = 0;
    forEachRow(resultsOf(op), [&](const Ref& ref, std::size_t, int row) {
        warp.setOrigins(ref, row, origins.at(done++));
    });
}

void choose(Warp& warp, const Op& op) {
    const Row& takesFirst = *warp.read(op.in[2]);
    const Row ofChoice = warp.originsOf(op.in[2]);
    std::array<Row, 2> origins;
    forEachRow(resultsOf(op), [&](const Ref&, std::size_t, int row) {
        origins.at(row) = rowOf([&](int lane) {
            return ofChoice[lane] != 0
                       ? ofChoice[lane]
                       : warp.originsOf(op.in[takesFirst[lane] != 0 ? 0 : 1], row)[lane];
        });
    });
    forEachRow(resultsOf(op), [&](const Ref& ref, std::size_t, int row) {
        warp.setOrigins(ref, row, origins.at(row));
    });
}

} // namespace

void requireSet(Warp& warp, const Op& op, const Ref& operand) {
    for (int row = 0; warp.hasUnset && row < operand.rows; ++row) {
        const Row& origins = warp.originsOf(operand, row);
        if (const Mask lanes = nonZeroLanes(origins) & warp.active; lanes != 0) {
            warp.block->reportUnset(origins[firstOf(lanes)], op.source->place, Motion::Read);
        }
    }
}

void spreadUnset(Warp& warp, const Op& op) {
    switch (op.spread) {
    case Spread::Mixes:
        return mix(warp, op);
    case Spread::Copies:
        return copy(warp, op);
    case Spread::Selects:
        return choose(warp, op);
    case Spread::Masks:
    case Spread::Shifts:
        return tryBothWays(warp, op);
    case Spread::Decides:
        return requireSet(warp, op, op.in[0]);
    case Spread::Own:
        return;
    }
}

} // namespace stridescope::sim
