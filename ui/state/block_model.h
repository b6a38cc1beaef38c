#pragma once

#include "core/language/kernel_file.h"
#include "core/trace/stepped_block.h"
#include "ui/state/simulations.h"

#include <QTimer>

namespace stridescope {

/// The launches that can be stepped through: those of a program, or of one variant of a kernel
/// file.
struct BlockSubject {
    std::string name;   ///< The variant.
    std::string values; ///< "n = 64"
    LaunchSource source;
    std::int64_t launches = 1;
    std::vector<Diagnostic> problems;
    std::shared_ptr<const Evidence> evidence; ///< It is null unless some elements are wrong.

    bool hasFault() const { return evidence || std::ranges::any_of(problems, canWatch); }
};

/// With the faults that the trace has found. Throws SourceError.
BlockSubject subjectOf(const KernelFile& file, const TraceRequest& request,
                       const Trace& trace = {});

/// The block that is being watched, and the moment, the thread and the cell that are shown.
class BlockModel : public QObject {
    Q_OBJECT

public:
    /// Where a subject opens.
    struct Start {
        std::int64_t launch = 0;
        std::vector<std::int64_t> block;
        std::vector<std::int64_t> thread;
        std::optional<WarpOrder> order;
        std::optional<Pace> pace;
    };

    explicit BlockModel(Simulations& simulations);
    ~BlockModel() override { m_stop.request_stop(); }

    /// `begin`, or a call that shows a fault, must follow.
    void open(std::vector<BlockSubject> subjects, std::size_t chosen = 0);
    void close();
    bool isOpen() const { return !m_subjects.empty(); }
    bool busy() const { return m_isLoading; }
    const std::vector<BlockSubject>& subjects() const { return m_subjects; }
    std::size_t chosenSubject() const { return m_chosen; }
    /// The view must be open.
    const BlockSubject& subject() const { return m_subjects[m_chosen]; }
    void chooseSubject(std::size_t place);

    void begin(const Start& start);
    /// Goes to one of its deeds, or else to the one that shows most.
    void showProblem(const Diagnostic& problem, std::optional<std::size_t> deed = {});
    /// It only begins if there is none to go to.
    void showFirstFault();
    /// Goes to the thread that writes it last. It takes an index among the evidence's.
    void showWrongElement(std::int64_t index);
    /// Goes to the thread that wrote what the cell holds at this position.
    void showWriter(const Cell& cell, std::int64_t position);
    /// The same for the present moment, or for the end if the cell ends up wrong.
    void followCell(const Cell& cell);
    /// Undoes the latest jump to a fault or to a writer.
    void retrace();
    bool canRetrace() const { return !m_trail.empty(); }

    void setLaunch(std::int64_t launch);
    void setBlock(std::int64_t block);
    void setOrder(WarpOrder order);
    void setThread(int thread);
    void setPace(Pace pace);
    void setCursor(const Cell& cell);
    /// It goes on to the next stop of the pace.
    void goTo(std::int64_t position);
    void forward();
    void back();
    /// Calls `visit` at that position and after each later step, until that gives false. Then all
    /// is as it was.
    void lookAhead(std::int64_t first, const std::function<bool()>& visit);
    void setPlaying(bool plays);
    bool isPlaying() const { return m_playing.isActive(); }

    /// It is null until the first has run. Its values are those of the moment.
    const SteppedBlock* block() const { return m_block.get(); }
    const Moment& moment() const { return m_moment; }
    int thread() const { return m_view.thread; }
    Pace pace() const { return m_pace; }
    const std::optional<Cell>& cursor() const { return m_view.cursor; }
    /// The one that the user has gone to. It may be null.
    const PlacedProblem* problem() const;
    /// Which of its deeds is the shown moment.
    std::optional<std::size_t> shownDeed() const;
    /// What an element should end as, if it ends as something else.
    std::optional<Datum> rightValueOf(const watch::ArrayShape& shape, std::int64_t number) const;
    /// How the user has come here.
    std::string remark() const;
    /// What has come of the latest wish, or how far it is.
    const std::string& notice() const { return m_notice; }

Q_SIGNALS:
    /// It has been opened or closed.
    void toggled();
    /// There is another block, or none.
    void loaded();
    void changed();

private:
    struct View {
        int thread = 0;
        std::optional<Cell> cursor;
        std::optional<Diagnostic> problem;
        std::string remark;
    };
    struct Visit {
        Whereabouts where;
        WarpOrder order = WarpOrder::SideBySide;
        std::int64_t position = 0;
        View view;
    };

    Whereabouts whereabouts() const { return {m_block->launch().number, m_block->block()}; }
    /// `arrive` is called once that block is here, and gives the position to show. `otherwise` is
    /// said if no block writes the cell.
    void load(const LaunchSource& source, const Whereabouts& where, std::optional<WarpOrder> order,
              const std::function<std::int64_t()>& arrive, const std::string& otherwise = {});
    void findWriter(const Whereabouts& before, const std::string& otherwise);
    std::int64_t arriveAtWriter(const Spot& spot);
    void remember();
    void step(std::int64_t position);
    void show(std::int64_t position);

    Simulations& m_simulations;
    std::vector<BlockSubject> m_subjects;
    std::size_t m_chosen = 0;
    std::shared_ptr<SteppedBlock> m_block;
    Moment m_moment;
    View m_view;
    Pace m_pace = Pace::Line;
    std::optional<WarpOrder> m_order; ///< Only if someone has chosen one.
    std::vector<Visit> m_trail;
    std::string m_quest; ///< Names the wrong element whose cause is being looked for.
    std::string m_notice;
    bool m_isLoading = false;
    QTimer m_playing;
    std::stop_source m_stop;
};

} // namespace stridescope
