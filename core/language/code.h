#pragma once

#include "core/language/tokens.h"

// OpenCL C as the translator builds it up. It holds marks, which say where each piece came from,
// and which stand in for address spaces that are not yet known.

namespace stridescope {

using Fragment = std::string;

/// An address space, or a variable that stands for one.
enum class SpaceId { Private, Global, Local, Constant };

/// Works out where each pointer points, from the assignments that tie pointers together.
class Spaces {
public:
    SpaceId unknown();
    /// Throws SourceError if both are known, and differ.
    void unify(SpaceId first, SpaceId second, int line);
    /// One of the four named spaces. What is still unknown becomes global memory.
    SpaceId settle(SpaceId space);

private:
    SpaceId root(SpaceId space) const;

    std::vector<SpaceId> m_parents{SpaceId::Private, SpaceId::Global, SpaceId::Local,
                                   SpaceId::Constant};
};

/// What follows this mark comes from that line. Line 0 is the translator's own.
Fragment lineMark(int line);
Fragment spaceMark(SpaceId space);

struct ProgramText {
    std::string text;
    std::vector<int> sourceLines; ///< For each line of the text.
    bool isTranslated = false;

    /// Lines count from 1. It gives 0 for a line that is not the user's.
    int sourceLine(std::int64_t line) const;
};

ProgramText resolved(const Fragment& code, Spaces& spaces);

/// The user's name in the translation, where it cannot meet one that OpenCL C reserves. A number
/// tells apart things of one name that must share a scope.
std::string translatedName(std::string_view name, int number = 0);
/// Gives the user's own names back, in a name or a compiler's message.
std::string withOwnNames(const std::string& text);

} // namespace stridescope
