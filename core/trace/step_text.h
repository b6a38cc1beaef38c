#pragma once

#include "core/trace/stepped_block.h"

// The words for a block that is stepped through.

namespace stridescope {

/// A list or a struct ends with "..." after about so many characters.
std::string datumText(const Datum& datum, std::size_t longest = SIZE_MAX);
/// "reads tile[2][5] = 3"
std::string touchText(const Touch& touch);
/// "threadIdx (8, 7)"
std::string threadText(const SteppedBlock& block, int thread);
/// "The kernel scan, blockIdx 3"
std::string blockTitle(const SteppedBlock& block);
/// What has just happened, in a sentence or two.
std::string momentText(const SteppedBlock& block, const Moment& moment);
/// Says that this is one order of many.
std::string orderText(const SteppedBlock& block);
/// What it is, and for a race what that does in this order.
std::string problemText(const PlacedProblem& placed);
/// Why the steps end before the block does. Otherwise it is empty.
std::string endingText(const SteppedBlock& block);

/// These pass one thread's steps to `write` in pieces, since there may be millions.
void writeStepsText(SteppedBlock& block, int thread,
                    const std::function<void(const std::string&)>& write);
void writeStepsJson(SteppedBlock& block, int thread,
                    const std::function<void(const std::string&)>& write);

} // namespace stridescope
