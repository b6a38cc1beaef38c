#include "ui/machines/device_list.h"

#include <QStyledItemDelegate>

namespace stridescope {
namespace {

/// Rows as wide as the list, so that a long name is shortened.
class RowDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& option,
                   const QModelIndex& /*index*/) const override {
        return {0, option.fontMetrics.height() + 6};
    }
};

} // namespace

DeviceListView::DeviceListView(MachineModel& machines, QWidget* parent)
    : QListView(parent), m_machines(machines) {
    setObjectName("devices");
    setAccessibleName("Devices");
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setItemDelegate(new RowDelegate(this));
    setModel(&machines);
    connect(selectionModel(), &QItemSelectionModel::currentChanged, this,
            [this](const QModelIndex& index) { m_machines.setCurrentRow(index.row()); });
    connect(&machines, &MachineModel::changed, this, &DeviceListView::refresh);
    refresh();
}

void DeviceListView::refresh() {
    setCurrentIndex(m_machines.index(m_machines.currentRow()));
    setFixedHeight(std::min(m_machines.rowCount(), 5) * sizeHintForRow(0) + 2 * frameWidth());
}

} // namespace stridescope
