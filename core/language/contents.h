#pragma once

#include "core/language/kernel_file.h"

namespace stridescope {

/// What a buffer of a point holds before a launch, or must hold after it. The header must outlive
/// it.
class Content {
public:
    /// `key` chooses the random numbers.
    static Content initial(const FilePoint& point, std::size_t buffer, std::uint32_t key);
    /// The buffer must have an expect line.
    static Content expected(const FilePoint& point, std::size_t buffer, std::uint32_t key);

    /// Writes the elements from `first` on. Throws SourceError.
    void write(std::int64_t first, std::span<std::byte> into) const;
    /// Two contents with the same signature are the same.
    std::string signature() const;

private:
    Content(const FilePoint& point, std::size_t buffer, std::uint32_t key,
            const std::optional<ElementFormula>& formula);

    void writeHere(std::int64_t first, std::span<std::byte> into) const;
    Formula::Column elements(std::int64_t first, std::size_t count) const;

    const BufferLine* m_line;
    std::int64_t m_count;
    std::uint32_t m_key;
    std::size_t m_indexPlace;
    std::size_t m_valueCount;
    std::optional<ElementFormula> m_formula;
    /// The initial content of each buffer that the formula uses, and the place of its value.
    std::vector<Content> m_sources;
    std::vector<std::size_t> m_sourcePlaces;
};

/// The key that a seed gives.
std::uint32_t inputKey(std::int64_t seed);

} // namespace stridescope
