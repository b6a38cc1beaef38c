#pragma once

#include "core/language/kernel_file.h"
#include "core/simulate/memory.h"

namespace stridescope {

/// What the buffers hold that the header gives no content of their own. The usual whole numbers
/// from 0 to 7 hide many mistakes, so variants are compared on others too.
struct Inputs {
    enum class Kind { Usual, Mixed, Negative, Fractions, Outliers, Varied };

    Kind kind = Kind::Usual;
    bool keepsWholeNumbers = false; ///< Their buffers stay as usual, since they may hold indices.

    bool changes(const BufferLine& line) const;
    /// "inputs of both signs"
    const char* description() const;
};

/// The point must outlive it. It throws SourceError.
sim::Buffer::Filler fillerFor(const FilePoint& point, std::size_t buffer, std::uint32_t key,
                              Inputs inputs);

} // namespace stridescope
