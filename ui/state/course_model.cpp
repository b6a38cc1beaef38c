#include "ui/state/course_model.h"

#include "ui/state/strings.h"

#include <QDateTime>

namespace stridescope {
namespace {

template <class Work>
void replaceOrAdd(std::vector<Work>& all, const Work& work, std::string Work::*key) {
    const auto known = std::ranges::find(all, work.*key, key);
    (known == all.end() ? all.emplace_back() : *known) = work;
}

} // namespace

CourseModel::CourseModel(SharedCatalogue catalogue, std::filesystem::path folder,
                         MessageModel& messages)
    : m_catalogue(std::move(catalogue)), m_folder(std::move(folder)), m_messages(messages) {
    m_resting.setSingleShot(true);
    m_resting.setInterval(500);
    connect(&m_resting, &QTimer::timeout, this, [this] {
        if (const QString problem = save(); !problem.isEmpty()) {
            m_messages.show(problem);
        }
    });
}

CourseModel::~CourseModel() {
    save();
}

CourseWork& CourseModel::loaded() {
    if (!m_work) {
        std::vector<std::string> problems;
        m_work = m_folder.load(*m_catalogue, problems);
        if (!problems.empty()) {
            // Later, because whatever asked for the work may be about to clear the message.
            QTimer::singleShot(0, this, [this, text = qt(joined(problems, "\n"))] {
                m_messages.add(text, MessageModel::Topic::General);
            });
        }
    }
    return *m_work;
}

LessonWork CourseModel::workOn(const Lesson& lesson) {
    const auto kept = std::ranges::find(work().lessons, lesson.title, &LessonWork::title);
    return fittedTo(lesson, kept == work().lessons.end() ? LessonWork{} : *kept);
}

const ExerciseWork* CourseModel::workOn(const Exercise& exercise) {
    const auto kept = std::ranges::find(work().exercises, exercise.id, &ExerciseWork::id);
    return kept == work().exercises.end() ? nullptr : &*kept;
}

void CourseModel::keep(const ReportDraft& report) {
    if (std::exchange(loaded().report, report) != report) {
        saveSoon("report", [this] { m_folder.save(work().report); });
    }
}

void CourseModel::keep(const LessonWork& lesson) {
    replaceOrAdd(loaded().lessons, lesson, &LessonWork::title);
    saveSoon("lesson " + lesson.title, [this, lesson] { m_folder.save(lesson); });
}

void CourseModel::keep(const ExerciseWork& exercise) {
    replaceOrAdd(loaded().exercises, exercise, &ExerciseWork::id);
    saveSoon("exercise " + exercise.id, [this, exercise] { m_folder.save(exercise); });
}

void CourseModel::setStudent(const std::string& name) {
    ReportDraft report = work().report;
    report.student = name;
    keep(report);
}

void CourseModel::addFigure(const Figure& figure) {
    // By the clock, so that no figure takes the file or the comment of an earlier one.
    const std::int64_t last = work().figures.empty() ? 0 : work().figures.back().number;
    const KeptFigure kept{std::max<std::int64_t>(last + 1, QDateTime::currentMSecsSinceEpoch()),
                          figure};
    loaded().figures.push_back(kept);
    saveSoon("figure " + std::to_string(kept.number), [this, kept] { m_folder.save(kept); });
}

void CourseModel::removeFigure(std::int64_t number) {
    std::erase_if(loaded().figures, [&](const KeptFigure& kept) { return kept.number == number; });
    saveSoon("figure " + std::to_string(number), [this, number] { m_folder.remove({number}); });
}

void CourseModel::saveSoon(const std::string& part, std::function<void()> write) {
    m_unsaved[part] = std::move(write);
    m_resting.start();
    Q_EMIT changed();
}

QString CourseModel::save() {
    try {
        for (; !m_unsaved.empty(); m_unsaved.erase(m_unsaved.begin())) {
            m_unsaved.begin()->second();
        }
    } catch (const OutputError& error) {
        return "Your answers, scores and report text cannot be kept on the disk, so they would be "
               "lost. Make your report before you close the window. " +
               qt(error.what());
    }
    return {};
}

} // namespace stridescope
