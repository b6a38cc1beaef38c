#pragma once

#include "core/system/process.h"
#include "core/system/system.h"

#include <filesystem>
#include <functional>
#include <stop_token>

// Our folder that stands in for CUDA's toolkit, and the running of the tools that use it.

namespace stridescope {

/// Words for every compiler of a build, with a line feed after each.
constexpr const char* optionsVariable = "STRIDESCOPE_OPTIONS";

constexpr const char* usualToolkit = "/usr/local/cuda";

bool hasToolkit();
/// Throws DeviceError where this copy of Stridescope has none.
std::filesystem::path toolkitFolder();
/// A program such as make or ar: the one that our package brings, or else the system's. The path is
/// empty if there is neither.
std::filesystem::path findTool(const std::string& name);
/// The file of a stand-in such as "bin/nvcc".
std::string standIn(const std::string& name);
/// The variable, and its value, with which a program finds our runtime library before any other.
std::pair<std::string, std::string> pathOfLibraries();
/// The PATH of a build: our stand-ins, the tools that our package brings, and then the user's own.
std::string pathOfBuild();
/// With our folder in place of the usual ones of NVIDIA's toolkit, and of any path to nvcc.
std::string withOurToolkit(const std::string& given, const std::string& toolkit, bool isForShell);
/// Those that `optionsVariable` holds.
std::vector<std::string> optionsOfBuild();

using OutputTaker = std::function<void(system::Process&, const system::Process::Output&)>;

/// `take` is called about every 20 ms. Throws DeviceError or Stopped.
system::Process::Exit runToEnd(const std::vector<std::string>& words,
                               const system::Process::Surroundings& surroundings,
                               const OutputTaker& take = {}, const std::stop_token& stop = {});

} // namespace stridescope
