#pragma once

#include "core/simulate/block.h"
#include "core/simulate/decoder.h"

namespace stridescope::sim {

/// Lanes that run an instruction together. They may stand at different copies of it, in different
/// branches. The last source of each is the mask of the lanes that it waits for.
class Meeting {
public:
    Meeting(Warp& of, std::span<const Path> paths);

    /// That of the first lanes.
    const Op& op() const { return opOf(m_paths.front()); }
    Row source(int operand, int row = 0) const;
    Row origins(int operand, int row = 0) const;
    /// The lanes in which a predicate holds.
    Mask votes(int operand) const;
    /// For each lane, those that it names and that have come.
    Row members() const;
    /// For each lane, where an unset value of any of its members comes from.
    Row originsOfMembers(int operand) const;
    void setResult(int result, int row, const Row& value, const Row& origins = {});

    Warp& warp;
    Mask lanes = 0;

private:
    const Op& opOf(const Path& path) const { return warp.block->program.ops[path.pc - 1]; }

    std::span<const Path> m_paths;
};

/// The Op's other sources must already be there. Without a mask it waits for the whole warp.
void meetAt(Decoder& in, void (*together)(Meeting&), const ptx::Operand* mask);

} // namespace stridescope::sim
