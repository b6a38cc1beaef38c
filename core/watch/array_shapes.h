#pragma once

#include "core/language/scalar.h"
#include "core/model/stepping.h"
#include "core/simulate/block.h"

namespace stridescope::watch {

/// An array as the user's code sees it. A cell is one number: an element, or a member of one.
struct ArrayShape {
    struct Member {
        std::string name; ///< ".x"
        std::int64_t offset = 0;
        ptx::SharedType type;
    };

    sim::Array array;
    std::int64_t elementBytes = 0;
    std::vector<Member> members;          ///< A plain number is one without a name.
    std::vector<std::int64_t> dimensions; ///< As declared, without the first.
    bool isScalar = false;
    std::int64_t columns = 0; ///< The elements in a row. A list has none.
    /// Memory whose size the launch gives may hold both whole numbers and floats.
    std::map<std::int64_t, ptx::SharedType> otherTypes;
    // What the block does with it.
    bool isRead = false;
    bool isWritten = false;
    std::vector<std::int64_t> usedBytes; ///< A sample.
    std::size_t widestText = 1;          ///< Of the values that it ends with there, in short.

    bool holds(const Cell& cell) const {
        return cell.isShared == array.isShared() && cell.array == array.number;
    }
    std::int64_t cellCount() const { return array.bytes / elementBytes * std::ssize(members); }
    /// The number of the last cell that begins no later than this byte.
    std::int64_t numberAt(std::int64_t byte) const;
    Cell cellOf(std::int64_t number) const;
    const ptx::SourceType& typeOf(std::int64_t number) const;
    /// "tile[2][5]"
    std::string nameOf(std::int64_t number) const;
};

/// What a kernel file's header says of a buffer.
struct KnownArray {
    ptx::SharedType type;
    std::int64_t columns = 0;
};

ptx::SharedType typeOf(const Scalar& scalar);

/// Finds the shapes of the arrays that a block uses.
class ArraySurvey {
public:
    void add(const sim::Request& request);
    /// `known` goes by the buffers' numbers. What is only read comes first, then shared memory.
    std::vector<ArrayShape> shapes(const sim::Program& program, sim::Memory& memory,
                                   const std::vector<KnownArray>& known,
                                   const std::vector<Source::File>& files) const;

private:
    struct Use {
        ArrayShape shape;
        ptx::Type type;               ///< Of its narrowest access.
        std::vector<bool> holdsFloat; ///< For each word of shared memory.
        std::vector<bool> holdsWhole;
    };

    std::vector<Use> m_uses;
};

} // namespace stridescope::watch
