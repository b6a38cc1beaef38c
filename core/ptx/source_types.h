#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

// What the user's own code declares. Only a build without optimisation tells.

namespace stridescope::ptx {

struct SourceType;
using SharedType = std::shared_ptr<const SourceType>;

struct SourceType {
    enum class Kind {
        Other,
        Signed,
        Unsigned,
        Float,
        Half,
        BFloat,
        Bool,
        Pointer,
        Reference,
        Array,
        Struct
    };
    struct Member {
        std::string name;
        std::int64_t offset = 0;
        SharedType type;
    };

    Kind kind = Kind::Other;
    std::int64_t bytes = 0;
    /// Of an array, or what a pointer or a reference leads to. Only an array surely has one.
    SharedType element;
    std::vector<Member> members;

    std::int64_t count() const { return element->bytes > 0 ? bytes / element->bytes : 0; }
};

struct SourceVariable {
    std::string name;
    int line = 0; ///< A parameter has none, since it is known from the start.
    SharedType type;
    /// In its function's frame. A struct that a kernel only reads stays among the launch's
    /// arguments.
    std::optional<std::int64_t> offset;
    std::optional<std::size_t> argument; ///< Its place among those.
};

/// A function's body, a pair of braces in it, or the body of a function that was inlined.
struct SourceScope {
    int outer = 0; ///< From 1. A body has none.
    std::vector<SourceVariable> variables;
};

} // namespace stridescope::ptx
