#pragma once

#include "core/teach/grade.h"

// The grades of a class, for people and for other programs.

namespace stridescope {

class Field;

void fields(const Field& field, Grade& grade);

std::string exercisesJson(const std::vector<Exercise>& exercises);

/// Every test with its output and its hint.
std::string gradeText(const Grade& grade);
/// One row for each submission.
std::string gradesText(const std::vector<Grade>& grades);
std::string gradesJson(const std::vector<Grade>& grades);
std::string gradesCsv(const std::vector<Grade>& grades);
/// Gradescope's results.json. It is about one student, so it takes the best of the files.
std::string gradescopeJson(const std::vector<Grade>& grades);
/// A bar for each score, from the lowest to the highest. It names nobody, so a class may see it.
std::string classPlotSvg(const std::string& title, const std::vector<Grade>& grades);

} // namespace stridescope
