// It is written as text, because the command line has no Qt.
#include "core/model/statistics.h"
#include "core/model/work.h"
#include "core/teach/grade_files.h"

#include <fmt/format.h>

namespace stridescope {
namespace {

constexpr double leftEdge = 60;
constexpr double rightEdge = 750;
constexpr double topEdge = 70;
constexpr double bottomEdge = 380;

std::string label(double x, double y, std::string_view attributes, std::string_view words) {
    std::string text = fmt::format(R"(<text x="{:.1f}" y="{:.1f}" {}>)", x, y, attributes);
    for (const char letter : printable(words)) {
        text += letter == '<'   ? "&lt;"
                : letter == '>' ? "&gt;"
                : letter == '&' ? "&amp;"
                                : std::string(1, letter);
    }
    return text + "</text>\n";
}

std::string box(double x, double y, double width, double height, const char* colour) {
    return fmt::format(R"(<rect x="{:.2f}" y="{:.2f}" width="{:.2f}" height="{:.2f}" fill="{}"/>)"
                       "\n",
                       x, y, width, height, colour);
}

} // namespace

std::string classPlotSvg(const std::string& title, const std::vector<Grade>& grades) {
    std::vector<std::pair<double, bool>> bars;
    std::vector<double> scores;
    for (const Grade& grade : grades) {
        if (grade.isAttempt && grade.review.empty()) {
            bars.emplace_back(grade.score(), grade.tests.front().passed);
            scores.push_back(grade.score());
        }
    }
    std::ranges::sort(bars);
    const double most = grades.front().maxScore();
    const auto heightOf = [&](double score) { return (bottomEdge - topEdge) * score / most; };
    const auto wrong = std::ranges::count(bars, false, &std::pair<double, bool>::second);

    std::string svg = R"(<svg xmlns="http://www.w3.org/2000/svg" width="768" height="440" )"
                      R"(viewBox="0 0 768 440" font-family="sans-serif" font-size="13">)"
                      "\n";
    svg += box(0, 0, 768, 440, "white");
    svg += label(leftEdge, 28, R"(font-size="17" font-weight="bold")", title);
    const std::size_t others = grades.size() - bars.size();
    svg += label(
        leftEdge, 50, "",
        (bars.empty()
             ? "There is no solution."
             : fmt::format(
                   "Solutions: {}. Median score: {:g}. Full marks: {}. Not correct (orange): {}.",
                   bars.size(), median(scores), std::ranges::count(scores, most), wrong)) +
            (others == 0 ? "" : fmt::format(" Other files, left out: {}.", others)));
    for (int fifth = 0; fifth <= 5; ++fifth) {
        const double y = bottomEdge - heightOf(most * fifth / 5);
        svg += box(leftEdge, y, rightEdge - leftEdge, 1, "#d0d0d0");
        svg += label(leftEdge - 8, y + 5, R"(text-anchor="end")",
                     fmt::format("{:g}", most * fifth / 5));
    }
    const double slot = (rightEdge - leftEdge) / std::max(amount(std::ssize(bars)), 1.0);
    double x = leftEdge;
    for (const auto& [score, isCorrect] : bars) {
        // A score of 0 still gets a stub, so that it can be seen.
        const double height = std::max(heightOf(score), 4.0);
        svg += box(x + 0.1 * slot, bottomEdge - height, 0.8 * slot, height,
                   isCorrect ? "#0072b2" : "#d55e00");
        x += slot;
    }
    svg += label((leftEdge + rightEdge) / 2, bottomEdge + 30, R"(text-anchor="middle")",
                 "One bar for each solution, from the lowest score to the highest");
    svg += label(-(topEdge + bottomEdge) / 2, 20,
                 R"x(text-anchor="middle" transform="rotate(-90)")x", "Score (points)");
    return svg + "</svg>\n";
}

} // namespace stridescope
