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
    return m_notes.watcherOf(m_list.currentIndex().row());
}

} // namespace stridescope
