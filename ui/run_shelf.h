#pragma once

#include "ui/plot/plot_builder.h"

#include <QAbstractListModel>

namespace stridescope {

/// The runs that the window holds: the current one, the one before it, and those that were
/// pinned or opened. One of them leads: it fills the table, and Save writes it.
class RunShelf : public QAbstractListModel {
public:
    using QAbstractListModel::QAbstractListModel;

    /// RunStarted begins a new current run; other events add to it.
    void apply(const Event& event);
    /// Ends a run that was cut off without its last event. False means that there was none.
    bool settle();
    void open(RunRecord record, const QString& name);
    void pinLead();
    void remove(int row);
    void setLead(int row);

    int leadRow() const;
    /// Null while the shelf is empty.
    std::shared_ptr<const RunRecord> lead() const { return m_lead; }
    bool canPin() const;
    /// The ticked runs that can share the lead's plot, and the lead's place among them.
    std::pair<std::vector<PlotSource>, std::size_t> sources() const;

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;

private:
    enum class Role { Current, Previous, Kept };
    struct Entry {
        std::shared_ptr<RunRecord> record;
        Role role = Role::Current;
        QString name;
        bool ticked = true;
    };

    void begin(const RunStarted& started);
    void allChanged();

    std::vector<Entry> m_entries;
    std::shared_ptr<RunRecord> m_running;
    std::shared_ptr<RunRecord> m_lead;
    int m_pins = 0;
    bool m_showPrevious = true;
};

} // namespace stridescope
