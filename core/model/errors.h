#pragma once

#include "core/model/diagnostic.h"

#include <stdexcept>
#include <string>
#include <vector>

namespace stridescope {

/// The user asked for something that is malformed or past a limit.
struct InputError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// The driver or the device failed, or there is none.
struct DeviceError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// A kernel file has a fault that is found before any driver sees it. Line 0 is the whole file.
struct SourceError : InputError {
    SourceError(int line, const std::string& message)
        : InputError(line > 0 ? "Line " + std::to_string(line) + ": " + message : message),
          place{{.line = line}, message} {}

    Diagnostic place;
};

/// A user's kernel does not compile. There are no `errors` where the log names no place.
struct BuildFailure : DeviceError {
    BuildFailure(const std::string& text, std::vector<Diagnostic> found)
        : DeviceError(text), errors(std::move(found)) {}

    std::vector<Diagnostic> errors;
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
