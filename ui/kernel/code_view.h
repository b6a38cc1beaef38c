#pragma once

#include "ui/kernel/mark_column.h"
#include <QPlainTextEdit>

class QSyntaxHighlighter;

namespace stridescope {

/// CUDA or OpenCL C, with colours, line numbers and marks.
class CodeView : public QPlainTextEdit {
    Q_OBJECT

public:
    explicit CodeView(QWidget* parent = nullptr);

    /// Unlike toPlainText(), it changes no blank and no separator.
    std::string text() const;
    MarkColumn& marks() const { return *m_marks; }
    void showMarks(bool shown);
    void forEachLineInView(const std::function<void(int, const QRectF&)>& visit) const;
    void goToLine(int line);
    /// Scrolls a kernel's definition into view.
    void showKernel(const QString& name);

Q_SIGNALS:
    /// Also comes while the text is read-only, and nothing is put in.
    void pasted();

protected:
    void insertFromMimeData(const QMimeData* source) override;
    bool canInsertFromMimeData(const QMimeData* source) const override;
    void focusOutEvent(QFocusEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void zoomBy(double points);
    void placeGutter();
    void paintNumbers();

    QWidget* m_gutter;
    MarkColumn* m_marks;
    QSyntaxHighlighter* m_highlighter;
};

} // namespace stridescope
