#pragma once

#include "core/model/record.h"

#include <QAbstractListModel>

namespace stridescope {

/// The saved history, newest first. Editing a row renames its run.
class HistoryModel : public QAbstractListModel {
    Q_OBJECT

public:
    using QAbstractListModel::QAbstractListModel;

    /// Another window or the command line may have added to it.
    void reload();
    const RunRecord& headAt(int row) const { return m_entries.at(row).head; }
    const std::filesystem::path& pathAt(int row) const { return m_entries.at(row).path; }
    void remove(const QModelIndexList& rows);

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;

Q_SIGNALS:
    void failed(const QString& reason);

private:
    struct Entry {
        std::filesystem::path path;
        RunRecord head;
    };

    std::vector<Entry> m_entries;
};

/// "Stride, 14:05:31" or the run's own name, then its device and settings on a second line.
QString runLabel(const RunRecord& record, const QString& name = {});

} // namespace stridescope
