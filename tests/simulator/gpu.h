#pragma once

#include "tests/simulator/job.h"

#include <stdexcept>

namespace stridescope::simtest {

/// NVIDIA's assembler has refused a kernel, in these words.
struct NotPtx : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// The first NVIDIA GPU. Its members throw std::runtime_error.
class Gpu {
public:
    Gpu();

    std::string name() const;
    Words run(const Job& job) const;

private:
    /// Gives the driver's status. The arguments must have exactly the types that it declares.
    template <class... Arguments>
    int attempt(const char* function, Arguments... arguments) const;
    template <class... Arguments>
    void call(const char* function, Arguments... arguments) const;

    void* m_driver;
    int m_device = 0;
};

} // namespace stridescope::simtest
