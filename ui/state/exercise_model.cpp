#include "ui/state/exercise_model.h"

#include "core/compile/clang.h"
#include "core/store/drafts.h"
#include "core/teach/device_timing.h"
#include "core/teach/exercise_file.h"
#include "core/teach/kernel_examiner.h"
#include "core/teach/program_examiner.h"
#include "ui/state/strings.h"

#include <QFileInfo>

namespace stridescope {
namespace {

std::string fileName(const Exercise& exercise, Language language) {
    return std::filesystem::path(exercise.id).stem().string() + endingOf(language);
}

} // namespace

ExerciseModel::ExerciseModel(CodeModel& code, BlockModel& block, ProgramModel& program,
                             CourseModel& course, MachineModel& machines, MessageModel& messages,
                             Simulations& simulations)
    : m_code(code), m_block(block), m_program(program), m_course(course), m_machines(machines),
      m_messages(messages), m_simulations(simulations) {
    connect(&code, &CodeModel::opening, this, &ExerciseModel::endCheck);
    connect(&code, &CodeModel::checked, this, &ExerciseModel::followFile);
    connect(&code, &CodeModel::changed, this, &ExerciseModel::changed);
    connect(&code, &CodeModel::opened, this, &ExerciseModel::showProgram, Qt::QueuedConnection);
    connect(&program, &ProgramModel::changed, this, &ExerciseModel::changed);
    connect(&machines, &MachineModel::removed, this, &ExerciseModel::endCheck);
}

const std::deque<Exercise>& ExerciseModel::listed() {
    if (!std::exchange(m_hasBuiltIn, true)) {
        const std::vector<Exercise> builtIn = builtInExercises();
        // At the front of a deque, this moves none of the others.
        m_listed.insert(m_listed.begin(), builtIn.begin(), builtIn.end());
    }
    return m_listed;
}

void ExerciseModel::list(const Exercise& exercise) {
    const auto known = std::ranges::find_if(m_listed, [&](const Exercise& each) {
        return each.id == exercise.id &&
               (each.path == exercise.path || each.checksum == exercise.checksum);
    });
    (known == m_listed.end() ? m_listed.emplace_back() : *known) = exercise;
    Q_EMIT listChanged();
    followFile();
}

void ExerciseModel::setLanguage(Language language) {
    m_language = language;
    Q_EMIT listChanged();
}

void ExerciseModel::begin(const Exercise& exercise) {
    if (!exercise.path.empty()) {
        // This claims the place of its solution before another exercise with its name can.
        m_course.refresh();
        m_course.keep(editOf(m_course.workOn(exercise)));
        m_course.save();
    }
    const Language language = exercise.starter(m_language).language();
    m_code.open({fileName(exercise, language), starterOf(exercise, language)},
                solutionPath(exercise, language));
}

std::string ExerciseModel::starterOf(const Exercise& exercise, Language language) {
    return withAuthor(starterFile(exercise, language, false), m_course.work().report.student);
}

void ExerciseModel::followFile() {
    const Source source = m_code.source();
    m_id = headerProse(source.text(), "exercise");
    m_current = nullptr;
    // Of several exercises with that name, it is a solution to the one whose data it declares.
    const auto likeness = [&](const Exercise& exercise) {
        return std::ranges::all_of(exercise.data, [&](const std::string& statement) {
            return source.text().find(statement) != std::string::npos;
        });
    };
    for (const Exercise& exercise : m_id.empty() ? m_listed : listed()) {
        // One that was begun here needs no such line.
        if (m_code.document() &&
            m_code.document()->path() == solutionPath(exercise, source.language())) {
            m_current = &exercise;
            m_id = exercise.id;
            break;
        }
        if (exercise.id == m_id && (!m_current || likeness(exercise) >= likeness(*m_current))) {
            m_current = &exercise;
        }
    }
    Q_EMIT changed();
}

void ExerciseModel::showProgram() {
    Document* document = m_code.document();
    if (m_current && m_current->program && m_code.findings().isProgram &&
        !document->path().empty()) {
        // A starter is not on the disk until it is changed, and a program is built from there.
        const std::filesystem::path path = document->path();
        if (std::error_code ignored; !std::filesystem::exists(path, ignored)) {
            std::filesystem::create_directories(path.parent_path(), ignored);
            document->saveAs(path);
        }
        m_program.open(path);
    }
}

Document* ExerciseModel::programFile() const {
    if (!m_current || !m_current->program || !m_program.isInFront() || !m_code.document()) {
        return nullptr;
    }
    const std::filesystem::path& path = m_code.document()->path();
    Document* own = m_program.file(path.filename().string());
    std::error_code ignored;
    return own && std::filesystem::equivalent(own->path(), path, ignored) ? own : nullptr;
}

std::filesystem::path ExerciseModel::solutionPath(const Exercise& exercise, Language language) {
    return draftFolder() / "exercises" / m_course.workOn(exercise).id /
           fileName(exercise, language);
}

void ExerciseModel::startAgain() {
    (programFile() ? programFile() : m_code.document())
        ->replaceText(starterOf(*current(), solution().language()));
}

const DeviceInfo* ExerciseModel::timingDevice() {
    const DeviceInfo* device = m_machines.currentDevice();
    return current() && current()->hasTimedGoal() && device && device->kind == DeviceKind::Gpu &&
                   device->isReal()
               ? device
               : nullptr;
}

void ExerciseModel::check() {
    m_code.checkNow();
    if (m_isChecking || !current() || (m_program.isInFront() && !programFile())) {
        return;
    }
    if (!m_simulations.isAvailable()) {
        m_messages.show(qt(noCompilerText()));
        return;
    }
    m_isChecking = true;
    Q_EMIT changed();
    const Exercise exercise = *current();
    const Source source = solution();
    const auto place =
        std::ranges::find(m_listed, m_current, [](const Exercise& each) { return &each; }) -
        m_listed.begin();
    const auto finish = [this, exercise, source, place](const Examination& found) {
        ExerciseWork work = m_course.workOn(exercise);
        work.source = source.text();
        work.grade = gradeOf(exercise, found);
        work.place = place;
        m_course.keep(editOf(work));
        m_failure.reset();
        if (found.failedCase) {
            const auto& [request, trace] = *found.failedCase;
            m_failure = {source, subjectOf(KernelFile(request.source), request, trace)};
        }
        endCheck();
    };
    const auto failed = [this](const std::string& reason) {
        m_messages.show("Your solution could not be checked. " + qt(reason));
        endCheck();
    };
    const auto timeIt = [=, this](const Examination& found) {
        const DeviceInfo* gpu = timingDevice();
        if (!gpu || !found.isCorrect()) {
            finish(found);
            return;
        }
        m_stop = m_simulations.startOn(
            m_machines.currentMachine(),
            [=, device = gpu->number](Executor& executor, const std::stop_token& stop) {
                Examination timed = found;
                timeAgainstReference(timed, exercise, source, executor, device, 0, stop);
                return std::bind_front(finish, timed);
            },
            failed);
    };
    m_stop = m_simulations.start(
        [=](const Catalogue&, const Attendance& attendance) {
            return std::bind_front(
                timeIt,
                exercise.program
                    ? examineProgram(exercise, {{exercise.program->files.front(), source.text()}},
                                     {}, false, attendance.stop)
                    : KernelExaminer(exercise).examine(source, attendance));
        },
        failed);
}

bool ExerciseModel::canWatchFailure() const {
    return m_failure && m_failure->first == solution();
}

void ExerciseModel::watchFailure() {
    if (m_failure) {
        m_block.open({m_failure->second});
        m_block.showFirstFault();
    }
}

void ExerciseModel::endCheck() {
    m_stop.request_stop();
    m_isChecking = false;
    Q_EMIT changed();
}

} // namespace stridescope
