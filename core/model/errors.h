#pragma once

#include <stdexcept>

namespace stridescope {

/// The user asked for something that is malformed or past a limit.
struct InputError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// The driver or the device failed, or there is none.
struct DeviceError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// A result could not be written.
struct OutputError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// This device cannot run this point. The sweep goes on.
struct Unsupported : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Unwinds a point when the user stops the run.
struct Stopped : std::exception {};

} // namespace stridescope
