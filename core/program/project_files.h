#pragma once

#include <filesystem>
#include <string>
#include <vector>

// What a folder of homework holds.

namespace stridescope {

/// In order, without hidden folders and those of CMake. Of a huge tree it gives only the top.
std::vector<std::filesystem::path> filesBelow(const std::filesystem::path& folder);

/// By their names alone, so both must be whole paths without links.
bool liesIn(const std::filesystem::path& path, const std::filesystem::path& folder);

/// A file that a compiler is given, in CUDA, C++ or C.
bool isCompiledFile(const std::filesystem::path& path);
/// The same, or a header, or a file in OpenCL C.
bool isCodeFile(const std::filesystem::path& path);
/// A Makefile, or a file for CMake.
bool isBuildFile(const std::filesystem::path& path);
/// It has `main` and no header, and this copy of Stridescope can run it.
bool isWholeProgram(std::string_view text);
/// A folder, or a file that is a whole program.
bool opensAsProgram(const std::filesystem::path& path);
/// Empty if the folder has none.
std::filesystem::path makefileIn(const std::filesystem::path& folder);
/// It is empty for a file that cannot be read as text.
std::string textOfCode(const std::filesystem::path& path);

/// The files of a folder that make its programs, by their paths from it.
struct FolderSources {
    explicit FolderSources(const std::filesystem::path& folder);

    std::vector<std::string> mains;
    std::vector<std::string> others; ///< They have no `main`, and no other file includes them.
    std::vector<std::string> headerFolders;
};

/// One file with `main`, the headers beside it that it includes, and the sources of those.
std::vector<std::string> filesOfProgram(const std::filesystem::path& file);

} // namespace stridescope
