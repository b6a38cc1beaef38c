#include "ui/runs/comparison_model.h"

#include "ui/state/strings.h"

namespace stridescope {

void ComparisonModel::setRows(TextRows rows) {
    beginResetModel();
    m_rows = std::move(rows);
    endResetModel();
}

int ComparisonModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_rows.size()) - 1;
}

int ComparisonModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_rows.front().size());
}

QVariant ComparisonModel::data(const QModelIndex& index, int role) const {
    return cell(index.row() + 1, index.column(), role);
}

QVariant ComparisonModel::headerData(int section, Qt::Orientation orientation, int role) const {
    return orientation == Qt::Horizontal ? cell(0, section, role) : QVariant();
}

QVariant ComparisonModel::cell(int row, int column, int role) const {
    if (column < 0 || column >= columnCount()) {
        return {};
    }
    if (role == Qt::TextAlignmentRole) {
        // The last two columns hold words, and the others figures.
        return ((column + 2 < columnCount() ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter)
            .toInt();
    }
    return role == Qt::DisplayRole ? "  " + qt(m_rows.at(row).at(column)) + "  " : QVariant();
}

} // namespace stridescope
