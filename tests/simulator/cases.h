#pragma once

#include "tests/simulator/job.h"

#include <string_view>

// The files of tests/data/ptx, whose README.md describes them.

namespace stridescope::simtest {

/// Stands in place of a hash, for a choice of modifiers that NVIDIA's assembler refuses.
inline constexpr std::string_view notPtx = "-";

struct Case {
    int line = 0;
    std::string written; ///< With all that stands between it and the hashes of the case before.
    std::string declarations;
    bool isRandom = false;
    std::vector<std::string> variants; ///< Each is a text with no choices left, or a seed.
    std::vector<std::string> hashes;

    Job job(std::size_t variant) const;
};

std::vector<Case> readCases(std::string_view text);
std::string textOf(const std::vector<Case>& cases);
std::string hashOf(const Words& output);

} // namespace stridescope::simtest
