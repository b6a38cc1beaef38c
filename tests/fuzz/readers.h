#pragma once

#include <string_view>

namespace stridescope::test {

/// Feeds bytes to a reader (tests/fuzz/run lists them), and what it accepts to all that
/// would come after it. True means accepted. Any exception but a refusal, and any broken round
/// trip, leaves as std::logic_error.
bool exercise(std::string_view reader, std::string_view bytes);

/// Also launches each kernel, with buffers of zeros.
bool readAndRunPtx(std::string_view bytes);

} // namespace stridescope::test
