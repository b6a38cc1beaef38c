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
    field.derived("score", grade.score());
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
        rows.push_back({oneLine(grade.file), grade.student,
                        fmt::format("{:g}/{:g}", grade.score(), grade.maxScore()),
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
    text += ",reason\n";
    for (const Grade& grade : grades) {
        text +=
            fmt::format("{},{},{:g},{:g},{}", csvCell(grade.file), csvCell(grade.student),
                        grade.score(), grade.maxScore(), grade.tests.front().passed ? "yes" : "no");
        for (const GradedTest& test : grade.tests) {
            text += isGoal(test) ? fmt::format(",{:g}", test.score) : "";
        }
        text += "," + csvCell(oneLine(grade.reason())) + "\n";
    }
    return text;
}

std::string gradescopeJson(const std::vector<Grade>& grades) {
    const Grade& best = *std::ranges::max_element(grades, {}, [](const Grade& grade) {
        return std::pair(grade.score(), grade.tests.front().passed);
    });
    Json tests = Json::array();
    for (GradedTest test : best.tests) {
        test.output = withHint(test);
        Json entry = toJson(test);
        entry.erase("hint");
        entry["number"] = std::to_string(tests.size() + 1);
        tests.push_back(entry);
    }
    const std::string output = fmt::format(
        "{} gets {}.{}", best.file, best.scoreText(),
        grades.size() > 1 ? fmt::format(" It is the best of {} files.", grades.size()) : "");
    // As text, because a student's own words reach these outputs.
    return jsonText({{"score", best.score()},
                     {"output", output},
                     {"output_format", "text"},
                     {"test_output_format", "text"},
                     {"test_name_format", "text"},
                     {"tests", tests}},
                    true) +
           "\n";
}

} // namespace stridescope
