#pragma once

#include "core/teach/course_work.h"

// A student's work is kept in a folder with a file for each part, so that damage can harm only that
// part. Several windows may share it, so a window saves its edits, and never its own copy of a
// part.

namespace stridescope {

struct WorkEdit {
    std::string file;
    std::function<void(CourseWork&)> apply;
};

WorkEdit editOf(const ReportDraft& before, const ReportDraft& after);
WorkEdit editOf(const LessonWork& before, const LessonWork& after);
WorkEdit editOf(const ExerciseWork& exercise);
/// With no figure, it removes that of this number.
WorkEdit editOf(std::int64_t number, const std::optional<Figure>& figure);

// A file that cannot be read is given another name, and a sentence in `problems`.

CourseWork loadWork(const std::filesystem::path& folder, const Catalogue& catalogue,
                    std::vector<std::string>& problems);
/// The edits must be of one file. Throws OutputError.
void saveWork(const std::filesystem::path& folder, const std::vector<WorkEdit>& edits,
              const Catalogue& catalogue, std::vector<std::string>& problems);

} // namespace stridescope
