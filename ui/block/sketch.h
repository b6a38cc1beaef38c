#pragma once

#include "ui/chart/chart_style.h"
#include "ui/state/block_model.h"

#include <QPainter>

namespace stridescope {

/// One painting of a part of the block view, for the screen or for a slide.
struct Sketch {
    /// Where a click leads.
    struct Target {
        QRectF rect;
        std::variant<int, Cell> what; ///< A thread, or a cell.
    };

    Sketch(QPainter& on, const BlockModel& of, bool isDark);

    const SteppedBlock& block() const { return *model.block(); }
    /// Wraps it at the top of `area`, and takes that room away.
    void paragraph(QRectF& area, const std::string& text, int pixels, bool bold = false,
                   const QColor& behind = {}) const;
    void label(const QRectF& rect, const QString& text, int pixels, Qt::Alignment alignment,
               const QColor& colour) const;

    QPainter& painter;
    const BlockModel& model;
    ChartStyle style;
    // They differ in lightness too.
    QColor read;
    QColor readEdge;
    QColor written;
    QColor wrong;
    QColor marked;
    std::vector<Target> targets;
};

QFont codeFont(int pixels, bool bold = false);

} // namespace stridescope
