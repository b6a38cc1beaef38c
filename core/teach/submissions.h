#pragma once

#include "core/compile/job.h"
#include "core/teach/exercise.h"

// A class as it arrives: files, folders and archives, perhaps with the names of Canvas or Moodle.

namespace stridescope {

struct HandedFile {
    std::filesystem::path path;
    std::string shown; ///< From the path that the user gave, through any archive.
    std::string name;  ///< As the student had it, with the folders below the submission's own.
};

/// What one row of the marks is about.
struct Submission {
    std::string shown;
    std::string student;
    std::string studentId;
    bool isLate = false;
    std::string feedbackName; ///< A name for its feedback file, which no other has.
    std::string ownerName;    ///< That of its folder or archive, for a student who has no other.
    std::vector<HandedFile> files;
    std::string unopened; ///< Why an archive in it could not be opened.
};

/// Archives are unpacked into `scratch`. With `isOneStudent`, the files of a program are not split
/// among several. Throws InputError or DeviceError.
std::vector<Submission> submissionsIn(const std::vector<std::string>& paths,
                                      const Exercise& exercise, const JobFolder& scratch,
                                      bool isOneStudent = false);

/// All that may be meant as the task's file of this name.
std::vector<const HandedFile*> filesFor(const std::string& name, const Submission& submission,
                                        const ProgramTask& task);

} // namespace stridescope
