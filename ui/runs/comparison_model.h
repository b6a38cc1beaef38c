#pragma once

#include "core/text/tables.h"

#include <QAbstractTableModel>

namespace stridescope {

/// The rows of a comparison.
class ComparisonModel : public QAbstractTableModel {
public:
    /// The first row holds the headers.
    void setRows(TextRows rows);

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    QVariant cell(int row, int column, int role) const;

    TextRows m_rows{{}};
};

} // namespace stridescope
