#include "tests/fuzz/readers.h"

#include <cstdint>
#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    static const char* const reader = std::getenv("READER");
    stridescope::test::exercise(reader ? reader : "run",
                                {reinterpret_cast<const char*>(bytes), size});
    return 0;
}
