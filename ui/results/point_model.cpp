#include "ui/results/point_model.h"

#include "ui/state/strings.h"

namespace stridescope {

bool PointModel::show(const Run* run) {
    const SharedRecord record = run ? run->record : nullptr;
    const RunId id = run ? run->id : RunId::None;
    if (record == m_record && id == m_run) {
        return false;
    }
    const int rows = record ? static_cast<int>(record->points.size()) : 0;
    PointTable table = record ? PointTable(*record) : m_table;
    if (id != m_run || table.headers() != m_table.headers() || m_rows == 0) {
        beginResetModel();
        m_run = id;
        m_record = record;
        m_table = std::move(table);
        m_rows = rows;
        endResetModel();
        return true;
    }
    m_record = record;
    if (rows > m_rows) {
        beginInsertRows({}, m_rows, rows - 1);
        m_rows = rows;
        endInsertRows();
    }
    return false;
}

QString PointModel::indent(int column) const {
    return column + 1 == columnCount() ? "   " : "";
}

int PointModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : m_rows;
}

int PointModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() || !m_record ? 0 : static_cast<int>(m_table.headers().size());
}

QVariant PointModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    if (role == Qt::TextAlignmentRole) {
        return headerData(index.column(), Qt::Horizontal, role);
    }
    if (role != Qt::DisplayRole && role != Qt::ToolTipRole) {
        return {};
    }
    const std::string cell = m_table.row(m_record->points.at(index.row())).at(index.column());
    if (role == Qt::ToolTipRole) {
        return cell.empty() ? QVariant() : escaped(cell);
    }
    return indent(index.column()) + qt(cell);
}

QVariant PointModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount()) {
        return {};
    }
    if (role == Qt::TextAlignmentRole) {
        return ((section + 1 == columnCount() ? Qt::AlignLeft : Qt::AlignRight) | Qt::AlignVCenter)
            .toInt();
    }
    return role == Qt::DisplayRole ? indent(section) + qt(m_table.headers().at(section))
                                   : QVariant();
}

} // namespace stridescope
