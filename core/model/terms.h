#pragma once

#include "core/model/source.h"

#include <array>
#include <string>
#include <string_view>

namespace stridescope {

/// Whose words name the parts of a GPU. Our own texts and lessons are written in OpenCL's.
enum class Terms { OpenCl, Cuda };
inline constexpr std::array termsWords{"opencl", "cuda"};

constexpr Terms termsOf(Language language) {
    return language == Language::Cuda ? Terms::Cuda : Terms::OpenCl;
}

/// Prose in these terms. Text in double quotes, file names and identifiers stay as they are.
std::string inTerms(std::string_view prose, Terms terms);

} // namespace stridescope
