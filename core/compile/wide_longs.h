#pragma once

#include <string>

// Homework is written for Linux, where a long has 64 bits. On Windows it has 32, so Clang is given
// a copy of the user's code in which it has 64 too.

namespace stridescope {

/// It stands for long long, and is as short as long, so that columns stay as they are.
constexpr const char* wideLongName = "_Lng";
constexpr const char* wideLongOption = "-D_Lng=long long";

/// With long long for long: in types, numbers, formats, limits and the C library's functions.
std::string withWideLongs(std::string code);

} // namespace stridescope
