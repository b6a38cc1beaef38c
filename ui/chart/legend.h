#pragma once

#include "ui/chart/chart_style.h"

class QPainter;

namespace stridescope {

/// The names of a plot's curves and lines, in rows above it or in a column beside it. The spec must
/// outlive it.
class Legend {
public:
    enum class Shape { Rows, Column };

    explicit Legend(const PlotSpec& spec);

    /// The width that a column needs so that no name has to be wrapped.
    double widestEntry() const;
    /// Entries that do not fit are replaced by a line that counts them.
    void place(const QRectF& room, Shape shape);
    bool isComplete() const { return m_placed == m_entries.size(); }
    /// What the entries cover.
    QRectF rect() const;
    /// The curve whose entry lies here, or null.
    const Curve* curveAt(QPointF position) const;
    std::optional<QRectF> rectOf(int key) const;

    void paint(QPainter& painter, const ChartStyle& style) const;

private:
    /// One with neither a curve nor a guide stands for the prediction.
    struct Entry {
        QString name;
        const Curve* curve = nullptr;
        const Guide* guide = nullptr;
        QStringList lines;
        QRectF rect;
    };

    QString restText() const;
    void paintKey(QPainter& painter, const Entry& entry, const ChartStyle& style) const;

    const PlotSpec* m_spec;
    std::vector<Entry> m_entries;
    std::size_t m_placed = 0;
    QRectF m_rest;
};

} // namespace stridescope
