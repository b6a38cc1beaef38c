#include "runtime/library/kernel_text_origin.h"

#include "core/model/strings.h"
#include "core/program/project_files.h"
#include "runtime/library/user_files.h"

namespace stridescope::runtime {

KernelTextOrigin::KernelTextOrigin(const std::string& text, const Location& call) {
    const std::vector<std::string_view> lines = split(text, '\n');
    const std::filesystem::path folder = std::filesystem::path(call.file).parent_path();
    std::vector<std::string> files;
    for (const std::filesystem::path& path : filesBelow(".")) {
        files.insert(files.end(), path.extension() == ".cl" ? 1 : 0,
                     usersName(path.string()).value_or(""));
    }
    // The C and the C++ of one exercise may share their kernels.
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(folder / "..", ignored)) {
        files.insert(files.end(), entry.path().extension() == ".cl" ? 1 : 0,
                     usersName(entry.path().string()).value_or(""));
    }
    files.push_back(call.file);
    const std::string best = *std::ranges::max_element(files, {}, [&](const std::string& file) {
        return std::pair(lookIn(file, lines), -std::ssize(textOf(file)));
    });
    if (2 * lookIn(best, lines) <=
        static_cast<std::size_t>(std::ranges::count_if(
            lines, [](std::string_view line) { return !trimmed(line).empty(); }))) {
        m_file = call.file;
        m_lines.assign(lines.size(), call.line);
    }
    m_hasColumns = m_file.ends_with(".cl");
}

std::size_t KernelTextOrigin::lookIn(const std::string& file,
                                     const std::vector<std::string_view>& lines) {
    const std::vector<std::string_view> own = split(textOf(file), '\n');
    m_file = file;
    m_lines.clear();
    std::size_t count = 0;
    auto next = own.begin();
    for (const std::string_view line : lines) {
        const std::string_view wanted = trimmed(line);
        // Once the start is found, a line that the program has put in must not lead far away.
        const auto end =
            count == 0 ? own.end() : next + std::min<std::ptrdiff_t>(own.end() - next, 8);
        const auto found = std::find_if(next, end, [&](std::string_view each) {
            return !wanted.empty() && each.find(wanted) != std::string_view::npos;
        });
        next = found != end ? (++count, found + 1)
               : wanted.empty() && count > 0 && next != end && trimmed(*next).empty() ? next + 1
                                                                                      : next;
        m_lines.push_back(std::max(static_cast<int>(next - own.begin()), 1));
    }
    return count;
}

Location KernelTextOrigin::placeOf(int line, int column) const {
    return {m_file, line > 0 && line <= std::ssize(m_lines) ? m_lines[line - 1] : 0,
            m_hasColumns ? column : 0};
}

} // namespace stridescope::runtime
