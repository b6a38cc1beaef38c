#pragma once

#include "core/ptx/scanner.h"

// The records that a compiler writes for a debugger, as version 2 of DWARF defines them.

namespace stridescope::ptx::dwarf {

enum class Tag : std::uint16_t {
    Array = 0x01,
    Class = 0x02,
    Enumeration = 0x04,
    Parameter = 0x05,
    Braces = 0x0B,
    Pointer = 0x0F,
    Reference = 0x10,
    Struct = 0x13,
    Union = 0x17,
    Inlined = 0x1D,
    Number = 0x24,
    Function = 0x2E,
    Variable = 0x34,
    MovedReference = 0x42
};

enum class Key : std::uint16_t {
    Location = 0x02,
    Name = 0x03,
    Bytes = 0x0B,
    Bits = 0x0D,
    Start = 0x11,
    End = 0x12,
    Original = 0x31,
    Count = 0x37,
    Offset = 0x38,
    Line = 0x3B,
    Encoding = 0x3E,
    Declaration = 0x47,
    Type = 0x49
};

/// A number, a text, or an address, which is a symbol with a number added.
struct Fact {
    std::int64_t number = 0;
    std::string text;
    bool isKnown = true; ///< It is not for an address that takes more to work out.
};

struct Entry {
    Tag tag{};
    std::map<Key, Fact> facts;
    std::vector<std::int64_t> children;

    const Fact* find(Key key) const {
        const auto found = facts.find(key);
        return found == facts.end() ? nullptr : &found->second;
    }
    std::int64_t number(Key key) const { return find(key) ? find(key)->number : 0; }
    std::string text(Key key) const { return find(key) ? find(key)->text : ""; }
};

/// By their offsets, which is how they refer to each other.
using Entries = std::map<std::int64_t, Entry>;

struct Section {
    std::string bytes;
    std::map<std::size_t, std::string> symbols; ///< By where they stand.
};

/// Reads what stands between its braces. Throws InputError.
Section readSection(Scanner& in);
/// There are none if they cannot be read.
Entries entriesOf(const Section& abbreviations, const Section& info);

} // namespace stridescope::ptx::dwarf
