#include "core/teach/grade_files.h"

#include "core/formats/csv_export.h"
#include "core/formats/json.h"
#include "core/text/tables.h"

#include <fmt/format.h>

namespace stridescope {
namespace {

std::string withHint(const GradedTest& test) {
    return test.hint.empty() ? test.output : test.output + "\nHint: " + test.hint;
}

std::string oneLine(std::string text) {
    std::ranges::replace(text, '\n', ' ');
    return printable(text);
}

const char* statusOf(const Grade& grade) {
    return grade.review.empty() ? "graded" : "needs-review";
}

} // namespace

static void fields(const Field& field, GradedTest& test) {
    std::string status = test.passed ? "passed" : "failed";
    field("name", test.name);
    field("score", test.score);
    field("max_score", test.maxScore);
    field("status", status);
    field("output", test.output);
    field("hint", test.hint);
    if (field.isRead()) {
        test.passed = status == "passed";
    }
}

void fields(const Field& field, Grade& grade) {
    field("file", grade.file);
    field("student", grade.student);
    field("student_id", grade.studentId, Sparse);
    field("late", grade.isLate);
    field.derived("status", std::string(statusOf(grade)));
    field("review", grade.review, Sparse);
    field("compiler", grade.compiler, Sparse);
    field.derived("score", grade.review.empty() ? std::optional(grade.score()) : std::nullopt);
    field.derived("max_score", grade.maxScore());
    field.derived("reason", grade.reason());
    field("tests", grade.tests);
}

std::string exercisesJson(const std::vector<Exercise>& exercises) {
    Json list = Json::array();
    for (const Exercise& exercise : exercises) {
        list.push_back(
            {{"id", exercise.id}, {"title", exercise.title}, {"max_score", exercise.maxScore()}});
    }
    return jsonText(list, true) + "\n";
}

std::string gradeText(const Grade& grade) {
    std::string text = fmt::format("{}: {}\n", grade.file, grade.scoreText());
    if (!grade.review.empty()) {
        return printable(text + "\n" + grade.review + "\n");
    }
    for (const GradedTest& test : grade.tests) {
        text += fmt::format("\n{}: {}{}\n{}\n", test.passed ? "Passed" : "Failed", test.name,
                            test.maxScore > 0 ? " (" + pointsText(test.maxScore) + ")" : "",
                            withHint(test));
    }
    return printable(text);
}

std::string gradesText(const std::vector<Grade>& grades) {
    TextRows rows{{"File", "Student", "Score", "Reason"}};
    for (const Grade& grade : grades) {
        rows.push_back({oneLine(grade.file), grade.student + (grade.isLate ? " (late)" : ""),
                        grade.review.empty()
                            ? fmt::format("{:g}/{:g}", grade.score(), grade.maxScore())
                            : statusOf(grade),
                        oneLine(grade.reason())});
    }
    return alignedText(rows);
}

std::string gradesJson(const std::vector<Grade>& grades) {
    return jsonText(toJson(grades), true) + "\n";
}

std::string gradesCsv(const std::vector<Grade>& grades) {
    std::string text = "file,student,score,max_score,correct";
    const auto isGoal = [](const GradedTest& test) { return test.maxScore > 0; };
    for (int goal = 1; goal <= std::ranges::count_if(grades.front().tests, isGoal); ++goal) {
        text += fmt::format(",goal_{}", goal);
    }
    text += ",reason,status,student_id,late,compiler\n";
    for (const Grade& grade : grades) {
        const auto ifGraded = [&](const auto& value) {
            return grade.review.empty() ? fmt::to_string(value) : "";
        };
        text += fmt::format("{},{},{},{:g},{}", csvCell(grade.file), csvCell(grade.student),
                            ifGraded(fmt::format("{:g}", grade.score())), grade.maxScore(),
                            ifGraded(grade.tests.front().passed ? "yes" : "no"));
        for (const GradedTest& test : grade.tests) {
            text += isGoal(test) ? "," + ifGraded(fmt::format("{:g}", test.score)) : "";
        }
        text += fmt::format(",{},{},{},{},{}\n", csvCell(oneLine(grade.reason())), statusOf(grade),
                            grade.studentId, grade.isLate ? "yes" : "no", csvCell(grade.compiler));
    }
    return text;
}

std::string gradescopeJson(const std::vector<Grade>& grades) {
    const Grade& best = bestOf(grades);
    Json tests = Json::array();
    for (GradedTest test : best.tests) {
        test.output = withHint(test);
        Json entry = toJson(test);
        entry.erase("hint");
        entry["number"] = std::to_string(tests.size() + 1);
        tests.push_back(entry);
    }
    const std::string output = fmt::format(
        "{} gets {}.{}{}", best.file, best.scoreText(),
        best.review.empty() ? ""
                            : " Gradescope needs a number, so the 0 here is not your score. Please "
                              "tell your lecturer.",
        grades.size() > 1 ? fmt::format(" It is the best of {} files.", grades.size()) : "");
    // As text, because a student's own words reach these outputs.
    return jsonText({{"score", best.score()},
                     {"output", output},
                     {"extra_data", {{"status", statusOf(best)}, {"compiler", best.compiler}}},
                     {"output_format", "text"},
                     {"test_output_format", "text"},
                     {"test_name_format", "text"},
                     {"tests", tests}},
                    true) +
           "\n";
}

} // namespace stridescope
