#pragma once

#include "ui/chart/chart_style.h"

class QPainter;

namespace stridescope {

constexpr int tickPixels = 12;
constexpr int notePixels = 11;

/// Places the title, legend, panels and notes on a page, and draws the words among them.
/// The spec must outlive it.
class PageLayout {
public:
    PageLayout(const PlotSpec& spec, QSizeF size);

    const Frame& main() const { return m_main; }
    /// Its rectangle is empty where the plot has no such panel.
    const Frame& variation() const { return m_variation; }

    void paint(QPainter& painter, const ChartStyle& style) const;

private:
    struct Line {
        QString text;
        QPointF baseline;
        QFont font;
        bool soft = false;
    };
    struct LegendKey {
        const Curve* curve; ///< Null for a guide.
        QPointF centre;
        bool isPrediction = false;
    };

    double addText(const std::string& text, const QFont& font, bool soft, double top,
                   int mostLines);
    double addLegend(double top);
    double addNotes();
    void paintAxisTitles(QPainter& painter) const;
    void paintColourScale(QPainter& painter, const ChartStyle& style) const;

    const PlotSpec& m_spec;
    QSizeF m_size;
    Frame m_main;
    Frame m_variation;
    std::vector<Line> m_lines;
    std::vector<LegendKey> m_keys;
};

/// The ticks whose labels fit along `length` pixels without touching.
std::vector<Tick> fittingTicks(const Axis& axis, double length, bool horizontal);

} // namespace stridescope
