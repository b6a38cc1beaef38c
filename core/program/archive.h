#pragma once

#include <filesystem>
#include <stop_token>

// Zip files and their like, through libarchive's bsdtar. Windows and macOS have it as tar.

namespace stridescope {

bool namesArchive(const std::filesystem::path& path);
/// Nothing is written outside the folder, but links may lead there. Throws InputError, or
/// DeviceError where there is no bsdtar.
void unpack(const std::filesystem::path& archive, const std::filesystem::path& into,
            std::int64_t mostBytes);
/// With all that the folder holds. The archive's name gives its kind. Throws DeviceError or
/// Stopped.
void pack(const std::filesystem::path& folder, const std::filesystem::path& archive,
          const std::stop_token& stop = {});

} // namespace stridescope
