#pragma once

#include "core/language/kernel_file.h"
#include "core/measure/output.h"

#include <map>

namespace stridescope {

/// What a variant's result is held against.
struct Standard {
    enum class With {
        Nothing, ///< It is the only variant, so only unwritten elements can be found.
        Itself,  ///< It is the reference, and every launch must give the same.
        Reference,
        Formula, ///< That of its expect line.
    };

    With with = With::Reference;
    std::string reference; ///< That variant's name.
    std::optional<double> tolerance;
};

/// An out or inout buffer of a kernel file. The reference runs over one poison and the variant
/// over another, so an element that neither writes differs, whatever its type.
class FileOutput : public ArrayOutput {
public:
    FileOutput(Session& session, Array array, const PlannedBuffer& buffer, Standard standard);

    void poisonForReference();
    /// The present content becomes the right one.
    void takeAsRight();
    void setRight(std::shared_ptr<std::uint32_t> words) { m_right = std::move(words); }

    /// A sentence if this element of the right content is another than the simulator's value.
    std::optional<std::string> differenceAt(std::int64_t index, const std::byte* simulated,
                                            const Tolerance& tolerance) const;
    Tolerance tolerance() const;

    std::string name() const override { return m_buffer.line->name; }
    std::int64_t elements() const override { return m_buffer.count; }
    std::int64_t bytes() const override { return m_buffer.bytes(); }
    void poison(std::int64_t count) override;
    std::optional<Mismatch> check() const override;
    bool passesSpotCheck() const override;
    std::string faultAt(std::int64_t position) const override;
    bool looksUntouched() const override { return false; }

private:
    /// Calls `found` with the index and the value of each wrong element in these words.
    void compare(std::int64_t firstWord, std::int64_t count,
                 const std::function<void(std::int64_t, const std::byte*)>& found) const;
    const std::byte* rightAt(std::int64_t index) const;
    bool isPoison(const std::byte* value, std::int64_t index, std::uint32_t poison) const;
    bool isWrong(const std::byte* value, std::int64_t index, const Tolerance& tolerance) const;

    PlannedBuffer m_buffer;
    Standard m_standard;
    std::shared_ptr<std::uint32_t> m_right;
};

/// By their places in the header.
using FileOutputs = std::map<std::size_t, std::shared_ptr<FileOutput>>;

} // namespace stridescope
