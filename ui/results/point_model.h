#pragma once

#include "core/text/tables.h"
#include "ui/state/run.h"

#include <QAbstractTableModel>

namespace stridescope {

/// One run's points as a table.
class PointModel : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    /// Call it again when the run has grown. True means that the columns are new.
    bool show(const Run* run);

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    /// Sets the last column, which is text, off from the figures before it.
    QString indent(int column) const;

    RunId m_run = RunId::None;
    SharedRecord m_record;
    PointTable m_table{RunRecord{}};
    int m_rows = 0;
};

} // namespace stridescope
