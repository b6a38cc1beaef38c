#pragma once

#include <QPlainTextEdit>

class QSyntaxHighlighter;

namespace stridescope {

/// OpenCL C with colours and line numbers, and with some lines marked as faulty.
class CodeView : public QPlainTextEdit {
public:
    explicit CodeView(QWidget* parent = nullptr);

    /// Lines count from 1. The marks follow their lines as the text changes.
    void markLines(const std::vector<int>& lines);
    void goToLine(int line);
    /// Scrolls a kernel's definition into view.
    void showKernel(const QString& name);

protected:
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void placeGutter();
    void paintNumbers();

    QWidget* m_gutter;
    QSyntaxHighlighter* m_highlighter;
};

} // namespace stridescope
