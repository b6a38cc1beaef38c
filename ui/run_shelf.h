#pragma once

#include "ui/plot/plot_builder.h"

#include <QAbstractListModel>

namespace stridescope {

/// The runs that the window holds: the current one, the one before it, and those that were
/// pinned or opened. One of them leads: it fills the table, and Save writes it.
class RunShelf : public QAbstractListModel {
public:
    using QAbstractListModel::QAbstractListModel;

    /// The name of the entries that come and go with the experiment or the step.
    static constexpr const char* recordingName = "Recording";

    /// RunStarted begins a new current run; other events add to it.
    void apply(const Event& event);
    /// Ends a run that was cut off without its last event. False means that there was none.
    bool settle();
    /// With `beside`, it leads only if it cannot share the lead's plot.
    void open(RunRecord record, const QString& name, bool beside = false);
    /// Shows a run that has ended as if it had just been measured.
    void restore(const std::shared_ptr<const RunRecord>& record);
    /// Opens a recording without its points, which advanceReplay() then adds one by one.
    void beginReplay(const RunRecord& recording);
    /// False once there is nothing more to add.
    bool advanceReplay(std::size_t points);
    /// Empties the chart. Pinned and opened runs stay on the shelf, unticked.
    void clearChart();
    void removeRecordings();
    /// The row of the run that began like this, or -1.
    int rowOf(const RunStarted& start) const;
    /// The finished, unedited run that an edit would be drawn over, or null.
    std::shared_ptr<const RunRecord> original() const;
    std::shared_ptr<const RunRecord> recordAt(int row) const { return m_entries.at(row).record; }
    void pinLead();
    void rename(int row, const std::string& name);
    QString nameAt(int row) const { return m_entries.at(row).name; }
    void remove(int row);
    void setLead(int row);

    int leadRow() const;
    /// Null while the chart is empty.
    std::shared_ptr<const RunRecord> lead() const { return m_lead; }
    bool canPin() const;
    /// The ticked runs that can share the lead's plot, and the lead's place among them.
    std::pair<std::vector<PlotSource>, std::size_t> sources() const;

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;

private:
    enum class Role { Current, Previous, Original, Kept };
    struct Entry {
        std::shared_ptr<const RunRecord> record;
        Role role = Role::Current;
        QString name;
        bool ticked = true;
    };

    void begin(const RunStarted& started);
    void add(std::shared_ptr<const RunRecord> record, const QString& name, bool beside);
    void removeIf(const std::function<bool(const Entry&)>& unwanted);
    void allChanged();

    std::vector<Entry> m_entries;
    std::shared_ptr<RunRecord> m_running;
    std::shared_ptr<const RunRecord> m_lead;
    std::shared_ptr<RunRecord> m_replaying;
    RunRecord m_replayed; ///< The whole of it.
    int m_pins = 0;
    bool m_showPrevious = true;
};

} // namespace stridescope
