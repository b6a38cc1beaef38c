#pragma once

#include "core/simulate/decoder.h"
#include "core/simulate/warp.h"

#include <utility>

// An instruction that does the same in every lane is written as a function of one lane's numbers.
// The compiler turns the loop around it into vector instructions.

namespace stridescope::sim {

template <class Function, class Result, class... Sources>
void inEveryLane(Warp& warp, const Op& op) {
    [&]<std::size_t... Places>(std::index_sequence<Places...>) {
        const std::array<const Row*, sizeof...(Places)> sources{warp.read(op.in[Places])...};
        const Function function = [&] {
            if constexpr (std::is_empty_v<Function>) {
                return Function();
            } else {
                return Function(op);
            }
        }();
        std::array<Row, rowsOf<Result>> results;
        for (int lane = 0; lane < warpSize; ++lane) {
            setLane<Result>(results.data(), lane,
                            function(laneOf<Sources>(sources[Places], lane)...));
        }
        for (int row = 0; row < rowsOf<Result>; ++row) {
            warp.write(op.out[0], row, results[row]);
        }
    }(std::index_sequence_for<Sources...>());
}

template <class Function, class Result, class... Sources>
Handler handlerFor(Result (Function::*)(Sources...) const, bool usesVectors) {
    return fastest<inEveryLane<Function, Result, Sources...>>(usesVectors);
}

/// The Op's operands must already be there, with the widths of the function's.
template <class Function>
void lanewise(Decoder& in, const Function& /*function*/) {
    in.op().run = handlerFor(&Function::operator(), in.program().launch.usesVectors);
}

/// Calls `visit` with a value of the C++ type for a whole number of 16, 32 or 64 bits.
template <class Visit>
void withIntegerType(ptx::Type type, const Visit& visit) {
    if (type.bytes == 2) {
        type.isSigned() ? visit(std::int16_t{}) : visit(std::uint16_t{});
    } else if (type.bytes == 4) {
        type.isSigned() ? visit(std::int32_t{}) : visit(std::uint32_t{});
    } else {
        type.isSigned() ? visit(std::int64_t{}) : visit(std::uint64_t{});
    }
}

} // namespace stridescope::sim
