#pragma once

#include "core/simulate/stepper.h"
#include "core/watch/array_shapes.h"

namespace stridescope::watch {

/// Reads the values of a block that has stopped, as the user's code would name them.
class ThreadValues {
public:
    ThreadValues(const sim::Stepper& state, const std::vector<ArrayShape>& arrays)
        : m_state(state), m_block(state.block()), m_arrays(arrays) {}

    /// Those that the line which it ran last can use.
    std::vector<Datum> variablesOf(int thread) const;
    Datum valueOf(const ArrayShape& shape, std::int64_t number) const;
    /// Whether a thread has stored an unset value there.
    bool holdsGarbage(const ArrayShape& shape, std::int64_t number) const;
    /// The same as `valueOf` if the cell held these bytes.
    Datum valueOf(const ArrayShape& shape, std::int64_t number,
                  std::span<const std::byte> bytes) const;
    /// Call it while the request is carried out. They have no step and no line.
    std::vector<Touch> touchesOf(const sim::Request& request, int lane) const;

private:
    /// Gives the bits of up to 8 bytes at an offset, or nothing if they are unset.
    using Reader = std::function<std::optional<std::uint64_t>(std::int64_t, std::int64_t)>;

    Reader readerOf(const sim::Array& array) const;
    Reader readerOfStack(int thread) const;
    Datum datumOf(const ptx::SourceType& type, const Reader& read, std::int64_t offset, int thread,
                  int& room) const;
    Datum numberOf(const ptx::SourceType& type, std::optional<std::uint64_t> bits) const;
    std::string pointerText(const ptx::SourceType& type, std::uint64_t address) const;

    const sim::Stepper& m_state;
    const sim::Block& m_block;
    const std::vector<ArrayShape>& m_arrays;
};

/// At most 7 characters, for a cell. It is empty for an unset value.
std::string shortText(const Datum& number);
/// Null for an array that is not shown.
const ArrayShape* shapeOf(const std::vector<ArrayShape>& arrays, const Cell& cell);
inline Cell startOf(const sim::Array& array) {
    return {array.isShared(), array.number};
}

} // namespace stridescope::watch
