#pragma once

#include "tests/simulator/job.h"

namespace stridescope::simtest {

/// The width of a PTX type such as "f16x2". A predicate has 1 bit.
int bitsIn(const std::string& type);

/// A multiple of 128.
int rowsFor(std::size_t sources);

/// A word for each source in each row. The rows begin with all pairs of edge values for the first
/// two sources, and go on with random values.
std::shared_ptr<const Words> inputsFor(const std::vector<std::string>& types);

} // namespace stridescope::simtest
