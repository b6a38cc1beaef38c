#pragma once

#include <cstdint>
#include <string_view>

namespace stridescope::ptx::dwarf {

/// Reads DWARF's numbers and texts in order. It throws std::out_of_range past the end.
struct Bytes {
    std::string_view take(std::uint64_t count) {
        const std::string_view taken = rest.substr(0, count);
        rest = rest.substr(count);
        return taken;
    }

    std::uint64_t fixed(std::uint64_t count) {
        std::uint64_t value = 0;
        for (int shift = 0; const char byte : take(count)) {
            value |= std::uint64_t{static_cast<std::uint8_t>(byte)} << shift % 64;
            shift += 8;
        }
        return value;
    }

    /// In LEB128.
    std::uint64_t number(bool isSigned = false) {
        std::uint64_t value = 0;
        std::uint64_t byte = 0x80;
        int shift = 0;
        for (; byte >= 0x80; shift += 7) {
            byte = fixed(1);
            value |= (byte & 0x7F) << shift % 64;
        }
        return isSigned && byte >= 0x40 && shift < 64 ? value | UINT64_MAX << shift : value;
    }

    std::string_view text() {
        const std::string_view own = take(rest.find('\0'));
        take(1);
        return own;
    }

    std::string_view rest;
};

} // namespace stridescope::ptx::dwarf
