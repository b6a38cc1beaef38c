// Follows unset values through registers, as Valgrind's Memcheck does through a processor's.

#include "core/simulate/block.h"

#include <algorithm>

namespace stridescope::sim {

void requireSet(Warp& warp, const Op& op, const Ref& operand) {
    for (int row = 0; warp.hasUnset && row < operand.rows; ++row) {
        const Row& origins = warp.originsOf(operand, row);
        if (const Mask lanes = nonZeroLanes(origins) & warp.active; lanes != 0) {
            warp.block->reportUnset(origins[firstOf(lanes)], op.source->place, Motion::Read);
        }
    }
}

void spreadUnset(Warp& warp, const Op& op) {
    if (op.spread == Spread::Decides) {
        requireSet(warp, op, op.in[0]);
    }
    if (op.spread >= Spread::Decides) {
        return;
    }
    const auto value = [&](int operand, int row) -> const Row& {
        return warp.read(op.in.at(operand))[row];
    };
    const auto origin = [&](int operand, int row) -> const Row& {
        return warp.originsOf(op.in.at(operand), row);
    };
    std::array<Row, 2> results{};
    if (op.spread == Spread::Copies) {
        // A move may join two registers into one, or split one.
        for (int operand = 0, done = 0; operand < op.ins; ++operand) {
            for (int row = 0; row < op.in.at(operand).rows && done < 2; ++row) {
                results.at(done++) = origin(operand, row);
            }
        }
    } else if (op.spread == Spread::Mixes) {
        for (int operand = 0; operand < op.ins; ++operand) {
            for (int row = 0; row < op.in.at(operand).rows; ++row) {
                const Row& more = origin(operand, row);
                results[0] =
                    rowOf([&](int lane) { return std::max(results[0][lane], more[lane]); });
            }
        }
        results[1] = results[0];
    }
    for (int row = 0; op.spread > Spread::Copies && row < op.out[0].rows; ++row) {
        results.at(row) = rowOf([&](int lane) {
            const Origin first = origin(0, row)[lane];
            const Origin second = origin(1, row)[lane];
            if (op.spread == Spread::Selects) {
                return std::max(origin(2, 0)[lane], value(2, 0)[lane] != 0 ? first : second);
            }
            const Word settles = predicateOf(op.spread == Spread::Ors);
            const bool isSettled = (first == 0 && value(0, row)[lane] == settles) ||
                                   (second == 0 && value(1, row)[lane] == settles);
            return isSettled ? 0 : std::max(first, second);
        });
    }
    for (int result = 0, done = 0; result < op.outs; ++result) {
        for (int row = 0; row < op.out.at(result).rows; ++row) {
            warp.setOrigins(op.out.at(result), row, results.at(std::min(done++, 1)));
        }
    }
}

} // namespace stridescope::sim
