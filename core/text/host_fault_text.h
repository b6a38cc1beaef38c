#pragma once

#include "core/model/diagnostic.h"

namespace stridescope {

/// What is wrong in a program's host code, and what mends it. It is empty for a kernel's fault.
std::string hostFaultText(const Diagnostic& fault);
/// "The memory was freed here."
std::string relatedText(const Related& related);

} // namespace stridescope
