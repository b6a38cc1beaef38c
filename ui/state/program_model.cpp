#include "ui/state/program_model.h"

#include "core/compile/clang.h"
#include "core/language/outline.h"
#include "core/program/launch_experiment.h"
#include "core/program/program_launches.h"
#include "core/program/project_files.h"
#include "ui/state/strings.h"

#include <QDateTime>
#include <QProcess>

namespace stridescope {
namespace {

namespace fs = std::filesystem;

/// The files that a student is likely to want, the one with `main` first. Any other is opened when
/// a report names it.
std::vector<std::string> firstFilesOf(const Project& project) {
    constexpr std::size_t most = 24;
    std::vector<std::string> names = project.sources;
    for (const fs::path& path :
         names.empty() ? filesBelow(project.folder) : std::vector<fs::path>()) {
        if (isCodeFile(path) || isBuildFile(path)) {
            names.push_back(path.lexically_relative(project.folder).generic_string());
        }
    }
    std::ranges::stable_sort(names, {}, [](const std::string& name) {
        return std::tuple(std::ranges::count(name, '/'), isBuildFile(name), !isCompiledFile(name));
    });
    names.resize(std::min(names.size(), most));
    std::ranges::stable_partition(names, [&](const std::string& name) {
        return isCompiledFile(name) && hasMain(textOfCode(project.folder / name));
    });
    return names;
}

} // namespace

/// What the window and the running thread hand to each other.
struct ProgramModel::Exchange {
    void take(system::Process& process, const system::Process::Output& more) {
        // A program may print faster than anyone can show it.
        constexpr std::size_t mostUnread = 256 * KiB;
        const std::scoped_lock lock(guard);
        output += more.out + more.err;
        if (output.size() > 2 * mostUnread) {
            output =
                "\n[Some output is left out here.]\n" + output.substr(output.size() - mostUnread);
        }
        if (!input.empty()) {
            process.send(std::exchange(input, {}));
        }
        if (std::exchange(endsInput, false)) {
            process.endInput();
        }
    }

