#pragma once

#include "ui/state/line_notes.h"

#include <QPushButton>

class QListView;

namespace stridescope {

/// Opens the block view at the problem that is chosen in a list, or else at the clearest. So do a
/// double click and Enter there. The list's rows must be the first of the notes.
class WatchButton : public QPushButton {
public:
    WatchButton(const LineNotes& notes, QListView& list);

private:
    std::function<void()> watcher() const;

    const LineNotes& m_notes;
    const QListView& m_list;
};

} // namespace stridescope
