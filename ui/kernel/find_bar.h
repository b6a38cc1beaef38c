#pragma once

class QPlainTextEdit;
class QWidget;

namespace stridescope {

/// A bar that searches the editor. It is hidden until Ctrl+F is pressed within `scope`.
QWidget* makeFindBar(QPlainTextEdit& editor, QWidget& scope);

} // namespace stridescope