    std::mutex guard;
    std::string output;
    std::string input;
    bool endsInput = false;
    std::optional<ProgramReport> report;
    std::optional<BuiltProgram> built;
};

ProgramModel::ProgramModel(Simulations& simulations, MessageModel& messages, BlockModel& block)
    : m_simulations(simulations), m_messages(messages), m_block(block) {
    m_collecting.setInterval(50);
    connect(&m_collecting, &QTimer::timeout, this, &ProgramModel::collect);
}

ProgramModel::~ProgramModel() {
    for (std::stop_source* each : {&m_running, &m_writing, &m_stop}) {
        each->request_stop();
    }
}

void ProgramModel::open(const fs::path& path) {
    std::error_code ignored;
    const fs::path whole = fs::weakly_canonical(fs::absolute(path), ignored);
    if (whole != m_opened) {
        const bool isFolder = fs::is_directory(whole, ignored);
        Project project{isFolder ? whole : whole.parent_path(),
                        isFolder ? std::vector<std::string>() : filesOfProgram(whole)};
        const std::vector<std::string> names = firstFilesOf(project);
        if (names.empty()) {
            m_messages.show(QString::fromStdString(inQuotes(whole.string()) +
                                                   " holds no file in CUDA, OpenCL, C++ or C."));
            return;
        }
        if (!close()) {
            return;
        }
        m_messages.clear(MessageModel::Topic::General);
        std::erase_if(project.sources,
                      [](const std::string& name) { return !isCompiledFile(name); });
        m_opened = whole;
        m_project = std::move(project);
        m_programs = programsOf(m_project);
        m_project.program = m_programs.empty() ? "" : m_programs.front();
        std::ranges::for_each(names, std::bind_front(&ProgramModel::addFile, this));
        Q_EMIT opened();
    }
    setInFront(true);
}

bool ProgramModel::openText(const Source& source) {
    const fs::path own =
        draftFolder() /
        QDateTime::currentDateTime().toString("'program-'yyyy-MM-dd-HHmmss-zzz").toStdString();
    try {
        makeFolder(own);
        writeFile(own / "main.cu", source.text());
    } catch (const OutputError& error) {
        m_messages.show(qt(error.what()));
        return false;
    }
    open(own);
    return true;
}

bool ProgramModel::isBelow(const fs::path& path) const {
    return !m_opened.empty() && liesIn(path, folder());
}

bool ProgramModel::wouldHold(const fs::path& path) const {
    return languageOf(path.string()) ? (m_isInFront && isBelow(path)) || opensAsProgram(path)
                                     : isCodeFile(path) || isBuildFile(path);
}

void ProgramModel::restore(const Backup::Abandoned& backup) {
    if (!isBelow(backup.original)) {
        open(backup.original.parent_path());
    }
    const std::string name = backup.original.lexically_relative(folder()).generic_string();
    addFile(name);
    if (Document* document = file(name)) {
        document->restore(backup);
        Q_EMIT filesAdded();
        setInFront(true);
    }
}

bool ProgramModel::close() {
    if (const QString problem = keep(); !problem.isEmpty()) {
        m_messages.show(problem + " Make room on the disk, or copy the text to another program.");
        return false;
    }
    m_running.request_stop();
    stop();
    m_collecting.stop();
    m_stage = Stage::NotRun;
    m_report = {};
    m_textsRun.clear();
    m_arguments.clear();
    m_opened.clear();
    m_project = {};
    m_programs.clear();
    // The editors go before their documents.
    const auto closed = std::exchange(m_files, {});
    Q_EMIT opened();
    setInFront(false);
    return true;
}

void ProgramModel::setInFront(bool inFront) {
    if (inFront && !m_isInFront && m_stage != Stage::NotRun) {
        // It is about what was shown in between.
        m_messages.clear(MessageModel::Topic::General);
    }
    m_isInFront = inFront && !m_opened.empty();
    Q_EMIT changed();
}

void ProgramModel::addFile(const std::string& name) {
    if (std::error_code ignored; file(name) || !Source::isNameOfFile(name) ||
                                 !fs::is_regular_file(folder() / name, ignored)) {
        return;
    }
    try {
        auto document = std::make_unique<Document>(
            Source().withFiles({{fs::path(name).filename().string(), ""}}), folder() / name,
            m_messages);
        connect(document.get(), &Document::changed, this, &ProgramModel::changed);
        m_files.emplace_back(name, std::move(document));
    } catch (const InputError& error) {
        m_messages.add(qt(error.what()), MessageModel::Topic::General);
    }
}

Document* ProgramModel::file(const std::string& name) const {
    const auto found =
        std::ranges::find(m_files, name, [](const auto& each) { return each.first; });
    return found == m_files.end() ? nullptr : found->second.get();
}

bool ProgramModel::isAsRun(const std::string& name) const {
    return !m_textsRun.contains(name) || m_textsRun.at(name) == file(name)->source().text();
}

bool ProgramModel::isAsRun() const {
    return std::ranges::all_of(m_files, [this](const auto& each) { return isAsRun(each.first); });
}

void ProgramModel::save() {
    for (const auto& [name, document] : m_files) {
        if (document->isModified()) {
            document->saveAs(fs::path(document->path()));
        }
    }
}

QString ProgramModel::keep() {
    QString problems;
    for (const auto& [name, document] : m_files) {
        problems += document->keep();
    }
    return problems;
}

void ProgramModel::run() {
    save();
    // A file that could not be saved has said why.
    if (busy() ||
        std::ranges::any_of(m_files, [](const auto& each) { return each.second->isModified(); })) {
        return;
    }
    for (const auto& [name, document] : m_files) {
        m_textsRun[name] = document->source().text();
    }
    const auto exchange = m_exchange = std::make_shared<Exchange>();
    ProgramRun run{.project = m_project,
                   .device = m_device,
                   .built =
                       [exchange](const BuiltProgram& built) {
                           const std::scoped_lock lock(exchange->guard);
                           exchange->built = built;
                       },
                   .output = std::bind_front(&Exchange::take, exchange),
                   .progress =
                       [exchange](const ProgramReport& report) {
                           const std::scoped_lock lock(exchange->guard);
                           exchange->report = report;
                       }};
    for (const QString& word : QProcess::splitCommand(m_arguments)) {
        run.arguments.push_back(word.toStdString());
    }
    m_lastRun = {run.project, run.arguments, run.device};
    m_typed.clear();
    const auto end = [this](Stage stage, const ProgramReport& report, const std::string& text) {
        m_collecting.stop();
        collect();
        m_stage = stage;
        Q_EMIT printed(QString::fromStdString(text));
        takeReport(report);
    };
    m_stop = {};
    m_running = m_simulations.start(
        [run, end, stop = m_stop.get_token()](const Catalogue&,
                                              const Attendance&) -> Simulations::Finish {
            try {
                return std::bind_front(end, Stage::Ended, runProgram(run, stop), "");
            } catch (const Stopped&) {
                return std::bind_front(end, Stage::NotRun, ProgramReport(), "");
            } catch (const BuildFailure& failure) {
                return std::bind_front(end, Stage::Failed,
                                       ProgramReport{.problems = failure.errors},
                                       std::string(failure.what()));
            }
        },
        std::bind_front(end, Stage::Failed, ProgramReport()));
    m_stage = Stage::Building;
    m_decoder.resetState();
    m_collecting.start();
    Q_EMIT started();
    takeReport({});
}

void ProgramModel::type(const QString& line) {
    if (busy()) {
        const std::scoped_lock lock(m_exchange->guard);
        m_typed += line.toStdString() + "\n";
        m_exchange->input += line.toStdString() + "\n";
        m_exchange->output += line.toStdString() + "\n";
    }
}

void ProgramModel::endInput() {
    if (busy()) {
        const std::scoped_lock lock(m_exchange->guard);
        m_exchange->endsInput = true;
    }
}

void ProgramModel::collect() {
    std::unique_lock lock(m_exchange->guard);
    const std::string output = std::exchange(m_exchange->output, {});
    std::optional<ProgramReport> report = std::exchange(m_exchange->report, {});
    const std::optional<BuiltProgram> built = std::exchange(m_exchange->built, {});
    lock.unlock();
    if (built) {
        m_stage = Stage::Running;
        if (!built->linked.empty()) {
            m_programs = built->linked;
            Q_EMIT programsLinked(built->name);
        }
        Q_EMIT changed();
    }
    if (!output.empty()) {
        Q_EMIT printed(m_decoder(QByteArrayView(output)));
    }
    if (report) {
        takeReport(std::move(*report));
    }
}

void ProgramModel::takeReport(ProgramReport report) {
    m_report = std::move(report);
    const std::size_t before = m_files.size();
    for (const Diagnostic& problem : m_report.problems) {
        addFile(problem.at.file);
    }
    for (const ProgramLaunch& launch : m_report.launches) {
        addFile(launch.at.file);
        addFile(launch.definedAt.file);
    }
    for (const auto& [name, document] : m_files) {
        m_textsRun.try_emplace(name, document->source().text());
    }
    if (m_files.size() > before) {
        Q_EMIT filesAdded();
    }
    Q_EMIT reported();
    Q_EMIT changed();
}

bool ProgramModel::openBlock() const {
    if (!canWatch()) {
        m_messages.show(busy() ? "Wait until the program has ended, or stop it."
                               : "You have changed the code. Press Run first.");
        return false;
    }
    m_block.open({{.source = launchesOf(m_lastRun, m_typed),
                   .launches = m_report.launchCount,
                   .problems = m_report.problems}});
    return true;
}

void ProgramModel::watch(std::int64_t launch) const {
    if (openBlock()) {
        m_block.begin({launch});
    }
}

void ProgramModel::watchProblem(const Diagnostic& problem) const {
    if (openBlock()) {
        m_block.showProblem(problem);
    }
}

void ProgramModel::makeExperiment(const ProgramLaunch& launch) {
    m_writing.request_stop();
    m_writing = m_simulations.start(
        [this, launch, in = folder()](const Catalogue&, const Attendance&) {
            return [this, path = writeExperimentOf(launch, in).string()] {
                Q_EMIT experimentMade(QString::fromStdString(path));
            };
        },
        [this](const std::string& reason) {
            m_messages.show(qt("No experiment could be made of this launch. " + reason));
        });
}

} // namespace stridescope
