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

DeviceListView::DeviceListView(MachineModel& machines) {
    setObjectName("devices");
    setAccessibleName("Devices");
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setItemDelegate(new RowDelegate(this));
    setModel(&machines);
    connect(selectionModel(), &QItemSelectionModel::currentChanged, this,
            [&machines](const QModelIndex& index) { machines.setCurrentRow(index.row()); });
    const auto refresh = [this, &machines] {
        setCurrentIndex(machines.index(machines.currentRow()));
        setFixedHeight(std::min(machines.rowCount(), 5) * sizeHintForRow(0) + 2 * frameWidth());
    };
    connect(&machines, &MachineModel::changed, this, refresh);
    refresh();
}

} // namespace stridescope
