#pragma once

#include "core/simulate/decoder.h"

// Each of these decodes one family of instructions, and gives false for any other.

namespace stridescope::sim {

bool decodeMove(Decoder& in);
bool decodeInteger(Decoder& in);
bool decodeBits(Decoder& in);
bool decodeFloat(Decoder& in);
bool decodeMaths(Decoder& in);
bool decodeComparison(Decoder& in);
bool decodeConversion(Decoder& in);
bool decodeLoadOrStore(Decoder& in);
bool decodeAsyncCopy(Decoder& in);
bool decodeAtomic(Decoder& in);
bool decodeControl(Decoder& in);
bool decodeLibraryCall(Decoder& in);
bool decodeBarrier(Decoder& in);
bool decodeWarpFunction(Decoder& in);
bool decodeMatrix(Decoder& in);

} // namespace stridescope::sim
