#pragma once

#include <QWidget>

namespace stridescope {

/// A side panel with a narrow button along its inner edge. Folded, only the button is left, and it
/// shows the panel's name. The checkable action `open` holds the state.
class FoldingPanel : public QWidget {
public:
    FoldingPanel(QWidget* content, const QString& name, Qt::Edge side, QAction* open);
};

} // namespace stridescope
