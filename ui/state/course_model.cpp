#include "ui/state/course_model.h"

#include "ui/state/strings.h"

#include <QDateTime>

namespace stridescope {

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

const CourseWork& CourseModel::work() {
    if (!m_work) {
        std::vector<std::string> problems;
        m_work = loadWork(m_folder, *m_catalogue, problems);
        report(problems);
    }
    return *m_work;
}

void CourseModel::refresh() {
    if (!m_folder.empty() && save().isEmpty()) {
        m_work.reset();
    }
}

void CourseModel::report(const std::vector<std::string>& problems) {
    if (!problems.empty()) {
        // Later, because whatever asked for the work may be about to clear the message.
        QTimer::singleShot(0, this, [this, text = qt(joined(problems, "\n"))] {
            m_messages.add(text, MessageModel::Topic::General);
        });
    }
}

LessonWork CourseModel::workOn(const Lesson& lesson) {
    const auto kept = std::ranges::find(work().lessons, lesson.title, &LessonWork::title);
    return fittedTo(lesson, kept == work().lessons.end() ? LessonWork{} : *kept);
}

void CourseModel::keep(const WorkEdit& edit) {
    work();
    edit.apply(*m_work);
    if (!m_folder.empty()) {
        m_unsaved[edit.file].push_back(edit);
    }
    // Not again at each edit, or someone who types without a pause would never be saved.
    if (!m_resting.isActive()) {
        m_resting.start();
    }
    Q_EMIT changed();
}

void CourseModel::setStudent(const std::string& name) {
    ReportDraft named = work().report;
    named.student = name;
    keep(editOf(work().report, named));
}

void CourseModel::addFigure(const Figure& figure) {
    // By the clock, so that no figure takes the file or the comment of an earlier one.
    const std::int64_t last = work().figures.empty() ? 0 : work().figures.back().number;
    keep(editOf(std::max<std::int64_t>(last + 1, QDateTime::currentMSecsSinceEpoch()), figure));
}

QString CourseModel::save() {
    try {
        for (; !m_unsaved.empty(); m_unsaved.erase(m_unsaved.begin())) {
            std::vector<std::string> problems;
            saveWork(m_folder, m_unsaved.begin()->second, *m_catalogue, problems);
            report(problems);
        }
    } catch (const OutputError& error) {
        return "Your answers, scores and report text cannot be kept on the disk, so they would be "
               "lost. Make your report before you close the window. " +
               qt(error.what());
    }
    return {};
}

} // namespace stridescope
