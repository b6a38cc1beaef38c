#pragma once

#include "core/program/program_run.h"
#include "ui/state/block_model.h"
#include "ui/state/document.h"

#include <QStringDecoder>

namespace stridescope {

/// A user's whole program: its open files, its run on the simulated GPU, and what that has found.
class ProgramModel : public QObject {
    Q_OBJECT

public:
    enum class Stage { NotRun, Building, Running, Ended, Failed };

    ProgramModel(Simulations& simulations, MessageModel& messages, BlockModel& block);
    ~ProgramModel() override;

    /// A folder, or one file with `main`. Nothing runs until the user asks.
    void open(const std::filesystem::path& path);
    /// Gives the text a folder among the drafts. False if it could not be written.
    bool openText(const Source& source);
    /// Whether a file belongs in a program, and not in the editor of kernel files or of lessons.
    bool wouldHold(const std::filesystem::path& path) const;
    /// Goes on with text that a window has left behind.
    void restore(const Backup::Abandoned& backup);
    /// False if some text would be lost, and then it stays open.
    bool close();
    /// The Code page shows either it or a kernel file.
    bool isInFront() const { return m_isInFront; }
    void setInFront(bool inFront);

    const std::filesystem::path& folder() const { return m_project.folder; }
    /// By their paths from the folder, in the order in which they were opened.
    const std::vector<std::pair<std::string, std::unique_ptr<Document>>>& files() const {
        return m_files;
    }
    Document* file(const std::string& name) const;
    /// Whether the report's lines are still those of the file.
    bool isAsRun(const std::string& name) const;
    bool isAsRun() const;
    void save();
    /// Gives the reason if some text is not on the disk.
    QString keep();

    /// To choose among: the files with `main`, or else all that the latest build has linked.
    const std::vector<std::string>& programs() const { return m_programs; }
    void setProgram(const std::string& name) { m_project.program = name; }
    void setDevice(const std::string& name) { m_device = name; }
    const std::string& device() const { return m_device; }
    void setArguments(const QString& line) { m_arguments = line; }
    /// Saves the files first, because the course's Makefile reads them.
    void run();
    void stop() { m_stop.request_stop(); }
    void type(const QString& line);
    void endInput();

    Stage stage() const { return m_stage; }
    bool busy() const { return m_stage == Stage::Building || m_stage == Stage::Running; }
    /// After a failure to build, its problems are the compiler's errors.
    const ProgramReport& report() const { return m_report; }
    /// Writes a kernel file that repeats one of the report's launches, and has it opened.
    void makeExperiment(const ProgramLaunch& launch);
    /// Whether the program has launched a kernel, and is still as it was then.
    bool canWatch() const {
        return m_stage == Stage::Ended && m_report.launchCount > 0 && isAsRun();
    }
    /// These run the program again up to that launch, with the same arguments and input.
    void watch(std::int64_t launch) const;
    void watchProblem(const Diagnostic& problem) const;

Q_SIGNALS:
    /// Another program has been opened, or none is open now.
    void opened();
    void filesAdded();
    /// With the one that runs now.
    void programsLinked(const std::string& name);
    void changed();
    void started();
    void printed(const QString& text);
    void reported();
    void experimentMade(const QString& path);

private:
    struct Exchange;

    bool isBelow(const std::filesystem::path& path) const;
    void addFile(const std::string& name);
    void takeReport(ProgramReport report);
    void collect();
    /// Otherwise it says why not.
    bool openBlock() const;

    Simulations& m_simulations;
    MessageModel& m_messages;
    BlockModel& m_block;
    std::filesystem::path m_opened;
    Project m_project;
    std::vector<std::string> m_programs;
    std::vector<std::pair<std::string, std::unique_ptr<Document>>> m_files;
    std::map<std::string, std::string> m_textsRun;
    QString m_arguments;
    std::string m_device;
    bool m_isInFront = false;

    Stage m_stage = Stage::NotRun;
    ProgramRun m_lastRun; ///< Without those who follow it.
    std::string m_typed;
    ProgramReport m_report;
    std::shared_ptr<Exchange> m_exchange;
    QTimer m_collecting;
    QStringDecoder m_decoder{QStringDecoder::Utf8};
    std::stop_source m_stop; ///< Ends the program, whose report still comes.
    std::stop_source m_running;
    std::stop_source m_writing;
};

} // namespace stridescope
