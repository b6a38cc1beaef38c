#pragma once

#include "core/model/catalogue.h"
#include "ui/state/run.h"
#include "ui/state/task_model.h"

#include <QAbstractListModel>
#include <filesystem>

namespace stridescope {

/// The saved history, newest first. Editing a row renames its run.
class HistoryModel : public QAbstractListModel {
    Q_OBJECT

public:
    HistoryModel(SharedCatalogue catalogue, TaskModel& tasks);

    /// Another window or the command line may have added to it. `then` is called once the list is
    /// up to date.
    void reload(std::function<void()> then = {});
    /// The run without its points.
    const RunRecord& headAt(int row) const { return *m_entries.at(row).head; }
    /// Any thread may call the result, which throws InputError.
    std::function<SharedRecord()> loaderAt(int row) const;
    /// Keeps newer runs from pushing out the one that began like this.
    void keep(const RunStarted& start) const;
    void remove(const QModelIndexList& rows);

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;

Q_SIGNALS:
    void renamed(const stridescope::RunRecord& head);
    void failed(const QString& reason);

private:
    struct Entry {
        std::filesystem::path path;
        SharedRecord head;
    };

    void setEntries(const std::vector<Entry>& entries);
    void replaceEntry(const std::filesystem::path& old, const Entry& entry);

    SharedCatalogue m_catalogue;
    TaskModel& m_tasks;
    std::vector<Entry> m_entries;
    std::stop_source m_loading;
    std::vector<std::function<void()>> m_waiting;
};

/// "Stride, 14:05:31" or the run's own name, then its device and settings on a second line.
QString runLabel(const RunRecord& record, const QString& name = {});

} // namespace stridescope
