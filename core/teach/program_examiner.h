#pragma once

#include "core/program/sandbox.h"
#include "core/teach/examination.h"

namespace stridescope {

/// Builds the exercise's skeleton with these files in place of its own, and runs every case. Their
/// names must be among the task's. Throws DeviceError or Stopped.
Examination examineProgram(const Exercise& exercise, const std::vector<Source::File>& files,
                           const Sandbox& sandbox, bool showsHidden = false,
                           const std::stop_token& stop = {});

/// Copies a file or a folder of a lecturer's, so that the copy can be changed.
void copyMaterial(const std::filesystem::path& from, const std::filesystem::path& to);

} // namespace stridescope
