#pragma once

#include "ui/chart/figure_pages.h"

#include <QAbstractTextDocumentLayout>
#include <QPainter>

namespace stridescope {

/// Stands in for a document's pictures and paints plots, so that they stay vector drawings.
class PlotObjects : public QObject, public QTextObjectInterface {
    Q_OBJECT
    Q_INTERFACES(QTextObjectInterface)

public:
    explicit PlotObjects(QSizeF room) : m_room(room) {}

    /// Gives the HTML that shows it.
    QString add(Page page) {
        m_pages.push_back(std::move(page));
        return QString("<p align='center'><img src='%1'></p>").arg(m_pages.size() - 1);
    }

    QSizeF intrinsicSize(QTextDocument* /*document*/, int /*position*/,
                         const QTextFormat& format) override {
        const QSizeF own = pageOf(format).format.inches() * layoutDpi;
        return own.scaled(own.boundedTo(m_room), Qt::KeepAspectRatio);
    }

    void drawObject(QPainter* painter, const QRectF& rect, QTextDocument* /*document*/,
                    int /*position*/, const QTextFormat& format) override {
        const Page& page = pageOf(format);
        page.paintAt(*painter, rect.topLeft(), rect.width() / page.format.layoutSize().width());
    }

private:
    const Page& pageOf(const QTextFormat& format) const {
        return m_pages.at(format.toImageFormat().name().toInt());
    }

    QSizeF m_room;
    std::vector<Page> m_pages;
};

} // namespace stridescope
