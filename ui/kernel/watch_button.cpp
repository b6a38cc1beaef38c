#include "ui/kernel/watch_button.h"

#include <QListView>

namespace stridescope {

WatchButton::WatchButton(const LineNotes& notes, QListView& list)
    : QPushButton("Show me where it goes wrong"), m_notes(notes), m_list(list) {
    setObjectName("watch-problem");
    setToolTip("Steps through the kernel to the moment of this problem");
    hide();
    const auto watch = [this] {
        if (const std::function<void()> act = watcher()) {
            act();
        }
    };
    const auto refresh = [this] { setVisible(watcher() != nullptr); };
    connect(this, &QPushButton::clicked, this, watch);
    connect(&list, &QListView::activated, this, watch);
    connect(&notes, &LineNotes::refreshed, this, refresh, Qt::QueuedConnection);
    connect(list.selectionModel(), &QItemSelectionModel::currentChanged, this, refresh);
}

std::function<void()> WatchButton::watcher() const {
    const int chosen = m_list.currentIndex().row();
    std::function<void()> act = m_notes.watcherOf(chosen);
    for (int row = 0; chosen < 0 && !act && row < m_list.model()->rowCount(); ++row) {
        act = m_notes.watcherOf(row);
    }
    return act;
}

} // namespace stridescope
