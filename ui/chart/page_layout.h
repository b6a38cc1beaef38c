#pragma once

#include "ui/chart/legend.h"
#include "ui/chart/text_lines.h"

namespace stridescope {

constexpr double flagRowHeight = 10;

/// Places the title, legend, panels and notes on a page, and draws the words among them.
/// The spec must outlive it.
class PageLayout {
public:
    PageLayout(const PlotSpec& spec, QSizeF size);

    const Frame& main() const { return m_main; }
    /// Its rectangle is empty where the plot has no such panel.
    const Frame& variation() const { return m_variation; }
    /// It has no height where the plot has no such rows.
    const QRectF& flagRows() const { return m_flagRows; }
    const Legend& legend() const { return m_legend; }
    /// If so, it draws the labels of the x axis itself.
    bool slantsNames() const { return m_slant > 0; }

    void paint(QPainter& painter, const ChartStyle& style) const;

private:
    struct Line {
        QString text;
        QPointF baseline;
        QFont font;
        bool soft = false;
    };

    double addText(const std::string& text, const QFont& font, bool soft, double top,
                   int mostLines);
    double addNotes();
    void placePanels(const QRectF& room);
    void paintAxisTitles(QPainter& painter) const;
    void paintSlantedNames(QPainter& painter, const ChartStyle& style) const;
    void paintColourScale(QPainter& painter, const ChartStyle& style) const;

    const PlotSpec& m_spec;
    QSizeF m_size;
    Legend m_legend;
    QRectF m_flagRows;
    Frame m_main;
    Frame m_variation;
    std::vector<Line> m_lines;
    double m_slant = 0;
    double m_slantRoom = 0; ///< The height that slanted names need beyond that of level ones.
};

/// The ticks whose labels fit along `length` pixels without touching.
std::vector<Tick> fittingTicks(const Axis& axis, double length, bool horizontal);

} // namespace stridescope
