#pragma once

#include "ui/block/block_picture.h"

#include <QWidget>

class QCheckBox;
class QKeyEvent;
class QLabel;

namespace stridescope {

class BlockCanvas;

/// Watches a block run: the code and one thread beside the warps and the arrays.
class BlockView : public QWidget {
    Q_OBJECT

public:
    /// A lesson's cannot be closed, and a projector's has only the picture and the steps.
    enum class Use { Own, Lesson, Projector };

    BlockView(BlockModel& model, Use use);

    std::vector<Page> slides(std::int64_t first, int count) {
        return slidesOf(m_model, m_picture, first, count);
    }

Q_SIGNALS:
    void slidesWanted();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    /// Empty for a key that is not the view's.
    std::function<void()> actionFor(const QKeyEvent& event, const QObject* focused);
    void moveCursor(QPoint by);
    void chooseNextArray();
    void showNextFault();
    void refresh();

    BlockModel& m_model;
    Use m_use;
    BlockPicture m_picture;
    BlockCanvas* m_code;
    BlockCanvas* m_state;
    QLabel* m_title;
    QLabel* m_keys;
    QCheckBox* m_showsAll;
};

} // namespace stridescope
