#pragma once

#include "core/model/source.h"

#include <array>
#include <string>
#include <string_view>

// Our texts hold each term that CUDA words differently as a placeholder, which is OpenCL's word in
// white brackets: "⟦Work-item⟧s". It is filled in where the text is shown, printed or saved.

namespace stridescope {

/// Whose words name the parts of a GPU.
enum class Terms { OpenCl, Cuda };
inline constexpr std::array termsWords{"opencl", "cuda"};
inline constexpr std::string_view placeholderStart = "⟦";

constexpr Terms termsOf(Language language) {
    return language == Language::Cuda ? Terms::Cuda : Terms::OpenCl;
}

/// Fills the placeholders in, and changes nothing else.
std::string inTerms(std::string_view text, Terms terms = Terms::OpenCl);

/// For prose from a file, such as a lesson or a saved run, which is in OpenCL's plain words. Text
/// in double quotes, file names and identifiers stay as they are.
std::string withPlaceholders(std::string_view prose);

} // namespace stridescope
