#pragma once

#include "core/ptx/module.h"

#include <functional>

namespace stridescope::ptx {

/// Gives the user's name for a file that the PTX mentions, or nothing for a library's.
using FileNames = std::function<std::optional<std::string>(const std::string&)>;

/// Whether the accesses in a library's file are its own business, as those of CUB are.
using InternalFiles = std::function<bool(const std::string&)>;

/// Every function comes arranged, as flow.h describes, and every instruction has a place in a
/// user's file if any has. Throws InputError. An instruction that cannot be read is kept with no
/// operands, so that it is refused only by a kernel that needs it.
Module read(std::string_view text, const FileNames& names = {},
            const InternalFiles& isInternal = {});

} // namespace stridescope::ptx
