#pragma once

#include "core/language/kernel_file.h"
#include "core/model/stepping.h"
#include "core/simulate/memory.h"

namespace stridescope {

bool isChangedBy(Inputs inputs, const BufferLine& line);
/// "inputs of both signs"
const char* descriptionOf(Inputs inputs);

/// The point must outlive it. It throws SourceError.
sim::Buffer::Filler fillerFor(const FilePoint& point, std::size_t buffer, std::uint32_t key,
                              Inputs inputs);

} // namespace stridescope
